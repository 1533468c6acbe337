import type { EntityData } from '@mikro-orm/postgresql';
import { groupBy } from '../domain/group-by.js';
import type { RowOf, Sql, Where } from '../platform/database/index.js';
import { VehicleEntity } from './entities.js';

export type VehicleRow = RowOf<typeof VehicleEntity>;

/** What other modules know of a vehicle. The rest of its row is the log's. */
type VehicleChanges = Omit<
  EntityData<VehicleRow>,
  'id' | 'vin' | 'packed_until' | 'created_at' | 'updated_at'
>;

/** Gives the vehicles that it changed. */
export function changeVehicles(
  sql: Sql,
  where: Where<VehicleRow>,
  changes: VehicleChanges,
): Promise<VehicleRow[]> {
  return sql.update(VehicleEntity, where, { ...changes, updated_at: new Date().toISOString() });
}

/** One statement for each state among them. A vehicle that has its state already stays as it is. */
export async function storeVehicleStates(
  sql: Sql,
  states: Pick<VehicleRow, 'id' | 'state'>[],
): Promise<void> {
  for (const [state, vehicles] of groupBy(states, (vehicle) => vehicle.state)) {
    const id = vehicles.map((vehicle) => vehicle.id);
    const differs =
      state === null ? [{ state: { $ne: null } }] : [{ state: { $ne: state } }, { state: null }];
    await sql
      .em()
      .nativeUpdate(VehicleEntity, { id, $or: differs }, { state, updated_at: new Date().toISOString() });
  }
}

/** In order. It spells out "every vehicle" (null), so that queries can use the indexes that start with the vehicle. */
export async function listVehicleIds(sql: Sql, vehicleIds: number[] | null): Promise<number[]> {
  if (vehicleIds) return vehicleIds.toSorted((a, b) => a - b);
  const rows = await sql.em().qb(VehicleEntity).select('id').orderBy({ id: 'asc' }).execute();
  return rows.map(({ id }) => id);
}
