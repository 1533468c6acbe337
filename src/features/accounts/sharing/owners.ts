import type { Sql } from '../../../platform/database/index.js';
import { changeVehicles, type VehicleRow } from '../../../signals/index.js';
import { GroupEntity, GroupVehicleEntity, ShareEntity } from '../entities.js';
import { putShare } from './shares.js';

/** What the last owner granted goes with them. */
export async function transferVehicle(tx: Sql, vehicle_id: number, owner_id: number | null): Promise<void> {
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
