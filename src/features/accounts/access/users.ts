import { formatTimestamp, MINUTE, type Micros } from '../../../domain/time.js';
import type { Config } from '../../../platform/config/index.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Platform } from '../../../platform/platform.js';
import type { Role } from '../../../platform/procedure/index.js';
import { AccessCache } from './cache.js';

/** The user row that stands for the install itself. The first admin takes it over, with all that it owns. */
export const INSTALL_USER_ID = 1;

export const MAX_SUBJECT_LENGTH = 256;

const TOUCH_INTERVAL: Micros = MINUTE;

/** The users with their roles in force. `$1` is ADMIN_USERS. */
export const USERS = `(select id, subject, created_at, last_seen_at, impersonated_id, impersonation_ends_at,
    case when subject = any($1::text[]) then 'admin'
         when role is not null then role
         when id = ${INSTALL_USER_ID} and cardinality($1::text[]) = 0 then 'admin'
         else 'member' end as role
  from users)`;

export interface UserRow {
  id: number;
  subject: string | null;
  role: Role;
  created_at: string;
  last_seen_at: string | null;
  impersonated_id: number | null;
  impersonation_ends_at: string | null;
}

export function isOpenMode(config: Config): boolean {
  return !config.FORWARD_AUTH_HEADER;
}

/** Changes to who is a user or an admin take turns. */
export async function lockUsers(tx: Sql): Promise<void> {
  await tx.query('select pg_advisory_xact_lock($1)', [0x75736572]);
}

/** When open mode ends, its vehicles become the install's, and so its first admin's. */
export async function noteMode({ db, config }: Platform): Promise<void> {
  await db.query(
    `with changed as (update install set ran_open = $1 where ran_open <> $1 returning ran_open)
     update vehicles set owner_id = $2 where owner_id is null and exists (select from changed where not ran_open)`,
    [isOpenMode(config), INSTALL_USER_ID],
  );
}

export class Users {
  private readonly byId: AccessCache<number, UserRow | undefined>;
  private readonly bySubject: AccessCache<string, UserRow>;

  constructor(private readonly platform: Platform) {
    this.byId = new AccessCache(platform, (id) => this.find(platform.db, 'id', id));
    this.bySubject = new AccessCache(platform, (subject) => this.arrive(subject));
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
    const { db, config, clock } = this.platform;
    const known = await this.find(db, 'subject', subject);
    if (known) return known;
    const user = await db.transaction(async (tx) => {
      await lockUsers(tx);
      const raced = await this.find(tx, 'subject', subject);
      if (raced) return raced;
      const mayInherit = config.ADMIN_USERS.length === 0 || config.ADMIN_USERS.includes(subject);
      await tx.query(
        `with heir as (
           update users set subject = $1, created_at = $2
           where id = $3 and subject is null and role is null and $4 returning id)
         insert into users (subject, created_at) select $1, $2 where not exists (select from heir)`,
        [subject, formatTimestamp(clock.now()), INSTALL_USER_ID, mayInherit],
      );
      return (await this.find(tx, 'subject', subject)) as UserRow;
    });
    return user;
  }

  private async arrive(subject: string): Promise<UserRow> {
    const { db, clock } = this.platform;
    const user = await this.ensure(subject);
    const now = clock.now();
    const stale = formatTimestamp(now - TOUCH_INTERVAL);
    if (user.last_seen_at && Date.parse(user.last_seen_at) > Date.parse(stale)) return user;
    await db.query(
      'update users set last_seen_at = $2 where id = $1 and (last_seen_at is null or last_seen_at <= $3)',
      [user.id, formatTimestamp(now), stale],
    );
    return user;
  }

  private async find(
    sql: Sql,
    column: 'id' | 'subject',
    value: number | string,
  ): Promise<UserRow | undefined> {
    const { ADMIN_USERS } = this.platform.config;
    return (
      await sql.query<UserRow>(`select * from ${USERS} users where ${column} = $2`, [ADMIN_USERS, value])
    )[0];
  }
}
