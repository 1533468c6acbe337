import type { Sql } from '../../../platform/database/index.js';
import { changeVehicles } from '../../../signals/index.js';
import { INSTALL_USER_ID } from '../../accounts/index.js';
import type { ImportNeeds, Needs } from '../needs.js';
import { costsByCharge, countUnmatchedCosts, storeAddresses, storeCosts } from './carry-over.sql.js';
import { countCarried } from './counts.sql.js';
import { addGeofences } from './geofences.js';
import type { ImportReport } from './schema.js';
import type { CarryOver, SourceAddress } from './source.js';
import { type ImportRow, printable, saveImport } from './store.js';

type Carried = Pick<ImportReport, 'geofences' | 'costs' | 'addresses' | 'warnings'>;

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
    if (addresses.length > 0) {
      await storeAddresses(db, importId, vehicleId, addresses);
      await needs.renamePlaces([vehicleId]);
    }
    const costs = (source.costs ?? []).filter((cost) => cost.vin === vin && Number.isFinite(cost.amount));
    await storeCosts(db, { importId, vehicleId, currency: await currencyOf(owner) }, costs);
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

  return { ...(await countCarried(db, importId)), warnings };
}
