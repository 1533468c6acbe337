import type { Services } from '../../../platform/services.js';
import { GeofenceInput } from '../../places/index.js';
import type { SourceGeofence } from './source.js';
import { printable } from './store.js';

const DIGEST = `md5(concat_ws('|', name, latitude, longitude, radius, pricing))`;

/** Adds those that the owner lacks, and returns a warning for each that is not valid. */
export async function addGeofences(
  services: Services,
  target: { importId: number; ownerId: number; currency: string },
  fences: SourceGeofence[],
): Promise<string[]> {
  const warnings: string[] = [];
  for (const fence of fences) {
    const prices = {
      cost_per_kwh: fence.price_per_kwh,
      cost_per_minute: fence.price_per_minute,
      session_fee: fence.session_fee,
    };
    const priced = Object.values(prices).some((price) => price !== null);
    const { data, error } = GeofenceInput.safeParse({
      ...fence,
      name: printable(fence.name, 200),
      radius: fence.radius_m,
      ...(priced && { ...prices, currency: target.currency }),
    });
    if (!data) {
      const [issue] = error.issues;
      warnings.push(
        `The geofence "${fence.name}" was left out. ${issue?.path.join('.')}: ${issue?.message}.`,
      );
      continue;
    }
    const { name, latitude, longitude, radius, ...pricing } = data;
    await services.db.query(
      `with added as (
         insert into geofences (owner_id, name, latitude, longitude, radius, pricing)
         select $1::int, $2::text, $3::float8, $4::float8, $5::float8, $6::jsonb where not exists (
           select from geofences where owner_id = $1 and (
             (lower(name) = lower($2) and abs(latitude - $3) < 1e-3 and abs(longitude - $4) < 1e-3)
             or (latitude, longitude, radius) = ($3, $4, $5))
         ) returning *
       ) insert into import_geofences select id, $7, ${DIGEST} from added`,
      [target.ownerId, name, latitude, longitude, radius, JSON.stringify(pricing), target.importId],
    );
  }
  if (fences.length > 0) await services.geofences.changed(target.ownerId);
  return warnings;
}

/** One that the user has edited is theirs, and stays. */
export async function removeGeofences({ db, geofences }: Services, importId: number): Promise<void> {
  const removed = await db.query<{ owner_id: number }>(
    `delete from geofences using import_geofences
     where import_id = $1 and geofence_id = id and digest = ${DIGEST} returning owner_id`,
    [importId],
  );
  await db.query('delete from import_geofences where import_id = $1', [importId]);
  for (const ownerId of new Set(removed.map((fence) => fence.owner_id))) await geofences.changed(ownerId);
}
