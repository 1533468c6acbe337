import { addGeofence, deleteGeofences, GeofenceEntity, GeofenceInput } from '../../places/index.js';
import { ImportGeofenceEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { lockUneditedGeofences, noteGeofence } from './carry-over.sql.js';
import type { SourceGeofence } from './source.js';
import { printable } from './store.js';

type Fence = Pick<GeofenceInput, 'name' | 'latitude' | 'longitude' | 'radius'>;

/** A namesake within about 100 m, or the very same circle. */
function isAlike(a: Fence, b: Fence): boolean {
  const apart = Math.max(Math.abs(a.latitude - b.latitude), Math.abs(a.longitude - b.longitude));
  return (
    (apart < 1e-3 && a.name.toLowerCase() === b.name.toLowerCase()) || (apart === 0 && a.radius === b.radius)
  );
}

/** Adds those that the owner lacks, and returns a warning for each that is not valid. */
export async function addGeofences(
  needs: Needs<'db' | 'geofences'>,
  target: { importId: number; ownerId: number; currency: string },
  fences: SourceGeofence[],
): Promise<string[]> {
  const warnings: string[] = [];
  const owned: Fence[] = await needs.db.em().find(GeofenceEntity, { owner_id: target.ownerId });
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
    if (owned.some((known) => isAlike(known, data))) continue;
    owned.push(data);
    await needs.db.transaction(async (tx) =>
      noteGeofence(tx, target.importId, (await addGeofence(tx, target.ownerId, data)).id),
    );
  }
  if (fences.length > 0) await needs.geofences.changed(target.ownerId);
  return warnings;
}

/** One that the user has edited is theirs, and stays. */
export async function removeGeofences(
  { db, geofences }: Needs<'db' | 'geofences'>,
  importId: number,
): Promise<void> {
  const removed = await db.transaction(async (tx) => {
    const unedited = await lockUneditedGeofences(tx, importId);
    await deleteGeofences(
      tx,
      unedited.map(({ id }) => id),
    );
    return unedited;
  });
  await db.em().nativeDelete(ImportGeofenceEntity, { import_id: importId });
  for (const ownerId of new Set(removed.map((fence) => fence.owner_id))) await geofences.changed(ownerId);
}
