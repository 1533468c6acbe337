import { formatTimestamp, type Micros } from '../../../domain/time.js';
import { csvFile } from '../../../platform/csv.js';
import { type Caller, type OutgoingFile, periodInMicros } from '../../../platform/procedure/index.js';
import {
  ChargingSession,
  Drive,
  DriveEntity,
  listTrips,
  Totals,
  Trip,
  withTotals,
} from '../../history/index.js';
import { accountFile } from '../account/account-file.js';
import { jsonFile, type OnProgress, signalsFile } from '../account/signals-file.js';
import type { ExportNeeds } from '../needs.js';
import { logbook } from './logbook.js';
import { positions } from './positions.js';
import { byMonth, chargesIn, drivesIn, pick, type Table } from './records.js';
import type { Layout, Plan } from './schema.js';

export type Chunks = AsyncIterable<Uint8Array | string>;

const CONTENT_TYPES = {
  csv: 'text/csv; charset=utf-8',
  json: 'application/json; charset=utf-8',
  parquet: 'application/vnd.apache.parquet',
};

const EVERY_TRIP = { limit: 2 ** 31 - 1, offset: 0 };

/** The columns come from the API's schemas, so an export holds no field that a reply would not. */
const TABLES: Record<Exclude<Layout['type'], 'signals' | 'account'>, Table> = {
  drives: {
    columns: Object.keys(Drive.shape),
    read: byMonth(drivesIn),
  },
  charging: {
    // Spreadsheets count on these columns as they are. A bill's details are in the account's export.
    columns: Object.keys(ChargingSession.shape).filter(
      (name) => !name.startsWith('billed_') && name !== 'plugged_in_at' && name !== 'cost_note',
    ),
    read: byMonth(chargesIn),
  },
  trips: {
    columns: [
      ...new Set(['id', 'vehicle_id', 'kind', 'name', 'started_at', 'ended_at', ...Object.keys(Trip.shape)]),
    ].filter((name) => name !== 'distance_correction_m'),
    read: byMonth(async (db, { vehicleId, from, to, settings }) =>
      (
        await listTrips(db, { vehicleIds: [vehicleId], from, to, zone: settings.timezone }, EVERY_TRIP)
      ).reverse(),
    ),
  },
  analytics: {
    columns: ['vehicle_id', 'month', ...Object.keys(Totals.shape)],
    read: byMonth((db, { vehicleId, month, from, to }) =>
      withTotals(db, [{ vehicleIds: [vehicleId], vehicle_id: vehicleId, month, from, to }]),
    ),
  },
  logbook,
  positions,
};

export function describeFile({ type, format }: Layout, made: Micros): Omit<OutgoingFile, 'open'> {
  const stem = `voltrail-${type}-${formatTimestamp(made).slice(0, 10)}`;
  return type === 'account'
    ? { filename: `${stem}.jsonl.gz`, contentType: 'application/gzip' }
    : { filename: `${stem}.${format}`, contentType: CONTENT_TYPES[format] };
}

async function* rowsOf(
  needs: ExportNeeds,
  userId: number,
  table: Table,
  { vehicleIds, from, to, filter }: Plan,
  onProgress: OnProgress,
): AsyncGenerator<object[]> {
  const settings = await needs.settings.of(userId);
  for (const [index, vehicleId] of vehicleIds.entries()) {
    const vin = await needs.registry.vinOf(vehicleId);
    for await (const { rows, done } of table.read(needs, { vehicleId, from, to, settings, filter })) {
      onProgress((index + done) / vehicleIds.length);
      yield rows.map((row) => ({ ...row, vin }));
    }
  }
}

/** Spreadsheets count on the columns, so the driver's comes last, and only for cars that have had a driver named. */
async function columnsOf(
  { db }: ExportNeeds,
  { columns }: Table,
  { vehicleIds, format }: Plan,
): Promise<string[]> {
  const named =
    columns.includes('driver') &&
    (format !== 'csv' ||
      (await db.em().count(DriveEntity, { vehicle_id: vehicleIds, driver: { $ne: null } })) > 0);
  return [...columns.filter((name) => name !== 'driver'), 'vin', ...(named ? ['driver'] : [])];
}

async function* tableFile(
  needs: ExportNeeds,
  userId: number,
  table: Table,
  plan: Plan,
  onProgress: OnProgress,
): AsyncGenerator<Uint8Array | string> {
  const columns = await columnsOf(needs, table, plan);
  const rows = rowsOf(needs, userId, table, plan, onProgress);
  yield* plan.format === 'csv'
    ? csvFile(columns, rows)
    : jsonFile(rows, (row) => JSON.stringify(pick(row, columns)));
}

/** The bytes of a plan, made as they are read. It checks no access. */
export function exportFile(
  needs: ExportNeeds,
  caller: Caller,
  plan: Plan,
  onProgress: OnProgress = () => {},
): Chunks {
  const { type, format, vehicleIds } = plan;
  if (type === 'account') return accountFile(needs, caller, onProgress);
  if (type === 'signals')
    return signalsFile(needs, { vehicleIds, ...periodInMicros(plan), format, onProgress });
  return tableFile(needs, caller.userId, TABLES[type], plan, onProgress);
}
