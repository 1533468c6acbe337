import {
  decodeTime,
  isFieldName,
  isObject,
  isVin,
  Refusal,
  type Signal,
  storable,
} from '../../../../../domain/signals/index.js';
import type { Micros } from '../../../../../domain/time.js';
import { unguardCell } from '../../../../../platform/csv.js';
import {
  BROKEN_ROW,
  type CsvRow,
  type HeaderTest,
  readCsv,
  readJsonEntries,
  TextFile,
} from '../../../../../signals/files/index.js';
import { emptyBatch, type SourceReader } from '../../source.js';

const BATCH_ROWS = 15_000;

/** One row of a file: its signals, or why it has none. */
export interface Row {
  where: string;
  progress: number;
  result: Signal[] | string;
}

export type Fields = Record<string, unknown>;

/** Checks a reading that is in SI already, and converts nothing. A text is the reason for refusing it. */
export function storedSignal({ vin, timestamp, field, value_si }: Fields, now: Micros): Signal[] | string {
  if (!isVin(vin)) return 'The vin must be 17 capital letters and digits.';
  if (typeof field !== 'string' || !isFieldName(field)) return 'The field is not the name of a signal.';
  if (timestamp === undefined || timestamp === null) return 'The row has no timestamp.';
  const ts = decodeTime(timestamp, now, vin);
  if (ts instanceof Refusal) return ts.reason.replace('The ts,', 'The timestamp,');
  if (value_si === undefined) return 'The row has no value_si.';
  const value = storable(field, value_si);
  return value instanceof Refusal ? value.reason : [{ vin, field, value, ts }];
}

/** Streams a file's objects through `convert`, which gives null for one that is no row. */
export async function* jsonRows(
  path: string,
  convert: (object: Fields) => Row['result'] | null,
): AsyncGenerator<Row> {
  const file = new TextFile(path);
  for await (const { entries } of readJsonEntries(file)) {
    for (const entry of entries) {
      const result = 'fault' in entry ? entry.fault : isObject(entry.json) ? convert(entry.json) : BROKEN_ROW;
      if (result !== null) yield { where: `line ${entry.line}`, progress: file.progress, result };
    }
  }
}

export const hasAll =
  (wanted: readonly string[]): HeaderTest =>
  (columns) =>
    wanted.every((name) => columns.includes(name));

/** Spreadsheets write booleans in their own case and language. */
export function csvBoolean(text: string): boolean | undefined {
  if (/^(true|yes|wahr|vrai|waar|sann|sant|verdadero|vero|1)$/i.test(text)) return true;
  return /^(false|no|falsch|faux|onwaar|usann|falskt|falso|0)$/i.test(text) ? false : undefined;
}

export async function* csvRows(
  path: string,
  isHeader: HeaderTest,
  convert: (cells: CsvRow['cells'], decimalComma: boolean) => Row['result'],
): AsyncGenerator<Row> {
  for await (const { line, progress, cells, decimalComma, fault } of readCsv(path, isHeader)) {
    for (const name of Object.keys(cells)) cells[name] = unguardCell(cells[name]?.trim() ?? '');
    yield { where: `line ${line}`, progress, result: fault ?? convert(cells, decimalComma) };
  }
}

/** Batches by counting rows, so that they are the same however the bytes arrive. */
export async function* inBatches(rows: AsyncIterable<Row>): SourceReader {
  let batch = emptyBatch();
  for await (const { where, progress, result } of rows) {
    if (typeof result === 'string') batch.refusals.push({ where, reason: result });
    else {
      batch.rowsTaken++;
      batch.signals.push(...result);
    }
    if (batch.signals.length + batch.refusals.length < BATCH_ROWS) continue;
    yield { ...batch, progress };
    batch = emptyBatch();
  }
  yield { ...batch, progress: 1 };
  return { vehicles: [] };
}
