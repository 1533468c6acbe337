import { MINUTE } from '../../../src/domain/time.js';
import {
  changesOf,
  KM_PER_MILE,
  type Poll,
  poll,
  type Recording,
  rounded,
  type Session,
  sessions,
  wallClock,
} from './recording.js';
import { zip } from './zip.js';

export const TESSIE_SECONDS = { driving: 30, otherwise: 60 };
/** What the list of charges bills for a kWh added. */
export const TESSIE_PRICES = { ac: 0.2, dc: 0.45 };

export interface TessieOptions {
  /** Kilometres in place of miles. */
  metric?: boolean;
  /** Fills the columns that some exports leave empty, such as the pack's current. */
  full?: boolean;
}

export interface TessieExport {
  /** The nine files of the full export, by name. */
  files: Record<string, string>;
  /** Those files, in an archive that Tessie would call `zipName`. */
  zip: Buffer;
  zipName: string;
  /** Every third drive is tagged Business. The first drive starts at the saved location Home. */
  lists: { 'drives.csv': string; 'charges.csv': string };
}

type Cell = string | number | boolean | null;
type Columns<Row> = Record<string, (row: Row, index: number) => Cell>;

const utc = wallClock('UTC');
const TYRES = { fl: 'Front Left', fr: 'Front Right', rl: 'Rear Left', rr: 'Rear Right' };

/** Single precision, with its noise. */
const single = (value: number): number => Number(Math.fround(value).toPrecision(8));

function csv<Row>(rows: Row[], columns: Columns<Row>): string {
  const quoted = (cell: Cell): string =>
    cell === null ? '' : `"${typeof cell === 'boolean' ? +cell : cell}"`;
  const lines = rows.map((row, index) => Object.values(columns).map((cell) => quoted(cell(row, index))));
  return `${[Object.keys(columns), ...lines].join('\n')}\n`;
}

function unitsOf({ metric }: TessieOptions) {
  return metric ? { far: 'km', fast: 'km/h', perMile: KM_PER_MILE } : { far: 'mi', fast: 'mph', perMile: 1 };
}

function stateFiles(polls: Poll[], options: TessieOptions): Record<string, string> {
  const { far, fast, perMile } = unitsOf(options);
  const length = (miles: number): number => single(miles * perMile);
  const ifFull = (value: Cell): Cell => (options.full ? value : null);
  const timed = (rows: Poll[], columns: Columns<Poll>): string =>
    csv(rows, { 'Timestamp (UTC)': ({ ts }) => utc(ts).slice(0, 19), ...columns });
  const tyres = Object.entries(TYRES).map(([corner, name], index) => [
    `tpms_pressure_${corner}.csv`,
    timed(
      changesOf(polls, (one) => one.tyres[index]),
      { [`${name} Tire Pressure (Bar)`]: (one) => single(one.tyres[index] ?? 0) },
    ),
  ]);
  return {
    'driving_states.csv': timed(
      changesOf(polls, (one) => (one.driving ? one.ts : one.odometer)),
      {
        Latitude: (one) => single(one.latitude),
        Longitude: (one) => single(one.longitude),
        'Shift State': (one) => (one.driving ? 'D' : 'P'),
        [`Odometer (${far})`]: (one) => length(one.odometer),
        [`Speed (${fast})`]: (one) => (one.speed === null ? null : length(one.speed)),
      },
    ),
    'charging_states.csv': timed(polls, {
      'Charging State': (one) => one.chargingState,
      'Usable Battery Level (%)': (one) => one.level,
      [`Battery Range (${far})`]: (one) => length(one.range),
      [`Ideal Battery Range (${far})`]: (one) => ifFull(length(one.idealRange)),
      [`Charge Rate (${fast})`]: () => null,
      'Charger Current (A)': (one) => one.amps,
      'Charger Phases': (one) => ifFull(one.phases),
      'Charger Power (kW)': (one) => one.chargerPower,
      'Charger Voltage (V)': (one) => one.volts,
    }),
    'battery_states.csv': timed(polls, {
      'Lifetime Energy Used (kWh)': (one) => single(one.lifetimeEnergy),
      'Energy Remaining (kWh)': (one) => single(one.energyRemaining),
      'Pack Current (A)': (one) => ifFull(single(one.packAmps)),
      'Pack Voltage (V)': (one) => ifFull(single(one.packVolts)),
      'Min Battery Module Temp (°C)': () => null,
      'Max Battery Module Temp (°C)': () => null,
    }),
    'climate_states.csv': timed(polls, {
      'Climate Enabled': (one) => one.climate,
      'Inside Temp (°C)': (one) => single(one.inside),
      'Outside Temp (°C)': (one) => single(one.outside),
    }),
    'vehicle_states.csv': timed(polls, { Locked: (one) => one.locked, 'Sentry Mode': (one) => one.sentry }),
    ...Object.fromEntries(tyres),
  };
}

/** Times are local and have no seconds. The header names the zone as it was on the day of the export. */
function lists({ timezone, to }: Recording, polls: Poll[], options: TessieOptions): TessieExport['lists'] {
  const { far, perMile } = unitsOf(options);
  const length = (miles: number): number => rounded(miles * perMile, 2);
  const local = wallClock(timezone);
  const zone = new Date(to / 1000).toLocaleString('en-US', { timeZone: timezone, timeZoneName: 'short' });
  const period: Columns<Session> = {
    [`Started At (${zone.split(' ').at(-1)})`]: ({ first }) => local(first.ts).slice(0, 16),
    [`Ended At (${zone.split(' ').at(-1)})`]: ({ last }) => local(last.ts).slice(0, 16),
    'Duration (Minutes)': ({ first, last }) => Math.round((last.ts - first.ts) / MINUTE),
  };
  const isHome = (one: Poll): boolean => Math.abs(one.latitude - (polls[0]?.latitude ?? 0)) < 0.003;
  const place = (prefix: string, end: 'first' | 'last'): Columns<Session> => ({
    [`${prefix}Location`]: (row) => `${Math.round(row[end].latitude * 1000) % 1000} Main Street, California`,
    [`${prefix}Saved Location`]: (row) => (isHome(row[end]) ? 'Home' : null),
    [`${prefix}Latitude`]: (row) => row[end].latitude,
    [`${prefix}Longitude`]: (row) => row[end].longitude,
    [`${prefix}Odometer (${far})`]: (row) => length(row[end].odometer),
    [`${prefix}Battery (%)`]: (row) => row[end].level,
  });
  const { 'Battery (%)': _, ...site } = place('', 'first');
  return {
    'drives.csv': csv(sessions(polls, 'driving'), {
      ...period,
      ...place('Starting ', 'first'),
      ...place('Ending ', 'last'),
      [`Distance (${far})`]: ({ first, last }) => length(last.odometer - first.odometer),
      Tag: (_, index) => (index % 3 === 0 ? 'Business' : null),
    }),
    'charges.csv': csv(sessions(polls, 'charging'), {
      ...period,
      ...site,
      Supercharger: ({ first }) => first.fast,
      'Energy Added (kWh)': ({ last }) => last.added,
      'Starting Battery (%)': ({ first }) => first.level,
      'Ending Battery (%)': ({ last }) => last.level,
      Cost: ({ first, last }) => rounded(last.added * TESSIE_PRICES[first.fast ? 'dc' : 'ac'], 2),
    }),
  };
}

/** Tessie's exports. They have no row of a sleeping car, and the driving file none of a parked one but the first. */
export function writeTessie(recording: Recording, options: TessieOptions = {}): TessieExport {
  const polls = poll(recording, (one) => TESSIE_SECONDS[one.driving ? 'driving' : 'otherwise']).filter(
    ({ state }) => state === 'online',
  );
  const files = stateFiles(polls, options);
  return { files, zip: zip(files), zipName: `${recording.vin}.zip`, lists: lists(recording, polls, options) };
}
