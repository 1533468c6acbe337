import { defineError } from '../../../domain/errors.js';
import { authMode } from '../../../platform/config/index.js';
import { holdLock, type Sql } from '../../../platform/database/index.js';
import type { Role } from '../../../platform/procedure/index.js';
import { VehicleEntity } from '../../../signals/index.js';
import { listUsers } from '../access/access.sql.js';
import { accessChanged } from '../access/cache.js';
import type { Directory } from '../access/directory.js';
import { configuredAdmin, lastAdmin } from '../access/errors.js';
import { INSTALL_USER_ID } from '../access/mode.js';
import { user } from '../access/resources.js';
import { USERS_LOCK } from '../access/users.js';
import { ShareEntity, SignInLinkEntity, UserEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { anAdminCanSignIn } from '../sign-in/credentials.js';
import { namesakes } from '../sign-in/names.js';
import type { User } from './schema.js';

const userExists = defineError('USER_EXISTS', 409, 'A user of this name exists.');

export type UserNeeds = Needs<'db' | 'bus' | 'clock' | 'config'> & { directory: Directory };

/** Undoes the change if it would leave nobody to administer the install. Gives the users as they are after it. */
function keepingAnAdmin(
  { db, bus, config }: UserNeeds,
  losers: number[],
  change: (tx: Sql) => Promise<void>,
): Promise<User[]> {
  return db.transaction(async (tx) => {
    await holdLock(tx, USERS_LOCK);
    if (await tx.em().count(UserEntity, { id: losers, subject: config.ADMIN_USERS })) throw configuredAdmin();
    await change(tx);
    const users = await listUsers(tx, config.ADMIN_USERS);
    // One who has never signed in may be a misspelt name.
    const hasAdmin = users.some(({ role, last_seen_at }) => role === 'admin' && last_seen_at);
    const kept =
      authMode(config) === 'login'
        ? await anAdminCanSignIn({ config }, tx)
        : hasAdmin || config.ADMIN_USERS.length > 0;
    if (!kept) throw lastAdmin();
    tx.afterCommit(() => bus.publish(accessChanged));
    return users;
  });
}

export function assignRoles(needs: UserNeeds, assignments: { id: number; role: Role }[]): Promise<User[]> {
  const losers = assignments.filter(({ role }) => role !== 'admin').map(({ id }) => id);
  return keepingAnAdmin(needs, losers, async (tx) => {
    for (const { id, role } of assignments) {
      const [changed] = await tx.update(
        UserEntity,
        { id, subject: { $ne: null } },
        { role, impersonated_id: null },
      );
      if (!changed) user.missing();
      // An invitation that is still out would bring its older role back.
      await tx.update(SignInLinkEntity, { user_id: id }, { role: null });
    }
  });
}

export async function setRole(needs: UserNeeds, id: number, role: Role): Promise<User> {
  return (await assignRoles(needs, [{ id, role }])).find((one) => one.id === id) ?? user.missing();
}

/** A name in other letter case counts as taken, since it is most likely the same person. */
export async function refuseTakenName(needs: UserNeeds, subject: string): Promise<void> {
  const [taken] = await namesakes(needs, needs.db, subject);
  if (taken)
    throw userExists(`${taken.subject} exists already, with the role ${taken.role}. Nothing was changed.`);
}

export async function addUser(needs: UserNeeds, subject: string, role?: Role): Promise<User> {
  const found = await needs.directory.users.ensure(subject);
  return role ? setRole(needs, found.id, role) : { ...found, subject };
}

/** The user's vehicles stay, unclaimed and unshared. Everything else of theirs goes. */
export async function removeUser(needs: UserNeeds, id: number): Promise<void> {
  await keepingAnAdmin(needs, [id], async (tx) => {
    const em = tx.em();
    const owned = await em.find(VehicleEntity, { owner_id: id });
    await em.nativeDelete(ShareEntity, { vehicle_id: owned.map((vehicle) => vehicle.id) });
    if ((await em.nativeDelete(UserEntity, { id, subject: { $ne: null } })) === 0) user.missing();
    // Open mode and the command line need this row. Its role keeps a newcomer from taking it over.
    if (id === INSTALL_USER_ID) await tx.insert(UserEntity, { id, role: 'member' });
  });
}
