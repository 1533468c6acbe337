import type { Platform } from '../../../platform/platform.js';
import { LEVELS, type Level } from '../../../platform/procedure/index.js';
import { USERS } from './users.js';

/** What one user may reach. */
export interface Grants {
  vehicles: ReadonlyMap<number, Level>;
  vehicleIds: ReadonlySet<number>;
  groups: ReadonlyMap<number, Level>;
}

export function reaches(held: Level | undefined, needed: Level): boolean {
  return held !== undefined && LEVELS.indexOf(held) >= LEVELS.indexOf(needed);
}

// A shared group passes on only the vehicles that its owner still has.
// What open mode stored is the admins' until one of them has taken over the install's user.
const GRANTS = `
  with admins as (select id from ${USERS} users where role = 'admin'),
    nobody as (select id from users where subject is null)
  select 'vehicle' as kind, id, 'owner' as level from vehicles
    where owner_id = $2
      or ((owner_id is null or owner_id in (select id from nobody)) and $2 in (select id from admins))
  union all select 'vehicle', vehicle_id, level from shares where user_id = $2 and vehicle_id is not null
  union all select 'vehicle', vehicles.id, level from shares
    join vehicle_groups groups on groups.id = shares.group_id
    join group_vehicles members on members.group_id = groups.id
    join vehicles on vehicles.id = members.vehicle_id
    where user_id = $2 and (vehicles.owner_id = groups.owner_id
      or ((vehicles.owner_id is null or vehicles.owner_id in (select id from nobody))
        and groups.owner_id in (select id from admins)))
  union all select 'group', id, 'owner' from vehicle_groups where owner_id = $2
  union all select 'group', group_id, level from shares where user_id = $2 and group_id is not null`;

export async function loadGrants({ db, config }: Platform, userId: number): Promise<Grants> {
  const rows = await db.query<{ kind: 'vehicle' | 'group'; id: number; level: Level }>(GRANTS, [
    config.ADMIN_USERS,
    userId,
  ]);
  const held = { vehicle: new Map<number, Level>(), group: new Map<number, Level>() };
  for (const { kind, id, level } of rows) if (!reaches(held[kind].get(id), level)) held[kind].set(id, level);
  return { vehicles: held.vehicle, vehicleIds: new Set(held.vehicle.keys()), groups: held.group };
}
