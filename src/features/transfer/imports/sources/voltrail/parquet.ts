import { parseJson } from '../../../../../domain/json.js';
import { formatTimestamp, type Micros } from '../../../../../domain/time.js';
import { PARQUET_COLUMNS } from '../../../account/signal-rows.js';
import type { FileFormat } from '../../source.js';
import { decodeParquet } from './parquet-process.js';
import { type Fields, inBatches, type Row, storedSignal } from './rows.js';

function toSignal(
  { vin, timestamp, field, number, text, boolean, json }: Fields,
  now: Micros,
): Row['result'] {
  if (typeof timestamp !== 'number' || !Number.isSafeInteger(timestamp))
    return 'The timestamp is not a time.';
  const value_si = number ?? text ?? boolean ?? (typeof json === 'string' ? parseJson(json) : (json ?? null));
  if (value_si === undefined) return 'The json column is not valid JSON.';
  // A column of another type gives bytes or a date, which would be stored as an object.
  if (ArrayBuffer.isView(value_si) || value_si instanceof Date)
    return 'The value is of the wrong column type.';
  return storedSignal({ vin, timestamp: formatTimestamp(timestamp), field, value_si }, now);
}

async function* parquetRows(path: string, now: Micros): AsyncGenerator<Row> {
  let done = 0;
  for await (const { rows, total } of decodeParquet(path, PARQUET_COLUMNS)) {
    for (const row of rows) {
      done++;
      yield { where: `row ${done}`, progress: done / total, result: toSignal(row, now) };
    }
  }
}

export const parquetSignals: FileFormat = {
  name: 'Voltrail signals (Parquet)',
  recognises: ({ bytes }) => bytes.toString('latin1', 0, 4) === 'PAR1',
  read: (path, { now }) => inBatches(parquetRows(path, now)),
};
