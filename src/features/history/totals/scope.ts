import { z } from 'zod';
import { type Caller, visibleVehicleIds } from '../../../platform/procedure/index.js';
import { listVehicleIds } from '../../../signals/index.js';
import { dateRange, fleetFilter, resolveDates, type ZonedPeriod } from '../../accounts/index.js';
import type { Needs } from '../needs.js';

export const ScopeInput = z.object({ ...fleetFilter, ...dateRange });

/** The vehicles and the time that a summary is about. */
export interface Scope extends ZonedPeriod {
  vehicleIds: number[];
}

export async function resolveScope(
  { db, settings }: Needs<'db' | 'settings'>,
  caller: Caller,
  input: z.infer<typeof ScopeInput>,
): Promise<Scope> {
  return {
    ...(await resolveDates(settings, caller, input)),
    vehicleIds: await listVehicleIds(db, visibleVehicleIds(caller, input.vehicle_id)),
  };
}
