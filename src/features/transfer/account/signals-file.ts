import type { Signal } from '../../../domain/signals/index.js';
import { csvFile } from '../../../platform/csv.js';
import { scan, type TimeRange, VehicleEntity } from '../../../signals/index.js';
import type { ExportFormat } from '../exports/schema.js';
import type { Needs } from '../needs.js';
import { parquetFile } from './parquet-file.js';
import { csvRow, jsonRow, SIGNAL_COLUMNS } from './signal-rows.js';

export type OnProgress = (fraction: number) => void;

interface Selection extends TimeRange {
  vehicleIds: readonly number[];
  onProgress?: OnProgress;
}

const BATCH = 5_000;

/** Car by car, in time order. No batch is empty. */
export async function* signalBatches(
  { db, signalLog }: Needs<'db' | 'signalLog'>,
  { vehicleIds, from, to, onProgress }: Selection,
): AsyncGenerator<Signal[]> {
  const vehicles = await db.em().find(VehicleEntity, { id: [...vehicleIds] }, { orderBy: { vin: 'asc' } });
  for (const [index, { id, vin }] of vehicles.entries()) {
    const fields = await signalLog.fields(id);
    const newest = await signalLog.read(id, fields, { from, to, limitPerField: 1, newestFirst: true });
    if (newest.size === 0) continue;
    const last = [...newest.values()].flat().reduce((latest, { ts }) => Math.max(latest, ts), 0);
    let first: number | undefined;
    // A car that keeps reporting must not keep the export going.
    for await (const { samples } of scan(signalLog, id, [...newest.keys()].sort(), { from, to: last + 1 })) {
      for (let start = 0; start < samples.length; start += BATCH) {
        const batch = samples
          .slice(start, start + BATCH)
          .map(({ field, value, ts }) => ({ vin, field, value, ts }));
        first ??= batch[0]?.ts ?? last;
        yield batch;
        onProgress?.((index + ((batch.at(-1)?.ts ?? last) - first) / (last + 1 - first)) / vehicles.length);
      }
    }
  }
  onProgress?.(1);
}

async function* csvRows(batches: AsyncIterable<Signal[]>): AsyncGenerator<object[]> {
  for await (const batch of batches) yield batch.map(csvRow);
}

/** An array with a row on each line. */
export async function* jsonFile<Row>(
  batches: AsyncIterable<Row[]>,
  lineOf: (row: Row) => string,
): AsyncGenerator<string> {
  let separator = '\n';
  yield '[';
  for await (const batch of batches) {
    if (batch.length === 0) continue;
    yield separator + batch.map(lineOf).join(',\n');
    separator = ',\n';
  }
  yield '\n]\n';
}

/** The log as it is stored. The caller has checked the access to these vehicles. */
export function signalsFile(
  needs: Needs<'db' | 'signalLog'>,
  { format, ...selection }: Selection & { format: ExportFormat },
): AsyncIterable<Uint8Array | string> {
  const batches = signalBatches(needs, selection);
  if (format === 'csv') return csvFile(SIGNAL_COLUMNS, csvRows(batches));
  return format === 'json' ? jsonFile(batches, jsonRow) : parquetFile(batches);
}
