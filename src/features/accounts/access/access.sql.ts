import type { RowOf, Sql } from '../../../platform/database/index.js';
import type { Level, Resource, Role } from '../../../platform/procedure/index.js';
import type { UserEntity } from '../entities.js';
import { INSTALL_USER_ID } from './mode.js';

// What the gate reads, on the way of every request. `admins` is ADMIN_USERS.

/** The users with their roles in force. `$1` is ADMIN_USERS. */
export const USERS = `(select id, subject, created_at, last_seen_at, impersonated_id, impersonation_ends_at,
    case when subject = any($1::text[]) then 'admin'
         when role is not null then role
         when id = ${INSTALL_USER_ID} and cardinality($1::text[]) = 0 then 'admin'
         else 'member' end as role
  from users)`;

export type UserRow = RowOf<typeof UserEntity> & { role: Role };

export async function findUser(
  db: Sql,
  admins: string[],
  by: 'id' | 'subject',
  value: number | string,
): Promise<UserRow | undefined> {
  return (await db.query<UserRow>(`select * from ${USERS} users where ${by} = $2`, [admins, value]))[0];
}

export function listUsers(db: Sql, admins: string[]): Promise<(UserRow & { subject: string })[]> {
  return db.query(`select * from ${USERS} users where subject is not null order by id`, [admins]);
}

// A shared group passes on only the vehicles that its owner still has.
// What open mode stored is the admins' until one of them has taken over the install's user.
const GRANTS = `
  with admins as (select id from ${USERS} users where role = 'admin'),
    nobody as (select id from users where subject is null)
  select 'vehicles' as kind, id, 'owner' as level from vehicles
    where owner_id = $2
      or ((owner_id is null or owner_id in (select id from nobody)) and $2 in (select id from admins))
  union all select 'vehicles', vehicle_id, level from shares where user_id = $2 and vehicle_id is not null
  union all select 'vehicles', vehicles.id, level from shares
    join vehicle_groups groups on groups.id = shares.group_id
    join group_vehicles members on members.group_id = groups.id
    join vehicles on vehicles.id = members.vehicle_id
    where user_id = $2 and (vehicles.owner_id = groups.owner_id
      or ((vehicles.owner_id is null or vehicles.owner_id in (select id from nobody))
        and groups.owner_id in (select id from admins)))
  union all select 'groups', id, 'owner' from vehicle_groups where owner_id = $2
  union all select 'groups', group_id, level from shares where user_id = $2 and group_id is not null`;

export function listGrants(
  db: Sql,
  admins: string[],
  userId: number,
): Promise<{ kind: 'vehicles' | 'groups'; id: number; level: Level }[]> {
  return db.query(GRANTS, [admins, userId]);
}

/** What decides over a row: the id of its vehicle, of its owner, or of the group itself. Undefined when it is absent. */
export type Holder = number | null | undefined;

export async function holdersOf(
  db: Sql,
  { table, owner }: Resource,
  ids: readonly number[],
): Promise<Holder[]> {
  const column = { self: 'id', vehicle: 'vehicle_id', user: 'owner_id', group: 'id', account: 'id' }[owner];
  const rows = await db.query<{ id: number; holder: number | null }>(
    `select id, ${column} as holder from ${table} where id = any($1)`,
    [ids],
  );
  const byId = new Map(rows.map(({ id, holder }) => [id, holder]));
  return ids.map((id) => byId.get(id));
}
