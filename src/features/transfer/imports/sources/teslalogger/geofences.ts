import { parse } from 'csv-parse/sync';
import { SPREADSHEET } from '../../../../../platform/text.js';
import { csvNumber, TextFile, unreadable } from '../../../../../signals/files/index.js';
import { emptyBatch, type SourceGeofence, type SourceReader } from '../../source.js';

// Each line is `name, latitude, longitude, radius, flags`, with no header. The last two may be missing.

const DEFAULT_RADIUS_M = 50;
const MOST_LINES = 20_000;
const LONGEST_LINE = 2000;
const DELIMITERS = [';', '\t', '|', ','];
const NO_PLACE = 'The line is not a name, a latitude and a longitude.';

/** A comment, or a spreadsheet's empty row. */
const saysNothing = (line: string): boolean => /^[\s"]*#|^[\s",;|]*$|^sep=.$/.test(line);

function cellsOf(line: string, delimiter: string): string[] {
  const options = { delimiter, relax_quotes: true, skip_records_with_error: true };
  // TeslaLogger quotes nothing, so a name may well start with a quotation mark.
  const [cells = line.split(delimiter)] = parse(line, options);
  return cells.map((cell) => cell.trim().replace(/^"(.*)"$/, '$1'));
}

function fenceOf([name, ...cells]: string[]): SourceGeofence | string {
  // Nobody groups the thousands of a coordinate, so its mark is the decimal one.
  const [latitude, longitude] = cells.slice(0, 2).map((cell) => csvNumber(cell, cell.includes(',')));
  if (!name || latitude === undefined || longitude === undefined) return NO_PLACE;
  if (Math.abs(latitude) > 90 || Math.abs(longitude) > 180) return 'Its coordinates are out of range.';
  const [written = '', , radius = '', flags = ''] = cells;
  // Decimal commas between commas make whole numbers of both.
  if (Number.isInteger(latitude) && /^-?\d+$/.test(flags)) return 'Its coordinates need decimal points.';
  const radius_m = /^(\+[a-z]|$)/i.test(radius) ? DEFAULT_RADIUS_M : csvNumber(radius, written.includes(','));
  if (radius_m === undefined || radius_m <= 0) return 'Its radius is not a number above 0.';
  return {
    name,
    latitude,
    longitude,
    radius_m,
    price_per_kwh: null,
    price_per_minute: null,
    session_fee: null,
  };
}

/** The geofence on a line, or why there is none. */
function readLine(line: string): SourceGeofence | string {
  if (line.length > LONGEST_LINE) return NO_PLACE;
  const readings = DELIMITERS.filter((delimiter) => line.includes(delimiter)).map((delimiter) =>
    fenceOf(cellsOf(line, delimiter)),
  );
  return (
    readings.find((one) => typeof one === 'object') ?? readings.find((one) => one !== NO_PLACE) ?? NO_PLACE
  );
}

/** With no header to go by, at least half of the first lines must be named places, and no name a time or a number. */
export function isGeofenceFile(text: string): boolean {
  const lines = text.split(/[\r\n]+/, 200).filter((line) => !saysNothing(line.replace(/^\uFEFF/, '')));
  const places = lines
    .map(readLine)
    .filter((fence) => typeof fence === 'object')
    .filter(({ name }) => !/^([\d\s:./TZ+-]+$|[[{])/.test(name));
  // Prices and weights have fewer decimals than coordinates, and no flags.
  const isTelling =
    places.some(({ latitude, longitude }) => /\.\d{3}/.test(`${latitude} ${longitude}`)) ||
    lines.some((line) => /\+(home|work|charger)\b/.test(line));
  return isTelling && places.length >= lines.length / 2;
}

export async function* readGeofences(path: string): SourceReader {
  const batch = emptyBatch();
  const geofences: SourceGeofence[] = [];
  for await (const lines of new TextFile(path, SPREADSHEET).lines()) {
    for (const line of lines) {
      if (line.fault === undefined && saysNothing(line.text)) continue;
      const fence = line.fault === undefined ? readLine(line.text) : line.fault;
      if (typeof fence === 'string') batch.refusals.push({ where: `line ${line.number}`, reason: fence });
      else geofences.push(fence);
    }
    if (geofences.length + batch.refusals.length > MOST_LINES) {
      throw unreadable(path, `it has over ${MOST_LINES} geofences`);
    }
  }
  yield { ...batch, rowsTaken: geofences.length, progress: 1 };
  return { vehicles: [], geofences };
}
