import type { Sql } from '../../../platform/database/index.js';
import { changeVehicles } from '../../../signals/index.js';
import { INSTALL_USER_ID } from '../../accounts/index.js';
import { addGeofence, deleteGeofences, GeofenceEntity, GeofenceInput } from '../../places/index.js';
import { ImportGeofenceEntity, ImportTeslaMateIdEntity } from '../entities.js';
import type { ImportNeeds, Needs } from '../needs.js';
import {
  costsByCharge,
  countUnmatchedCosts,
  lockUneditedGeofences,
  noteGeofence,
  shareGeofence,
  storeAddresses,
  storeCosts,
} from './carry-over.sql.js';
import { countCarried } from './counts.sql.js';
import { countTagged, describeWaiting, keepMarks, placeMarks } from './marks.js';
import type { ImportReport } from './schema.js';
import type { CarryOver, SourceAddress, SourceGeofence } from './source.js';
import { type ImportRow, printable, saveImport } from './store.js';

export type Carried = Pick<ImportReport, 'geofences' | 'costs' | 'addresses' | 'tags' | 'warnings'>;

interface Target {
  /** The command line gives geofences to whoever owns the cars. */
  forInstall: boolean;
  vehicleIds: Map<string, number>;
}

function usable(addresses: SourceAddress[]): SourceAddress[] {
  return addresses
    .map((address) => ({ ...address, label: printable(address.label, 200).trim() }))
    .filter(
      ({ latitude, longitude, label }) => label && Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180,
    );
}

async function giveName(db: Sql, row: ImportRow, vin: string, name: string): Promise<void> {
  const car = row.cars[vin];
  if (!car?.id) return;
  const named = await changeVehicles(db, { id: car.id, synced_name: null }, { synced_name: name });
  if (named.length > 0) await saveImport(db, row, { cars: { ...row.cars, [vin]: { ...car, named: name } } });
}

/** Gives each charge its imported costs, unless the user has typed one. */
export async function applyCosts(needs: Needs<'db' | 'setImportedCosts'>, vehicleId: number): Promise<void> {
  await needs.setImportedCosts(vehicleId, await costsByCharge(needs.db, vehicleId));
}

type Fence = Pick<GeofenceInput, 'name' | 'latitude' | 'longitude' | 'radius'>;

/** A namesake within about 100 m, or the very same circle. */
function isAlike(a: Fence, b: Fence): boolean {
  const apart = Math.max(Math.abs(a.latitude - b.latitude), Math.abs(a.longitude - b.longitude));
  return (
    (apart < 1e-3 && a.name.toLowerCase() === b.name.toLowerCase()) || (apart === 0 && a.radius === b.radius)
  );
}

/** Adds those that the owner lacks, and returns a warning for each that is not valid. */
async function addGeofences(
  needs: Needs<'db' | 'geofences'>,
  target: { importId: number; ownerId: number; currency: string },
  fences: SourceGeofence[],
): Promise<string[]> {
  const warnings: string[] = [];
  const owned: (Fence & { id: number })[] = await needs.db
    .em()
    .find(GeofenceEntity, { owner_id: target.ownerId });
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
    const known = owned.find((other) => isAlike(other, data));
    if (known) {
      await shareGeofence(needs.db, target.importId, known.id);
      continue;
    }
    await needs.db.transaction(async (tx) => {
      const { id } = await addGeofence(tx, target.ownerId, data);
      await noteGeofence(tx, target.importId, id);
      owned.push({ ...data, id });
    });
  }
  if (fences.length > 0) await needs.geofences.changed(target.ownerId);
  return warnings;
}

/** One that the user has edited is theirs, and stays. */
export async function removeGeofences(
  { db, geofences, offers }: Needs<'db' | 'geofences' | 'offers'>,
  importId: number,
): Promise<void> {
  const removed = await db.transaction(async (tx) => {
    const unedited = await lockUneditedGeofences(tx, importId);
    const ids = unedited.map(({ id }) => id);
    await deleteGeofences(offers, tx, ids);
    return unedited;
  });
  await db.em().nativeDelete(ImportGeofenceEntity, { import_id: importId });
  for (const ownerId of new Set(removed.map((fence) => fence.owner_id))) await geofences.changed(ownerId);
}

/** Stores what the source holds beside its signals. The history must stand, since costs go on charges. */
export async function carryOver(
  needs: ImportNeeds,
  row: ImportRow,
  source: CarryOver,
  { vehicleIds, forInstall }: Target,
): Promise<Carried> {
  const { db, geofences, settings } = needs;
  const ownerId = row.owner_id ?? INSTALL_USER_ID;
  const importId = row.id;
  const currencyOf = async (userId: number): Promise<string> =>
    row.options.currency ?? (await settings.of(userId)).currency;
  const warnings: string[] = [];
  const addresses = usable(source.addresses ?? []);
  const owners = new Set<number>();

  for (const [vin, vehicleId] of vehicleIds) {
    const owner = forInstall ? await geofences.ownerOf(vehicleId) : ownerId;
    owners.add(owner);
    const name = source.vehicles.find((vehicle) => vehicle.vin === vin)?.name;
    if (name) await giveName(db, row, vin, printable(name, 200));
    const teslamate_id = source.teslaMateIds?.get(vin);
    if (teslamate_id)
      await db.insertIfNew(ImportTeslaMateIdEntity, {
        vehicle_id: vehicleId,
        import_id: importId,
        teslamate_id,
      });
    if (addresses.length > 0) {
      await storeAddresses(db, importId, vehicleId, addresses);
      await needs.renamePlaces([vehicleId]);
    }
    const costs = (source.costs ?? []).filter((cost) => cost.vin === vin && Number.isFinite(cost.amount));
    const currency = await currencyOf(owner);
    await storeCosts(db, { importId, vehicleId, currency }, costs);
    await keepMarks(db, row, vin, currency, source.marks ?? []);
    await placeMarks(db, row, vin, vehicleId);
    warnings.push(...describeWaiting(vin, row.cars[vin]?.marks ?? []));
    await applyCosts(needs, vehicleId);
    const unmatched = await countUnmatchedCosts(db, vehicleId, importId);
    if (unmatched > 0) warnings.push(`${vin}: no charge was found for ${unmatched} of the source's costs.`);
  }
  for (const owner of owners.size > 0 ? owners : [ownerId]) {
    const currency = await currencyOf(owner);
    warnings.push(
      ...(await addGeofences(needs, { importId, ownerId: owner, currency }, source.geofences ?? [])),
    );
  }
  await source.finish?.({ ownerId, vehicleIds });

  return { ...(await countCarried(db, importId)), tags: countTagged(row), warnings };
}
