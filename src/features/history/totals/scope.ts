import { z } from 'zod';
import { type CallContext, visibleVehicleIds } from '../../../platform/procedure/index.js';
import { dateRange, resolveDates, type ZonedPeriod } from '../../accounts/settings/dates.js';
import { fleetFilter } from '../../vehicles/fleet/schema.js';
import { listVehicleIds } from './totals.js';

export const ScopeInput = z.object({ ...fleetFilter, ...dateRange });

/** The vehicles and the time that a summary is about. */
export interface Scope extends ZonedPeriod {
  vehicleIds: number[];
}

export async function resolveScope(ctx: CallContext, input: z.infer<typeof ScopeInput>): Promise<Scope> {
  return {
    ...(await resolveDates(ctx, input)),
    vehicleIds: await listVehicleIds(ctx.services.db, visibleVehicleIds(ctx.caller, input.vehicle_id)),
  };
}
