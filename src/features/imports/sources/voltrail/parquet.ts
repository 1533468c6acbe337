import { messageOf, OperatorError } from '../../../../domain/errors.js';
import { formatTimestamp, type Micros } from '../../../../domain/time.js';
import { unreadable } from '../../../../signals/files/text-file.js';
import { PARQUET_COLUMNS } from '../../../portable/index.js';
import type { FileFormat } from '../../source.js';
import { type Fields, inBatches, type Row, storedSignal } from './rows.js';

/** The library's own give a Date, which has no microseconds. Other tools may write the file in another unit. */
const parsers = {
  timestampFromMilliseconds: (millis: bigint) => Number(millis) * 1000,
  timestampFromMicroseconds: (micros: bigint) => Number(micros),
  timestampFromNanoseconds: (nanos: bigint) => Number(nanos / 1000n),
};

function toSignal(
  { vin, timestamp, field, number, text, boolean, json }: Fields,
  now: Micros,
): Row['result'] {
  if (typeof timestamp !== 'number' || !Number.isSafeInteger(timestamp))
    return 'The timestamp is not a time.';
  let value_si: unknown;
  try {
    value_si = number ?? text ?? boolean ?? (typeof json === 'string' ? JSON.parse(json) : (json ?? null));
  } catch {
    return 'The json column is not valid JSON.';
  }
  return storedSignal({ vin, timestamp: formatTimestamp(timestamp), field, value_si }, now);
}

async function* parquetRows(path: string, now: Micros): AsyncGenerator<Row> {
  const { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } = await import('hyparquet');
  try {
    const file = await asyncBufferFromFile(path);
    const metadata = await parquetMetadataAsync(file, { parsers });
    const missing = PARQUET_COLUMNS.filter((column) => !metadata.schema.some(({ name }) => name === column));
    if (missing.length > 0)
      throw unreadable(
        path,
        `it is not a Voltrail signals export: it lacks the columns ${missing.join(', ')}`,
      );
    let done = 0;
    for (const { num_rows } of metadata.row_groups) {
      const range = { rowStart: done, rowEnd: done + Number(num_rows) };
      for (const row of await parquetReadObjects({
        file,
        metadata,
        parsers,
        columns: [...PARQUET_COLUMNS],
        ...range,
      })) {
        done++;
        yield {
          where: `row ${done}`,
          progress: done / Number(metadata.num_rows),
          result: toSignal(row, now),
        };
      }
    }
  } catch (error) {
    if (error instanceof OperatorError) throw error;
    throw unreadable(
      path,
      `its Parquet data is cut off, damaged or not compressed with Snappy (${messageOf(error)})`,
    );
  }
}

export const parquetSignals: FileFormat = {
  name: 'Voltrail signals (Parquet)',
  recognises: ({ bytes }) => bytes.toString('latin1', 0, 4) === 'PAR1',
  read: (path, { now }) => inBatches(parquetRows(path, now)),
};
