import type { LiveInstall } from '../../../platform/backup/index.js';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import { VehicleEntity, type VehicleRow } from '../../../signals/index.js';
import { type Change, changesSinceBackup } from '../audit/audit.sql.js';
import { GroupEntity, GroupVehicleEntity, ShareEntity, UserEntity } from '../entities.js';
import { transferVehicle } from '../sharing/owners.js';

type Group = RowOf<typeof GroupEntity>;

const NARROWING = [
  'owners.set',
  'shares.withdrawVehicle',
  'shares.shareVehicle',
  'groups.removeVehicle',
  'groups.update',
  'users.delete',
];

async function keepOwners(tx: Sql, live: LiveInstall): Promise<void> {
  const owners = new Map((await tx.em().findAll(VehicleEntity)).map(({ id, owner_id }) => [id, owner_id]));
  for (const car of (await live.rows<VehicleRow>('vehicles')) ?? []) {
    const id = live.idsOf('vehicles').get(car.id);
    const owner = car.owner_id === null ? null : (live.idsOf('users').get(car.owner_id) ?? null);
    if (id !== undefined && live.decidesCar(id) && owners.get(id) !== owner)
      await transferVehicle(tx, id, owner);
  }
}

/** A group is known by its owner and name. One that was deleted comes back, but shared with nobody. */
async function keepGroups(tx: Sql, live: LiveInstall): Promise<void> {
  for (const { id, name, created_at, ...group } of (await live.rows<Group>('vehicle_groups')) ?? []) {
    const owner_id = live.idsOf('users').get(group.owner_id);
    // It may have been renamed.
    if (live.isSame && owner_id && (await tx.em().count(GroupEntity, { owner_id, name })) === 0)
      await tx.update(GroupEntity, { id, owner_id, created_at }, { name });
  }
  await live.keep<Group>({
    table: 'vehicle_groups',
    key: ['owner_id', 'name'],
    references: { owner_id: 'users' },
    takenAway: () => false,
  });
}

/** Does again, to a deleted car that comes back, what took access to it away before it was deleted. */
async function narrowAgain(
  tx: Sql,
  vehicle_id: number,
  { action, vehicle_ids, details }: Change,
): Promise<void> {
  const { subject, share_id, group_id, level } = details;
  const named = vehicle_ids.includes(vehicle_id);
  const leftGroup =
    action === 'groups.update'
      ? !named && 'vehicle_ids' in details
      : named && action === 'groups.removeVehicle';
  if (leftGroup) await tx.em().nativeDelete(GroupVehicleEntity, { vehicle_id, group_id: Number(group_id) });
  // A user of that name may have been added again.
  if (action === 'users.delete') {
    const user_id = Number(details.user_id);
    await tx.em().nativeDelete(ShareEntity, { vehicle_id, user_id });
    if (await tx.em().count(VehicleEntity, { id: vehicle_id, owner_id: user_id }))
      await transferVehicle(tx, vehicle_id, null);
  }
  if (!named) return;
  const user =
    typeof subject === 'string' ? await tx.em().findOne(UserEntity, { subject: subject.trim() }) : null;
  if (action === 'owners.set') await transferVehicle(tx, vehicle_id, user?.id ?? null);
  if (action === 'shares.withdrawVehicle')
    await tx.em().nativeDelete(ShareEntity, { vehicle_id, id: Number(share_id) });
  if (action === 'shares.shareVehicle' && user && level !== 'driver')
    await tx.update(ShareEntity, { vehicle_id, user_id: user.id }, { level: 'viewer' });
}

/** Who owns each car, and who it is shared with. Call once the users are kept. */
export async function keepSharing(tx: Sql, live: LiveInstall): Promise<string[]> {
  await keepOwners(tx, live);
  await keepGroups(tx, live);
  const groups = new Set(live.idsOf('vehicle_groups').values());
  await live.keep<RowOf<typeof GroupVehicleEntity>>({
    table: 'group_vehicles',
    key: ['group_id', 'vehicle_id'],
    references: { group_id: 'vehicle_groups', vehicle_id: 'vehicles' },
    takenAway: ({ group_id, vehicle_id }) =>
      live.decidesCar(vehicle_id) && (!live.isSame || groups.has(group_id)),
  });
  await live.keep<RowOf<typeof ShareEntity>>({
    table: 'shares',
    key: ['user_id', 'vehicle_id', 'group_id'],
    references: { user_id: 'users', vehicle_id: 'vehicles', group_id: 'vehicle_groups' },
    takenAway: ({ vehicle_id, group_id }) =>
      vehicle_id === null ? live.isSame || groups.has(Number(group_id)) : live.decidesCar(vehicle_id),
  });
  if (!live.isSame) return [];

  const back = (await tx.em().findAll(VehicleEntity, { orderBy: { id: 'asc' } })).filter(
    ({ id }) => !live.decidesCar(id),
  );
  if (back.length === 0) return [];
  for (const change of await changesSinceBackup(tx, live, NARROWING))
    for (const { id } of back) await narrowAgain(tx, id, change);
  return [
    `Deleted cars came back with their owners, shares and links, so check those: ${back.map(({ vin }) => vin).join(', ')}.`,
  ];
}
