import { formatTimestamp } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Services } from '../../../platform/services.js';
import { accessChanged, adoptVehicle } from '../../accounts/index.js';
import type { ListedVehicle } from './schema.js';

async function adopt(
  tx: Sql,
  userId: number,
  vehicleId: number,
  car: ListedVehicle,
  now: string,
): Promise<void> {
  const [vehicle] = await tx.query<{ owner_id: number | null }>(
    `update vehicles set vendor_id = coalesce($2, vendor_id), synced_name = coalesce($3, synced_name),
       synced_state = $4, healthy = $5, synced_at = $6, updated_at = now() where id = $1 returning owner_id`,
    [vehicleId, car.teslaId, car.displayName, car.state, !car.inService, now],
  );
  if (!vehicle) return;
  await adoptVehicle(tx, { id: vehicleId, ...vehicle }, userId, now);
  await tx.query(
    `insert into synced_vehicles (vehicle_id, link_id) select $1, id from vendor_links where owner_id = $2
     on conflict do nothing`,
    [vehicleId, userId],
  );
}

/** Makes a vehicle of each car in the user's account, and returns how many there are. */
export async function syncVehicles(
  { tesla, registry, db, bus, clock }: Services,
  userId: number,
): Promise<number> {
  const listed = await tesla.listVehicles(userId);
  const vins = listed.map(({ vin }) => vin);
  await registry.revive(vins);
  const ids = await registry.resolve(vins);
  const now = formatTimestamp(clock.now());
  await db.transaction(async (tx) => {
    // Sorted, so that two syncs lock their vehicles in the same order.
    for (const car of listed.sort((a, b) => a.vin.localeCompare(b.vin))) {
      const id = ids.get(car.vin);
      if (id !== undefined) await adopt(tx, userId, id, car, now);
    }
    await tx.query(
      `with gone as (
         delete from synced_vehicles where link_id = (select id from vendor_links where owner_id = $1)
           and vehicle_id <> all($2) returning vehicle_id)
       update vehicles set healthy = false where owner_id = $1 and id in (select vehicle_id from gone)`,
      [userId, [...ids.values()]],
    );
  });
  bus.publish(accessChanged);
  return listed.length;
}
