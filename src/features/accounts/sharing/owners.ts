import type { Sql } from '../../../platform/database/index.js';
import type { Page } from '../../../platform/procedure/index.js';
import { changeVehicles, VehicleEntity, type VehicleRow } from '../../../signals/index.js';
import { accessChanged } from '../access/cache.js';
import { GroupEntity, GroupVehicleEntity, ShareEntity, UserEntity } from '../entities.js';
import type { UserNeeds } from '../users/roles.js';
import type { VehicleOwner } from './schema.js';
import { putShare } from './shares.js';

export async function listOwners(db: Sql, page: Page): Promise<VehicleOwner[]> {
  const vehicles = await db.em().find(VehicleEntity, {}, { orderBy: { id: 'asc' }, ...page });
  const owners = await db
    .em()
    .find(UserEntity, { id: [...new Set(vehicles.flatMap(({ owner_id }) => owner_id ?? []))] });
  const subjects = new Map<number | null, string | null>(owners.map(({ id, subject }) => [id, subject]));
  return vehicles.map(({ id, vin, owner_id }) => ({
    vehicle_id: id,
    vin,
    owner: subjects.get(owner_id) ?? null,
  }));
}

export async function setOwner(
  { db, bus, directory }: UserNeeds,
  vehicleId: number,
  subject: string | null,
): Promise<void> {
  const ownerId = subject === null ? null : (await directory.users.ensure(subject)).id;
  await db.transaction((tx) => transferVehicle(tx, vehicleId, ownerId));
  bus.publish(accessChanged);
}

/** What the last owner granted goes with them. */
async function transferVehicle(tx: Sql, vehicle_id: number, owner_id: number | null): Promise<void> {
  const others = { owner_id: { $ne: owner_id } };
  const elsewhere = owner_id === null ? others : { $or: [others, { owner_id: null }] };
  if ((await changeVehicles(tx, { id: vehicle_id, ...elsewhere }, { owner_id })).length === 0) return;
  const kept = (await tx.em().find(GroupEntity, { owner_id })).map(({ id }) => id);
  await tx.em().nativeDelete(ShareEntity, { vehicle_id });
  await tx.em().nativeDelete(GroupVehicleEntity, { vehicle_id, group_id: { $nin: kept } });
}

/**
 * The first user to adopt a vehicle owns it, and a later one drives it. `tx` must have locked the row, as
 * `changeVehicles` does. Publish `accessChanged` after the commit.
 */
export async function adoptVehicle(
  tx: Sql,
  { id, owner_id }: Pick<VehicleRow, 'id' | 'owner_id'>,
  userId: number,
  now: string,
): Promise<void> {
  if (owner_id === null) await transferVehicle(tx, id, userId);
  else if (owner_id !== userId)
    await putShare(tx, { vehicle_id: id }, { user_id: userId, level: 'driver', created_at: now });
}
