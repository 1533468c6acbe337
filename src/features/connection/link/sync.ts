import { formatTimestamp } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { changeVehicles } from '../../../signals/index.js';
import { accessChanged, adoptVehicle } from '../../accounts/index.js';
import { LinkEntity, SyncedVehicleEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import type { TeslaLink } from './tesla-link.js';

export type SyncNeeds = Needs<'db' | 'bus' | 'clock' | 'registry'> & { tesla: TeslaLink };

/** Notes which vehicles the user's account lists. One of their own that has left it is no longer healthy. */
async function noteListed(tx: Sql, owner_id: number, ids: number[]): Promise<void> {
  const em = tx.em();
  const link = await em.findOne(LinkEntity, { owner_id });
  if (!link) return;
  const link_id = link.id;
  for (const vehicle_id of ids) await tx.insertIfNew(SyncedVehicleEntity, { vehicle_id, link_id });
  const unlisted = await em.find(SyncedVehicleEntity, { link_id, vehicle_id: { $nin: ids } });
  const gone = unlisted.map(({ vehicle_id }) => vehicle_id);
  await em.nativeDelete(SyncedVehicleEntity, { link_id, vehicle_id: { $in: gone } });
  await changeVehicles(tx, { owner_id, id: gone }, { healthy: false });
}

/** Makes a vehicle of each car in the user's account, and returns how many there are. */
export async function syncVehicles(
  { tesla, registry, db, bus, clock }: SyncNeeds,
  userId: number,
  { revive = true } = {},
): Promise<number> {
  const listed = await tesla.listVehicles(userId);
  const vins = listed.map(({ vin }) => vin);
  if (revive) await registry.revive(vins);
  const ids = await registry.resolve(vins);
  const now = formatTimestamp(clock.now());
  await db.transaction(async (tx) => {
    const synced: number[] = [];
    // Sorted, so that two syncs lock their vehicles in the same order.
    for (const car of listed.sort((a, b) => a.vin.localeCompare(b.vin))) {
      const id = ids.get(car.vin);
      if (id === undefined) continue;
      const changes = {
        vendor_id: car.id_s ?? car.id ?? undefined,
        synced_name: car.display_name ?? undefined,
        synced_state: car.state,
        healthy: !car.in_service,
        synced_at: now,
      };
      const [vehicle] = await changeVehicles(tx, { id }, changes);
      if (!vehicle) continue;
      await adoptVehicle(tx, vehicle, userId, now);
      synced.push(id);
    }
    await noteListed(tx, userId, synced);
  });
  bus.publish(accessChanged);
  return listed.length;
}
