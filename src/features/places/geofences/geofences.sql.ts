import { INSTALL_USER_ID, USERS } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import type { GeofenceRow } from './schema.js';

// An unclaimed vehicle uses the geofences of the install and of the admins. `$1` is ADMIN_USERS.
const APPLIES = `(g.owner_id = v.owner_id or (v.owner_id is null and g.owner_id in
  (select id from ${USERS} users where id = ${INSTALL_USER_ID} or role = 'admin')))`;

export function fencesOfVehicles(
  { db, config }: Needs<'db' | 'config'>,
  vehicleIds: number[],
): Promise<{ id: number; owner_id: number | null; fences: GeofenceRow[] | null }[]> {
  return db.query(
    `select id, owner_id, (select json_agg(g order by g.id) from geofences g where ${APPLIES}) as fences
     from vehicles v where id = any($2)`,
    [config.ADMIN_USERS, vehicleIds],
  );
}

/** The vehicles whose mark differs from the digest of their present owner and geofences. */
export function staleVehicles({
  db,
  config,
}: Needs<'db' | 'config'>): Promise<{ id: number; digest: string }[]> {
  return db.query(
    `select id, present.digest from (
       select v.id, md5(concat_ws('|', v.owner_id, $2::text, string_agg(g::text, '' order by g.id))) as digest
       from vehicles v left join geofences g on ${APPLIES} group by v.id
     ) present left join geofence_marks mark on mark.vehicle_id = id
     where mark.digest is distinct from present.digest`,
    [config.ADMIN_USERS, config.NOMINATIM_URL ?? ''],
  );
}
