import type { LiveInstall } from '../../../platform/backup/index.js';
import type { Config } from '../../../platform/config/index.js';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import { changeInstall, type Install, readInstall } from '../../../platform/install.js';
import { changeVehicles, VehicleEntity } from '../../../signals/index.js';
import { INSTALL_USER_ID } from '../access/mode.js';
import { ShareEntity, UserEntity } from '../entities.js';

type User = RowOf<typeof UserEntity>;

const NOT_IMPERSONATING = { impersonated_id: null, impersonation_ends_at: null };

/** Ends the backup's open mode now. At the next start it would also claim the cars that were unclaimed since. */
async function keepMode(tx: Sql, live: LiveInstall): Promise<void> {
  const [install] = (await live.rows<Partial<Install>>('install')) ?? [];
  if (live.relation === 'fresh' || install?.ran_open !== false || !(await readInstall(tx)).ran_open) return;
  await changeVehicles(tx, { owner_id: null }, { owner_id: INSTALL_USER_ID });
  await changeInstall(tx, { ran_open: false });
}

/** As when an admin removes them: their cars stay, unclaimed and unshared. */
async function removeAgain(tx: Sql, users: User[]): Promise<void> {
  const ids = users.map(({ id }) => id);
  const owned = await tx.em().find(VehicleEntity, { owner_id: ids });
  await tx.em().nativeDelete(ShareEntity, { vehicle_id: owned.map(({ id }) => id) });
  await tx.em().nativeDelete(UserEntity, { id: ids });
  await tx.insertIfNew(UserEntity, { id: INSTALL_USER_ID, role: 'member' });
}

/** The first admin inherits what a backup from open mode holds, as they did when sign-in was turned on. */
async function keepInstallUser(tx: Sql, live: LiveInstall, own: User): Promise<void> {
  const unclaimed = { id: INSTALL_USER_ID, subject: null };
  if (own.subject === null) {
    const [same] = await tx.update(UserEntity, unclaimed, { role: own.role });
    if (same || !own.role) live.idsOf('users').set(INSTALL_USER_ID, INSTALL_USER_ID);
  } else if ((await tx.em().count(UserEntity, { subject: own.subject })) === 0) {
    await tx.update(UserEntity, unclaimed, { subject: own.subject, created_at: own.created_at });
  }
}

/** Users are matched by name, since an id may mean somebody else in the backup. Says who came or stayed away. */
export async function keepUsers(tx: Sql, live: LiveInstall, config: Config): Promise<string[]> {
  const users = (await live.rows<User>('users')) ?? [];
  const own = users.find(({ id }) => id === INSTALL_USER_ID);
  await keepMode(tx, live);
  if (live.relation !== 'fresh')
    await tx.update(UserEntity, { impersonated_id: { $ne: null } }, NOT_IMPERSONATING);

  const subjects = new Set(users.map(({ subject }) => subject));
  const neverClaimed = own?.subject === null && !own.role;
  const absent = (
    await tx.em().find(UserEntity, { subject: { $ne: null } }, { orderBy: { id: 'asc' } })
  ).filter(({ id, subject }) => !subjects.has(subject) && !(id === INSTALL_USER_ID && neverClaimed));
  if (live.isSame && absent.length > 0) await removeAgain(tx, absent);
  if (own) await keepInstallUser(tx, live, own);

  await live.keep<User>({
    table: 'users',
    key: ['subject'],
    takenAway: () => false,
    adapt(user, twin) {
      if (user.subject === null) return null;
      // Without a stored role, the role follows from the id.
      const wasFirst = user.id === INSTALL_USER_ID;
      const implied = wasFirst && config.ADMIN_USERS.length === 0 ? 'admin' : 'member';
      // One who has merely opened a new install has been given no role there.
      if (live.relation === 'fresh' && twin && !user.role && implied === 'member') return twin;
      const role = user.role ?? (wasFirst === (twin?.id === INSTALL_USER_ID) ? null : implied);
      return { ...user, ...NOT_IMPERSONATING, role, created_at: twin?.created_at ?? user.created_at };
    },
  });

  const names = absent.map(({ subject }) => subject).join(', ');
  if (!names || live.relation === 'fresh') return [];
  return [
    live.isSame
      ? `Users who were removed stay removed: ${names}. Their places, rules, channels and settings were left out. To get those back, add a user of the same name and restore again.`
      : `The backup is from another install, and brought its own users with their roles and keys: ${names}.`,
  ];
}
