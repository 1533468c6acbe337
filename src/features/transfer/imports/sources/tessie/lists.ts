import { sum } from '../../../../../domain/battery/statistics.js';
import { offsetAt } from '../../../../../domain/calendar.js';
import { OperatorError } from '../../../../../domain/errors.js';
import { Refusal } from '../../../../../domain/signals/index.js';
import { asCoordinates } from '../../../../../domain/signals/readings.js';
import { UNITS } from '../../../../../domain/signals/units.js';
import { DAY, MINUTE, type Micros } from '../../../../../domain/time.js';
import { type CsvRow, csvNumber, type PackedFile, readCsv } from '../../../../../signals/files/index.js';
import { DriveTag } from '../../../../history/index.js';
import type { Period, SourceAddress, SourceBatch, SourceMark, SourceOptions } from '../../source.js';
import { numberIn, quoted, textIn } from '../cells.js';
import { instantsIn, zoneOf } from '../local-time.js';
import { findColumn, unitOf } from './columns.js';
import type { Found } from './found.js';
import { placeIn } from './readings.js';
import { type DateOrder, dateOrderIn, faultOfTime, wallTime } from './times.js';

/** A list is held in memory. Ten drives a day for 25 years stay below this. */
const MOST_ROWS = 100_000;
const FIGURE = /^((starting_|ending_)?(odometer|latitude|longitude)|distance|energy_added)($|_\()/;
const SEASONS: Micros[] = [-120 * DAY, 120 * DAY];

/** A drive, charge or stay. */
interface Entry {
  periods: Period[];
  odometerM: [from: number, to: number] | null;
  distanceM: number | undefined;
  addedKwh: number | undefined;
  tag: string | undefined;
  cost: number | undefined;
  addresses: SourceAddress[];
  saved: SourceAddress[];
}

export function isListHeader(header: string[]): boolean {
  return ['started_at', 'ended_at'].every((name) => findColumn(header, name)?.unit);
}

/**
 * When a row may have been, the likeliest first. The header names the zone as it was on the day of the export, so
 * a row of the other season may be written in either's time. The last minute counts whole.
 */
function periodsIn(zone: string): (start: Micros, end: Micros) => Period[] {
  const instantsOf = instantsIn(zone);
  return (start, end) => {
    const others = SEASONS.map((season) => start - offsetAt(start + season, zone));
    return [...new Set([...instantsOf(start), ...others])].map((from, index) => {
      const to = index === 0 ? instantsOf(end).find((time) => time >= from) : undefined;
      return [from, (to ?? from + Math.max(0, end - start)) + MINUTE - 1];
    });
  };
}

function stopsIn(row: CsvRow, column: string): SourceAddress[] {
  return ['', 'starting_', 'ending_'].flatMap((end) => {
    const [label, read] = [textIn(row, end + column), placeIn(row, end)];
    const place = read instanceof Refusal ? null : asCoordinates(read);
    return label && place ? { ...place, label } : [];
  });
}

function entriesBy(
  header: string[],
  order: DateOrder,
  options: SourceOptions,
): (row: CsvRow) => Entry | string {
  const [started, ended, cost, added] = ['started_at', 'ended_at', 'cost', 'energy_added'].map((name) =>
    findColumn(header, name),
  );
  const periodsOf = periodsIn(
    started?.unit === 'utc' ? 'UTC' : zoneOf(options, 'Tessie', 'in which you exported this list'),
  );
  const [startM, endM, atM, distanceM] = ['starting_odometer', 'ending_odometer', 'odometer', 'distance'].map(
    (name) => {
      const column = findColumn(header, name);
      const unit = column && unitOf(column, 'distance');
      return (row: CsvRow): number | undefined => {
        const value = column && numberIn(row, column.key);
        return value !== undefined && value >= 0 && value <= UNITS.mi.limit ? unit?.toSi(value) : undefined;
      };
    },
  );
  const figures = header.filter((key) => FIGURE.test(key));
  return (row) => {
    const start = row.fault ?? wallTime(row.cells[started?.key ?? ''], order);
    if (typeof start === 'string') return start;
    const end = wallTime(row.cells[ended?.key ?? ''], order);
    if (typeof end === 'string') return end;
    const fault = faultOfTime(start, options.now + DAY) ?? faultOfTime(end, options.now + DAY);
    if (fault) return fault;
    const bad = figures.find((key) => textIn(row, key) && numberIn(row, key) === undefined);
    if (bad) return `The ${quoted(bad)}, ${quoted(textIn(row, bad))}, is not a number.`;
    const price = cost && textIn(row, cost.key);
    // A spreadsheet may have added the currency's sign.
    const amount = price ? csvNumber(price.replace(/\p{Sc}/u, ''), row.decimalComma) : undefined;
    if (price && !(Math.abs(amount ?? Infinity) < 1e9))
      return `The cost, ${quoted(price)}, is not an amount.`;
    const tag = textIn(row, 'tag');
    if (tag && !DriveTag.safeParse(tag).success)
      return `The tag, ${quoted(tag)}, is not one line of up to 50 characters.`;
    const [from, to] = [startM?.(row) || atM?.(row), endM?.(row) || atM?.(row)];
    const kwh = added && numberIn(row, added.key);
    return {
      periods: periodsOf(start, end),
      odometerM: from && to ? [from, to] : null,
      distanceM: distanceM?.(row),
      addedKwh: Math.abs(kwh ?? 0) <= UNITS.kWh.limit ? kwh : undefined,
      tag,
      cost: amount,
      addresses: stopsIn(row, 'location'),
      saved: stopsIn(row, 'saved_location'),
    };
  };
}

function foundIn(entries: Entry[], header: string[], vin: string): Found {
  const has = (name: string): boolean => findColumn(header, name) !== undefined;
  const ofDrives = has('distance') || has('starting_odometer');
  const ofCharges = !ofDrives && (has('energy_added') || has('supercharger'));
  const total = (figure: 'distanceM' | 'addedKwh', factor = 1): number | null =>
    entries.some((entry) => entry[figure] !== undefined)
      ? sum(entries, (entry) => entry[figure] ?? 0) * factor
      : null;
  const unit = findColumn(header, 'cost')?.unit ?? '';
  const currency = /^[a-z]{3}$/.test(unit) ? unit.toUpperCase() : null;
  // Nothing but zeros means that no prices were set, and not that every charge was free.
  const priced = ofCharges && entries.some(({ cost }) => cost);
  const marks = entries.flatMap(({ periods, odometerM, tag, cost }): SourceMark[] => {
    if (ofDrives && tag) return [{ vin, periods, odometerM, tag }];
    return priced && cost !== undefined
      ? [{ vin, periods, odometerM, cost: { amount: cost, currency } }]
      : [];
  });
  const times = entries.flatMap(({ periods }) => periods.flat()).sort((a, b) => a - b);
  const [first, last] = [times[0], times.at(-1)];
  return {
    totals: {
      ...(ofDrives && { drives: entries.length, distance_m: total('distanceM') }),
      ...(ofCharges && { charges: entries.length, energy_added_wh: total('addedKwh', UNITS.kWh.factor) }),
      ...(first && last && { period: [first, last] }),
    },
    marks,
    addresses: entries.flatMap(({ addresses }) => addresses),
    saved: entries.flatMap(({ saved }) => saved),
    warnings: [],
  };
}

/** Reads a list of drives, charges or idles. It has no signals: it says more about what the full export holds. */
export async function* readList(
  { source, header }: { source: string | PackedFile; header: string[] },
  vin: string,
  options: SourceOptions,
): AsyncGenerator<SourceBatch, Found> {
  const order = await dateOrderIn(source, findColumn(header, 'started_at')?.key ?? '', options.date_order);
  const entryOf = entriesBy(header, order, options);
  const refusals: SourceBatch['refusals'] = [];
  const entries: Entry[] = [];
  for await (const row of readCsv(source, isListHeader)) {
    const entry = entryOf(row);
    if (typeof entry === 'string') refusals.push({ where: `line ${row.line}`, reason: entry });
    else entries.push(entry);
    if (entries.length + refusals.length > MOST_ROWS)
      throw new OperatorError(`The list has over ${MOST_ROWS} rows. Export a shorter period.`);
  }
  yield { signals: [], rowsTaken: entries.length, refusals, progress: 1 };
  return foundIn(entries, header, vin);
}
