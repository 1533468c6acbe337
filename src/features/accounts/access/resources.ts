import {
  type Caller,
  defineResource,
  Id,
  type Resource,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import type { Needs } from '../needs.js';

export const user: Resource = defineResource({ name: 'user', owner: 'account' });

export const vehicle: Resource = defineResource({ name: 'vehicle', owner: 'self' });

export const vehicleFilter: Resource = { ...vehicle, filter: true };

export const group: Resource = defineResource({ name: 'group', table: 'vehicle_groups', owner: 'group' });

/** The gate narrows the caller's vehicles to those of the group. */
export const groupFilter: Resource = { ...group, filter: true };

/** The input fields of a list that spans vehicles, and `FLEET` the resources that go with them. */
export const fleetFilter = { vehicle_id: Id.optional(), group_id: Id.optional() };
export const FLEET: Resource[] = [vehicleFilter, groupFilter];

export type FleetFilter = { vehicle_id?: number | undefined; group_id?: number | undefined };

/** For a list of the user's own things, which outlive access to a vehicle. Undefined when no filter is given. */
export function filteredVehicleIds(
  caller: Caller,
  { vehicle_id, group_id }: FleetFilter,
): number[] | undefined {
  return (vehicle_id ?? group_id) ? (visibleVehicleIds(caller, vehicle_id) ?? undefined) : undefined;
}

/** The id of a vehicle that an input names by id or by VIN. */
export async function vehicleIdOf(
  { registry }: Needs<'registry'>,
  named: unknown,
): Promise<number | undefined> {
  if (typeof named === 'number') return named;
  if (typeof named !== 'string') return undefined;
  return /^\d{1,9}$/.test(named) ? Number(named) : registry.idOf(named.toUpperCase());
}
