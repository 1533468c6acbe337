import type { EntityData } from '@mikro-orm/postgresql';
import type { RowOf, Sql, Where } from '../platform/database/index.js';
import { VehicleEntity } from './entities.js';

export type VehicleRow = RowOf<typeof VehicleEntity>;

/** What other modules know of a vehicle. The rest of its row is the log's. */
export type VehicleChanges = Omit<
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

/** In order. It spells out "every vehicle" (null), so that queries can use the indexes that start with the vehicle. */
export async function listVehicleIds(sql: Sql, vehicleIds: number[] | null): Promise<number[]> {
  if (vehicleIds) return vehicleIds.toSorted((a, b) => a - b);
  const rows = await sql.em().qb(VehicleEntity).select('id').orderBy({ id: 'asc' }).execute();
  return rows.map(({ id }) => id);
}
