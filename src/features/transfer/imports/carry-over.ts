import type { ImportNeeds } from '../needs.js';
import { applyCosts, countUnmatchedCosts, storeCosts } from './costs.js';
import { countCarried } from './counts.sql.js';
import { addGeofences } from './geofences.js';
import type { ImportReport } from './schema.js';
import type { CarryOver, SourceAddress } from './source.js';
import { type ImportRow, printable, saveImport } from './store.js';

export type Carried = Pick<ImportReport, 'geofences' | 'costs' | 'addresses' | 'warnings'>;

interface Target {
  ownerId: number;
  /** The command line gives geofences to whoever owns the cars. */
  forInstall: boolean;
  vehicleIds: Map<string, number>;
}

async function addAddresses(
  needs: ImportNeeds,
  importId: number,
  vehicleId: number,
  addresses: SourceAddress[],
): Promise<void> {
  const rows = addresses
    .map((address) => ({ ...address, label: printable(address.label, 200).trim() }))
    .filter(
      ({ latitude, longitude, label }) => label && Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180,
    );
  if (rows.length === 0) return;
  await needs.db.query(
    `insert into import_addresses select $1, latitude, longitude, $2, label
     from json_populate_recordset(null::import_addresses, $3) on conflict do nothing`,
    [vehicleId, importId, JSON.stringify(rows)],
  );
  await needs.renamePlaces([vehicleId]);
}

async function giveName({ db }: ImportNeeds, row: ImportRow, vin: string, name: string): Promise<void> {
  const car = row.cars[vin];
  const named = await db.query(
    'update vehicles set synced_name = $2 where id = $1 and synced_name is null returning id',
    [car?.id, name],
  );
  if (car && named.length > 0)
    await saveImport(db, row, { cars: { ...row.cars, [vin]: { ...car, named: name } } });
}

/** Stores what the source holds beside its signals. The history must stand, since costs go on charges. */
export async function carryOver(
  needs: ImportNeeds,
  row: ImportRow,
  source: CarryOver,
  target: Target,
): Promise<Carried> {
  const { db, geofences, settings } = needs;
  const { ownerId, vehicleIds } = target;
  const importId = row.id;
  const currencyOf = async (userId: number): Promise<string> =>
    row.options.currency ?? (await settings.of(userId)).currency;
  const warnings: string[] = [];
  const owners = new Set<number>();

  for (const [vin, vehicleId] of vehicleIds) {
    const owner = target.forInstall ? await geofences.ownerOf(vehicleId) : ownerId;
    owners.add(owner);
    const name = source.vehicles.find((vehicle) => vehicle.vin === vin)?.name;
    if (name) await giveName(needs, row, vin, printable(name, 200));
    await addAddresses(needs, importId, vehicleId, source.addresses ?? []);
    const costs = (source.costs ?? []).filter((cost) => cost.vin === vin && Number.isFinite(cost.amount));
    await storeCosts(needs, { importId, vehicleId, currency: await currencyOf(owner) }, costs);
    await applyCosts(needs, vehicleId);
    const unmatched = await countUnmatchedCosts(needs, vehicleId, importId);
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
