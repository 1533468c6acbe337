import { parseJson } from '../../../../../domain/json.js';
import { formatTimestamp, type Micros } from '../../../../../domain/time.js';
import { csvNumber, findCsvHeader, firstObject } from '../../../../../signals/files/index.js';
import { PARQUET_COLUMNS, SIGNAL_COLUMNS } from '../../../account/signal-rows.js';
import type { FileFormat } from '../../source.js';
import { decodeParquet } from './parquet-process.js';
import {
  csvBoolean,
  csvRows,
  type Fields,
  hasAll,
  inBatches,
  jsonRows,
  type Row,
  storedSignal,
} from './rows.js';

const isHeader = hasAll(SIGNAL_COLUMNS);

/** By the row's type. Undefined when the cell is not of that type. */
const READERS = new Map<string, (cell: string, decimalComma: boolean) => unknown>([
  ['number', csvNumber],
  ['boolean', csvBoolean],
  ['text', (cell) => cell || undefined],
  ['json', parseJson],
  ['null', (cell) => (cell === '' ? null : undefined)],
]);

export const csvSignals: FileFormat = {
  name: 'Voltrail signals (CSV)',
  recognises: ({ text }) => findCsvHeader(text, isHeader) !== null,
  read: (path, { now }) =>
    inBatches(
      csvRows(path, isHeader, ({ type = '', value_si: cell = '', ...cells }, decimalComma) => {
        const read = READERS.get(type.toLowerCase());
        if (!read) return `The type must be one of ${[...READERS.keys()].join(', ')}.`;
        const value_si = read(cell, decimalComma);
        if (value_si === undefined) return `The value_si is not of the type ${type}.`;
        return storedSignal({ ...cells, value_si }, now);
      }),
    ),
};

export const jsonSignals: FileFormat = {
  name: 'Voltrail signals (JSON)',
  recognises: ({ text }) => 'value_si' in firstObject(text),
  read: (path, { now }) => inBatches(jsonRows(path, (object) => storedSignal(object, now))),
};

function parquetSignal(row: Fields, now: Micros): Row['result'] {
  const { vin, timestamp, field, number, text, boolean, json } = row;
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
      yield { where: `row ${done}`, progress: done / total, result: parquetSignal(row, now) };
    }
  }
}

export const parquetSignals: FileFormat = {
  name: 'Voltrail signals (Parquet)',
  recognises: ({ bytes }) => bytes.toString('latin1', 0, 4) === 'PAR1',
  read: (path, { now }) => inBatches(parquetRows(path, now)),
};
