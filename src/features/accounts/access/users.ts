import { formatTimestamp, MINUTE, type Micros, toMicros } from '../../../domain/time.js';
import { authMode } from '../../../platform/config/index.js';
import { holdLock, type Sql } from '../../../platform/database/index.js';
import { UserEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { findUser, type UserRow } from './access.sql.js';
import { AccessCache } from './cache.js';
import { INSTALL_USER_ID } from './mode.js';
import { user } from './resources.js';

export const MAX_SUBJECT_LENGTH = 256;

/** Changes to who is a user or an admin take turns. */
export const USERS_LOCK = 0x75736572;

const TOUCH_INTERVAL: Micros = MINUTE;

export class Users {
  private readonly byId: AccessCache<number, UserRow | undefined>;
  private readonly bySubject: AccessCache<string, UserRow>;

  constructor(private readonly needs: Needs<'db' | 'bus' | 'clock' | 'config'>) {
    this.byId = new AccessCache(needs, (id) => findUser(needs.db, needs.config.ADMIN_USERS, 'id', id));
    this.bySubject = new AccessCache(needs, (subject) => this.arrive(subject));
  }

  get(id: number): Promise<UserRow | undefined> {
    return this.byId.get(id);
  }

  /** The user behind a request, created at the first one. */
  signIn(subject: string): Promise<UserRow> {
    return this.bySubject.get(subject);
  }

  /** Creates the user if need be, so that something can be shared with one who has yet to sign in. */
  async ensure(subject: string): Promise<UserRow> {
    const { db, config, clock } = this.needs;
    const find = (sql: Sql): Promise<UserRow | undefined> =>
      findUser(sql, config.ADMIN_USERS, 'subject', subject);
    const create = async (tx: Sql): Promise<UserRow> => {
      await holdLock(tx, USERS_LOCK);
      const raced = await find(tx);
      if (raced) return raced;
      const values = { subject, created_at: formatTimestamp(clock.now()) };
      // With built-in sign-in, only the first admin inherits.
      const mayInherit =
        authMode(config) !== 'login' &&
        (config.ADMIN_USERS.length === 0 || config.ADMIN_USERS.includes(subject));
      const unclaimed = { id: INSTALL_USER_ID, subject: null, role: null };
      const inherited = mayInherit && (await tx.em().nativeUpdate(UserEntity, unclaimed, values)) > 0;
      if (!inherited) await tx.insert(UserEntity, values);
      return (await find(tx)) ?? user.missing();
    };
    return (await find(db)) ?? db.transaction(create);
  }

  private async arrive(subject: string): Promise<UserRow> {
    const found = await this.ensure(subject);
    const { id, last_seen_at } = found;
    const now = this.needs.clock.now();
    // Of several replicas that read the same time, one writes.
    if (!last_seen_at || now - toMicros(last_seen_at) >= TOUCH_INTERVAL)
      await this.needs.db.update(UserEntity, { id, last_seen_at }, { last_seen_at: formatTimestamp(now) });
    return found;
  }
}
