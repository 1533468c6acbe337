import { pipeline } from 'node:stream';
import { createGzip } from 'node:zlib';
import type { Coordinates } from '../../../domain/signals/index.js';
import { formatTimestamp } from '../../../domain/time.js';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { careTables } from '../../care/index.js';
import { BilledChargeEntity } from '../../costs/index.js';
import {
  ChargeEntity,
  ChargingSession,
  Drive,
  DriveEntity,
  EditEntity,
  TripEntity,
} from '../../history/index.js';
import { BatteryBaselineEntity } from '../../insight/index.js';
import { AddressEntity, cellOf } from '../../places/index.js';
import { ImportAddressEntity } from '../entities.js';
import { ownVehicleIds } from '../exports/plan.js';
import { pick, recordsIn } from '../exports/records.js';
import type { ExportNeeds } from '../needs.js';
import { ACCOUNT_FORMAT, Edit } from './account-schema.js';
import { chargingTables, priceLines } from './charging-lines.js';
import { loadNames } from './names.js';
import { exportSettings } from './settings-export.js';
import { jsonRow } from './signal-rows.js';
import { type OnProgress, signalBatches } from './signals-file.js';
import { VERSIONS } from './versions.js';

type Row = Record<string, unknown>;

const withoutIds = (shape: object): string[] =>
  Object.keys(shape).filter((key) => !/^(vehicle_)?id$/.test(key));

const ENTERED_COSTS = ['manual_cost', 'manual_currency', 'billed_cost', 'billed_currency'];
const CHARGE_COLUMNS = [...withoutIds(ChargingSession.shape), ...ENTERED_COSTS];
const EDIT_COLUMNS = Object.keys(Edit.shape).filter((key) => key !== 'kind' && key !== 'vin');

/** The line's schema cuts `originals` down to what was typed. */
function editLine(edit: RowOf<typeof EditEntity>): object {
  const originals = Edit.shape.originals.parse(edit.originals.filter(({ kind }) => kind !== 'gap'));
  return { ...edit, record: edit.kind, originals };
}

type Point = { latitude: number | null; longitude: number | null };

/** A vehicle's rows by the kind of line that they become, and the places where its records begin and end. */
async function recordsOf(
  db: Sql,
  vehicle_id: number,
): Promise<{ tables: [kind: string, rows: object[], columns: string[]][]; points: Point[] }> {
  const em = db.em();
  const drives = await recordsIn(db, DriveEntity, { vehicleId: vehicle_id });
  const charges = await recordsIn(db, ChargeEntity, { vehicleId: vehicle_id });
  const bills = await em.find(BilledChargeEntity, { vehicle_id }, { orderBy: { started_at: 'asc' } });
  const trips = await em.find(TripEntity, { vehicle_id }, { orderBy: { id: 'asc' } });
  // In the order in which they apply.
  const edits = await em.find(
    EditEntity,
    { vehicle_id, status: { $ne: 'undoing' } },
    { orderBy: { id: 'asc' } },
  );
  const ends = drives.flatMap((drive) => [
    { latitude: drive.start_latitude, longitude: drive.start_longitude },
    { latitude: drive.end_latitude, longitude: drive.end_longitude },
  ]);
  return {
    tables: [
      ['drive', drives, [...withoutIds(Drive.shape), 'purpose_source', 'driver_source']],
      ['charge', charges, CHARGE_COLUMNS],
      [
        'bill',
        bills,
        ['session', 'started_at', 'ended_at', 'amount', 'currency', 'site_name', 'energy_wh', 'fees'],
      ],
      ['trip', trips, ['name', 'started_at', 'ended_at']],
      ['battery_baseline', await em.find(BatteryBaselineEntity, { vehicle_id }), ['capacity_wh']],
      ['edit', edits.map(editLine), EDIT_COLUMNS],
    ],
    points: [...ends, ...charges.map(({ latitude, longitude }) => ({ latitude, longitude }))],
  };
}

/** Imported addresses, and the cached ones of these points. */
async function addressesOf(db: Sql, vehicle_id: number[], points: Point[]): Promise<Row[]> {
  const known = points
    .filter((point): point is Coordinates => point.latitude !== null && point.longitude !== null)
    .sort((a, b) => a.latitude - b.latitude || a.longitude - b.longitude);
  const byCell = new Map(known.map((point) => [cellOf(point), point]));
  const cached = await db
    .em()
    .find(AddressEntity, { cell: [...byCell.keys()], label: { $ne: null } }, { orderBy: { cell: 'asc' } });
  const imported = await db
    .em()
    .qb(ImportAddressEntity)
    .select(['latitude', 'longitude', 'label'], true)
    .where({ vehicle_id })
    .orderBy({ latitude: 'asc', longitude: 'asc', label: 'asc' })
    .execute();
  return [...imported, ...cached.map(({ cell, label }) => ({ ...byCell.get(cell), label }))];
}

async function* accountLines(
  needs: ExportNeeds,
  caller: Caller,
  onProgress: OnProgress,
): AsyncGenerator<string> {
  const { db, clock } = needs;
  const counts: Record<string, number> = {};
  function lines(kind: string, rows: Row[]): string {
    if (rows.length > 0) counts[kind] = (counts[kind] ?? 0) + rows.length;
    return rows.map((row) => `${JSON.stringify({ kind, ...row })}\n`).join('');
  }

  const exported_at = formatTimestamp(clock.now());
  yield `${JSON.stringify({ format: ACCOUNT_FORMAT, version: VERSIONS.account, exported_at })}\n`;
  const names = await loadNames(db, caller);
  // The settings speak of all the user's cars, which a key for some of them must not learn about.
  if (!caller.key?.vehicleIds) {
    yield lines('settings', [{ document: await exportSettings(needs, caller) }]);
    for (const [name, id] of names.price_feeds) yield lines('price', await priceLines(db, name, id));
  }

  const vehicleIds = await ownVehicleIds(needs, caller);
  const points: Point[][] = [];
  for (const { id, vin, display_name, labels } of await needs.fleet.find({ id: vehicleIds })) {
    yield lines('vehicle', [{ vin, name: display_name, labels }]);
    const records = await recordsOf(db, id);
    points.push(records.points);
    const kept = [...(await careTables(db, id, names.geofences)), ...(await chargingTables(db, id, names))];
    for (const [kind, rows, columns] of [...records.tables, ...kept])
      yield lines(
        kind,
        rows.map((row) => ({ vin, ...pick(row, columns) })),
      );
  }
  yield lines('address', await addressesOf(db, vehicleIds, points.flat()));
  for await (const batch of signalBatches(needs, { vehicleIds, onProgress })) {
    counts.signal = (counts.signal ?? 0) + batch.length;
    yield batch.map((signal) => `{"kind":"signal",${jsonRow(signal).slice(1)}\n`).join('');
  }
  yield `${JSON.stringify({ kind: 'end', counts })}\n`;
}

/** The caller's own vehicles and settings as gzipped JSON Lines. Shared vehicles stay out. */
export async function* accountFile(
  needs: ExportNeeds,
  caller: Caller,
  onProgress: OnProgress,
): AsyncGenerator<Uint8Array> {
  // The pipeline's errors surface where its last stream is read.
  yield* pipeline(accountLines(needs, caller, onProgress), createGzip(), () => {});
}
