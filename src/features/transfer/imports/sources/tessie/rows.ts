import { OperatorError } from '../../../../../domain/errors.js';
import { MINUTE, type Micros } from '../../../../../domain/time.js';
import { type CsvRow, type PackedFile, readCsv } from '../../../../../signals/files/index.js';
import type { SourceOptions } from '../../source.js';
import { findColumn } from './columns.js';
import { isStatesHeader, type Readings, readingsBy } from './readings.js';
import { dateOrderIn, faultOfTime, wallTime } from './times.js';

export interface Row {
  line: number;
  /** The share of its file that had been read. */
  progress: number;
  ts: Micros;
  readings: Readings;
}

export interface Refused extends Pick<Row, 'line' | 'progress'> {
  reason: string;
}

/** So many rows are sorted at once. A longer file must have its oldest rows first, as Tessie writes it. */
const SORTED_ROWS = 100_000;

function inTimeOrder(rows: Row[]): Row[] {
  if ((rows[0]?.ts ?? 0) > (rows.at(-1)?.ts ?? 0)) rows.reverse();
  rows.sort((a, b) => a.ts - b.ts);
  if (rows.some(({ ts }) => ts % MINUTE !== 0)) return rows;
  // A spreadsheet has dropped the seconds, so the rows of a minute are spread over it.
  let first = 0;
  return rows.flatMap(({ ts }, index) => {
    if (rows[index + 1]?.ts === ts) return [];
    const minute = rows.slice(first, index + 1);
    first = index + 1;
    return minute.map((row, place) => ({ ...row, ts: ts + Math.floor((place * MINUTE) / minute.length) }));
  });
}

/** The rows of a file of states, with rising times, and those that are refused. */
export async function* rowsOf(
  { source, header }: { source: string | PackedFile; header: string[] },
  { now, date_order }: SourceOptions,
  leaveOut: (column: string, line: number) => void,
): AsyncGenerator<Row | Refused> {
  const time = findColumn(header, 'timestamp');
  const isMixed = header.includes('shift_state') && header.includes('charging_state');
  if (time?.unit !== 'utc' || isMixed) {
    throw new OperatorError(
      "It looks like Tessie's export of a single drive or charge. Import the full export, whose times are in UTC.",
    );
  }
  const readingsOf = readingsBy(header, leaveOut);
  const order = await dateOrderIn(source, time.key, date_order);
  const read = (row: CsvRow): Row | string => {
    const ts = row.fault ?? wallTime(row.cells[time.key], order);
    if (typeof ts === 'string') return ts;
    const readings = faultOfTime(ts, now) ?? readingsOf(row);
    return typeof readings === 'string' ? readings : { line: row.line, progress: row.progress, ts, readings };
  };

  const held: Row[] = [];
  let last: Row | undefined;
  function* release(): Generator<Row | Refused> {
    for (const row of inTimeOrder(held.splice(0))) {
      if (!last || row.ts > last.ts) {
        last = row;
        yield row;
      } else if (row.ts === last.ts) yield { ...row, reason: `The row has the time of line ${last.line}.` };
      else yield { ...row, reason: 'The row is far out of order. Sort the file, oldest first.' };
    }
  }
  for await (const cells of readCsv(source, isStatesHeader)) {
    const row = read(cells);
    if (typeof row === 'string') yield { line: cells.line, progress: cells.progress, reason: row };
    else if (held.push(row) >= SORTED_ROWS) yield* release();
  }
  yield* release();
}
