import type { Signal } from '../../../domain/signals/index.js';
import { csvFile } from '../../../platform/csv.js';
import type { Services } from '../../../platform/services.js';
import { scan, type TimeRange } from '../../../signals/index.js';
import { parquetFile } from './parquet-file.js';
import { csvRow, jsonRow, SIGNAL_COLUMNS } from './signal-rows.js';

interface Selection extends TimeRange {
  vehicleIds: readonly number[];
  onProgress?: ((fraction: number) => void) | undefined;
}

export interface SignalsFileOptions extends Selection {
  format: 'csv' | 'json' | 'parquet';
}

type LogServices = Pick<Services, 'db' | 'signalLog'>;

const BATCH = 5_000;

/** Car by car, in time order. No batch is empty. */
export async function* signalBatches(
  { db, signalLog }: LogServices,
  { vehicleIds, from, to, onProgress }: Selection,
): AsyncGenerator<Signal[]> {
  const vehicles = await db.query<{ id: number; vin: string }>(
    'select id, vin from vehicles where id = any($1) order by vin',
    [vehicleIds],
  );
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

async function* jsonFile(batches: AsyncIterable<Signal[]>): AsyncGenerator<string> {
  let separator = '\n';
  yield '[';
  for await (const batch of batches) {
    yield separator + batch.map(jsonRow).join(',\n');
    separator = ',\n';
  }
  yield '\n]\n';
}

/** The log as it is stored. The caller has checked the access to these vehicles. */
export function signalsFile(
  services: LogServices,
  { format, ...selection }: SignalsFileOptions,
): AsyncIterable<Uint8Array | string> {
  const batches = signalBatches(services, selection);
  if (format === 'csv') return csvFile(SIGNAL_COLUMNS, csvRows(batches));
  return format === 'json' ? jsonFile(batches) : parquetFile(batches);
}
