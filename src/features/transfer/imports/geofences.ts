import { addGeofence, deleteGeofences, GeofenceInput } from '../../places/index.js';
import type { ImportNeeds } from '../needs.js';
import type { SourceGeofence } from './source.js';
import { printable } from './store.js';

const DIGEST = `md5(concat_ws('|', name, latitude, longitude, radius, pricing))`;

/** Adds those that the owner lacks, and returns a warning for each that is not valid. */
export async function addGeofences(
  needs: ImportNeeds,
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
    await needs.db.transaction(async (tx) => {
      const alike = await tx.query(
        `select from geofences where owner_id = $1 and (
           (lower(name) = lower($2) and abs(latitude - $3) < 1e-3 and abs(longitude - $4) < 1e-3)
           or (latitude, longitude, radius) = ($3, $4, $5))`,
        [target.ownerId, data.name, data.latitude, data.longitude, data.radius],
      );
      if (alike.length > 0) return;
      const { id } = await addGeofence(tx, target.ownerId, data);
      await tx.query(`insert into import_geofences select id, $2, ${DIGEST} from geofences where id = $1`, [
        id,
        target.importId,
      ]);
    });
  }
  if (fences.length > 0) await needs.geofences.changed(target.ownerId);
  return warnings;
}

/** One that the user has edited is theirs, and stays. */
export async function removeGeofences({ db, geofences }: ImportNeeds, importId: number): Promise<void> {
  const removed = await db.transaction(async (tx) => {
    const unedited = await tx.query<{ id: number; owner_id: number }>(
      `select id, owner_id from geofences, import_geofences
       where import_id = $1 and geofence_id = id and digest = ${DIGEST} for update of geofences`,
      [importId],
    );
    await deleteGeofences(
      tx,
      unedited.map(({ id }) => id),
    );
    return unedited;
  });
  await db.query('delete from import_geofences where import_id = $1', [importId]);
  for (const ownerId of new Set(removed.map((fence) => fence.owner_id))) await geofences.changed(ownerId);
}
