import type { Sql } from '../../../platform/database/index.js';
import type { Role } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import { accessChanged } from '../access/cache.js';
import { configuredAdmin, lastAdmin } from '../access/errors.js';
import { INSTALL_USER_ID, lockUsers, USERS } from '../access/users.js';
import { type User, user } from './schema.js';

export function listUsers({ db, config }: Services): Promise<User[]> {
  return db.query(`select * from ${USERS} users where subject is not null order by id`, [config.ADMIN_USERS]);
}

/** Undoes the change if it would leave nobody to administer the install. */
async function keepingAnAdmin(
  services: Services,
  losers: number[],
  change: (tx: Sql) => Promise<void>,
): Promise<void> {
  const { db, bus, config } = services;
  await db.transaction(async (tx) => {
    await lockUsers(tx);
    const named = await tx.query('select from users where id = any($1) and subject = any($2)', [
      losers,
      config.ADMIN_USERS,
    ]);
    if (named.length > 0) throw configuredAdmin();
    await change(tx);
    // One who has never signed in may be a misspelt name.
    const admins = await tx.query(
      `select from ${USERS} users where role = 'admin' and subject is not null and last_seen_at is not null`,
      [config.ADMIN_USERS],
    );
    if (admins.length === 0 && config.ADMIN_USERS.length === 0) throw lastAdmin();
  });
  bus.publish(accessChanged);
}

export function assignRoles(
  services: Services,
  assignments: { user_id: number; role: Role }[],
): Promise<void> {
  const losers = assignments.filter(({ role }) => role !== 'admin').map(({ user_id }) => user_id);
  return keepingAnAdmin(services, losers, async (tx) => {
    for (const { user_id, role } of assignments) {
      const changed = await tx.query(
        'update users set role = $2, impersonated_id = null where id = $1 and subject is not null returning id',
        [user_id, role],
      );
      if (changed.length === 0) user.missing();
    }
  });
}

/** The user's vehicles stay, unclaimed and unshared. Everything else of theirs goes. */
export function removeUser(services: Services, id: number): Promise<void> {
  return keepingAnAdmin(services, [id], async (tx) => {
    await tx.query('delete from shares where vehicle_id in (select id from vehicles where owner_id = $1)', [
      id,
    ]);
    const gone = await tx.query('delete from users where id = $1 and subject is not null returning id', [id]);
    if (gone.length === 0) user.missing();
    // Open mode and the command line need this row. Its role keeps a newcomer from taking it over.
    if (id === INSTALL_USER_ID) await tx.query("insert into users (id, role) values ($1, 'member')", [id]);
  });
}
