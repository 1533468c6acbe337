import type { Sql } from '../../../platform/database/index.js';
import { VehicleEntity } from '../../../signals/index.js';
import { LinkEntity, SyncedVehicleEntity, VehicleStreamEntity } from '../entities.js';
import type { Stream } from './resending.js';

/** By VIN, the streams of a user's Tesla account. A car that another working link has too stays with that one. */
export async function streamsOnlyOf(db: Sql, userId: number): Promise<Map<string, Stream>> {
  const em = db.em();
  const carsOf = async (links: { id: number }[]): Promise<number[]> =>
    (await em.find(SyncedVehicleEntity, { link_id: links.map(({ id }) => id) })).map((row) => row.vehicle_id);
  const own = await carsOf(await em.find(LinkEntity, { owner_id: userId }));
  const shared = await carsOf(
    await em.find(LinkEntity, { owner_id: { $ne: userId }, access_token: { $ne: null }, relay: null }),
  );
  const ids = own.filter((id) => !shared.includes(id));
  const vins = new Map((await db.em().find(VehicleEntity, ids)).map(({ id, vin }) => [id, vin]));
  const rows = await db.em().find(VehicleStreamEntity, { vehicle_id: ids, state: { $ne: 'off' } });
  return new Map(rows.map((row) => [vins.get(row.vehicle_id) ?? '', row]));
}
