import { OperatorError } from '../../../../../domain/errors.js';
import { isVin } from '../../../../../domain/signals/index.js';
import { HOUR, MILLISECOND, MINUTE, type Micros, SECOND } from '../../../../../domain/time.js';
import { type CsvRow, readCsv } from '../../../../../signals/files/index.js';
import { EARLIEST, MAX_HELD_REFUSALS, type SourceOptions } from '../../source.js';
import { numberIn, quoted, textIn } from '../cells.js';
import { dateOrderOf, readDate, type WrittenDate } from '../dates.js';
import { instantsIn, JITTER, zoneOf } from '../local-time.js';
import { isTeslaFiHeader } from './header.js';

/** Whose a row is, and when it was logged. */
export interface Placed {
  line: number;
  vin: string;
  ts: Micros;
}

interface Survey {
  /** In the order of time. No two rows of a car share one. */
  rows: Placed[];
  refused: { line: number; reason: string }[];
}

interface Entry {
  line: number;
  id: number | undefined;
  date: WrittenDate;
  vin: string | undefined;
  /** The car's other names, for a row without a VIN. */
  aliases: string[];
}
type Timed = Entry & { ts: Micros };
type Refuse = (line: number, reason: string) => void;

function entryOf(row: CsvRow): Entry | string {
  if (row.fault) return row.fault;
  const date = readDate(row.cells.date ?? '');
  if (!date) return `The Date, ${quoted(row.cells.date)}, is not a date with a time of day.`;
  const vin = textIn(row, 'vin')?.toUpperCase();
  if (vin !== undefined && !isVin(vin)) return `The VIN, ${quoted(vin)}, is not 17 letters and digits.`;
  // A spreadsheet shortens a long id to 1.23E+16, which no longer tells rows or cars apart.
  const intact = (column: string): boolean => !/^$|\de\+?\d+$/i.test(textIn(row, column) ?? '');
  const aliases = ['vehicle_id', 'id', 'display_name']
    .filter(intact)
    .map((name) => `${name} ${textIn(row, name)}`);
  return { line: row.line, id: intact('data_id') ? numberIn(row, 'data_id') : undefined, date, vin, aliases };
}

function inLoggedOrder(entries: Entry[], order: 'dmy' | 'mdy'): Entry[] {
  const wall = (entry: Entry | undefined): number => entry?.date[order] ?? 0;
  const trend = entries.reduce(
    (sum, entry, index) => sum + Math.sign(wall(entry) - wall(entries[index - 1] ?? entry)),
    0,
  );
  const oldestFirst = trend < 0 ? entries.toReversed() : entries;
  const hasIds = entries.every(({ id }) => id !== undefined);
  return hasIds ? oldestFirst.toSorted((a, b) => (a.id ?? 0) - (b.id ?? 0)) : oldestFirst;
}

function withTimes(entries: Entry[], options: SourceOptions, refuse: Refuse): Timed[] {
  const zone = entries.some(({ date }) => date.offset === null)
    ? zoneOf(options, 'TeslaFi', 'set in your TeslaFi account')
    : 'UTC';
  const order = dateOrderOf(entries, options.date_order);
  const instantsOf = instantsIn(zone);
  const timed: Timed[] = [];
  for (const entry of inLoggedOrder(entries, order)) {
    const { line, id, date } = entry;
    const wall = date[order];
    if (wall === null) {
      refuse(line, `The Date is no real day in the order ${order}.`);
      continue;
    }
    const previous = timed.at(-1);
    const instants = date.offset === null ? instantsOf(wall) : [wall - date.offset];
    const ts = instants.find((time) => time >= (previous?.ts ?? 0) - JITTER) ?? instants.at(-1);
    if (ts === undefined) refuse(line, `The clocks of ${zone} skipped this time. Check the zone.`);
    else if (ts < EARLIEST) refuse(line, 'The Date is before 2008.');
    else if (ts > options.now + HOUR) refuse(line, 'The Date is in the future.');
    else if (id !== undefined && id === previous?.id && ts === previous.ts && entry.vin === previous.vin) {
      refuse(line, `The row repeats line ${previous.line}.`);
    } else timed.push({ ...entry, ts });
  }
  return timed.sort((a, b) => a.ts - b.ts);
}

/** A sleeping row names no car. It is the car's that was logged before it, unless cars take turns. */
function withCars(entries: Timed[], given: string | undefined, refuse: Refuse): Placed[] {
  const vinsByAlias = new Map<string, string | null>();
  const turns: string[] = [];
  for (const { vin, aliases } of entries) {
    if (!vin) continue;
    if (turns.at(-1) !== vin) turns.push(vin);
    for (const alias of aliases)
      vinsByAlias.set(alias, vinsByAlias.has(alias) && vinsByAlias.get(alias) !== vin ? null : vin);
  }
  if (turns.length === 0 && !given && entries.length > 0) {
    throw new OperatorError('No row of the file has a VIN. Name the car with --vin (API: vin).');
  }
  const interleaved = new Set(turns).size < turns.length;
  let latest = turns[0];
  return entries.flatMap(({ line, ts, vin: own, aliases }) => {
    const named = own ?? aliases.map((alias) => vinsByAlias.get(alias)).find(Boolean);
    latest = named ?? latest;
    const vin = named ?? (interleaved ? given : (latest ?? given));
    if (vin) return [{ line, vin, ts }];
    refuse(line, 'The row names no car, and the file logs several at once. Name it with --vin (API: vin).');
    return [];
  });
}

/** Spreads a car's rows of one timestamp over the minute or second that it stands for. */
function spread(rows: Placed[]): Placed[] {
  const span = [MINUTE, SECOND].find((unit) => rows.every(({ ts }) => ts % unit === 0)) ?? MILLISECOND;
  let sharing = new Map<string, Placed[]>();
  for (const [index, row] of rows.entries()) {
    const ofCar = sharing.get(row.vin) ?? [];
    ofCar.push(row);
    sharing.set(row.vin, ofCar);
    if (rows[index + 1]?.ts === row.ts) continue;
    for (const group of sharing.values()) {
      for (const [place, member] of group.entries()) member.ts += Math.floor((place * span) / group.length);
    }
    sharing = new Map();
  }
  return rows;
}

/** The first pass over a file, which keeps a few numbers of each row. */
export async function survey(path: string, options: SourceOptions): Promise<Survey> {
  const entries: Entry[] = [];
  const refused: Survey['refused'] = [];
  const refuse: Refuse = (line, reason) => void refused.push({ line, reason });
  for await (const row of readCsv(path, isTeslaFiHeader)) {
    const entry = entryOf(row);
    if (typeof entry === 'string') refuse(row.line, entry);
    else entries.push(entry);
    if (refused[0] && refused.length > Math.max(MAX_HELD_REFUSALS, entries.length)) {
      throw new OperatorError(`Most rows cannot be read. Line ${refused[0].line}: ${refused[0].reason}`);
    }
  }
  const rows = spread(withCars(withTimes(entries, options, refuse), options.vin, refuse));
  refused.sort((a, b) => a.line - b.line);
  if (rows.length === 0 && refused[0]) {
    throw new OperatorError(`No row can be read. Line ${refused[0].line}: ${refused[0].reason}`);
  }
  return { rows, refused };
}
