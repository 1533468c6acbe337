import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Signal } from '../../../../../src/domain/signals/index.js';
import { DAY, SECOND } from '../../../../../src/domain/time.js';
import {
  advance,
  initialState,
  project,
  type TimelineRecord,
} from '../../../../../src/domain/timeline/index.js';
import { openFile } from '../../../../../src/features/transfer/imports/formats.js';
import type { SourceBatch, SourceOptions } from '../../../../../src/features/transfer/imports/source.js';
import type { ImportNeeds } from '../../../../../src/features/transfer/index.js';
import { DEFAULT_THRESHOLDS } from '../../../../domain/timeline/thresholds.js';
import { zip } from '../../../../support/loggers/zip.js';
import {
  batteryFile,
  chargingFile,
  drivingFile,
  type Fix,
  type Rows,
  START,
  save,
  table,
  VIN,
} from './files.js';

const NOW = START + 300 * DAY;
const OTHER = '7SAYGDEE0PF000456';

async function read(content: string | Buffer, options: Partial<SourceOptions> = {}, name = `${VIN}/any.csv`) {
  const source = await openFile({} as ImportNeeds, await save('stored', content), name);
  const reader = source.read({ now: NOW, ...options });
  const batches: SourceBatch[] = [];
  let step = await reader.next();
  for (; !step.done; step = await reader.next()) batches.push(step.value);
  const signals = batches.flatMap((batch) => batch.signals).sort((a, b) => a.ts - b.ts);
  return { ...step.value, signals, refusals: batches.flatMap((batch) => batch.refusals) };
}

async function historyOf(...files: string[]) {
  const signals: Signal[] = [];
  for (const file of files) signals.push(...(await read(file)).signals);
  // The log keeps one value of a field at a time.
  expect(new Set(signals.map(({ field, ts }) => `${field} ${ts}`)).size).toBe(signals.length);
  const { state, settled } = advance(
    initialState(),
    signals.sort((a, b) => a.ts - b.ts),
    DEFAULT_THRESHOLDS,
  );
  const records = [
    ...settled.map(({ record }) => record),
    ...project(state, NOW, DEFAULT_THRESHOLDS).records,
  ];
  const of = <Kind extends TimelineRecord['kind']>(kind: Kind) =>
    records.filter((record): record is Extract<TimelineRecord, { kind: Kind }> => record.kind === kind);
  return { drives: of('drive'), gaps: of('gap'), charges: of('charge'), states: of('state') };
}

const secondsOf = (ts: number | null) => Math.round(((ts ?? Number.NaN) - START) / SECOND);
const metresOf = (records: { distance_m: number | null }[]) =>
  records.map(({ distance_m }) => Math.round(distance_m ?? Number.NaN));
const every = (
  step: number,
  count: number,
  row: (index: number) => (string | number | null)[],
  from = 0,
): Rows => Array.from({ length: count }, (_, index) => [from + index * step, ...row(index)]);

describe('drives add up to the odometer', () => {
  const OUT: Fix[] = [
    [0, 'P', 0],
    [600, 'R', 0, 2],
    [630, 'D', 200, 40],
    [660, 'D', 600, 50],
  ];
  const PARKED: Fix[] = [...OUT, [690, 'P', 800]];
  const stale = Array.from({ length: 200 }, (_, index): Fix => [690 + 60 * index, 'D', 600, 50]);
  // biome-ignore format: a case reads best on one line
  const CASES: [string, Fix[], drives: number[], gaps?: number[]][] = [
    ['a plain drive', PARKED, [800]],
    ['an export that starts and ends in D', OUT.slice(2), [400]],
    ['a speed in P', [...OUT, [690, 'P', 800, 3], [720, 'P', 800, 2], [4000, 'P', 800, 1]], [800]],
    ['an odometer that catches up hours later', [...OUT, [690, 'P', 600, 0, 800], [9000, 'P', 800]], [800]],
    ['a row in P that is old as a whole', [...OUT, [690, 'P', 600], [9000, 'P', 800]], [800]],
    ['an odometer that catches up at the next drive', [...OUT, [690, 'P', 650, 0, 800], [9000, 'R', 800, 0], [9030, 'P', 900]], [800, 100]],
    ['a short move with no row in gear', [...PARKED, [5000, 'P', 800], [5030, 'P', 920]], [800, 120]],
    ['a short move within a hole', [[0, 'P', 0], [9000, 'P', 300]], [300]],
    ['a gear that stays P', [[0, 'P', 0], [30, 'P', 300, 40], [60, 'P', 700, 50], [90, 'P', 900, 0]], [900]],
    ['no gear at all', [[0, null, 0], [30, null, 300, 40], [60, null, 700, 50], [90, null, 900]], [900]],
    ['a first row that is well on its way', [...PARKED, [9000, 'D', 2000, 60], [9030, 'P', 2300]], [800, 1500]],
    ['a P that comes hours late', [...OUT, [9000, 'P', 1500]], [1500]],
    ['a P that never comes', [...OUT, [9000, 'R', 900, 0], [9030, 'D', 1000, 30], [9060, 'P', 1200]], [900, 300]],
    ['a D that is repeated for hours', [...OUT, ...stale, [20_000, 'P', 700]], [700]],
    ['forty minutes without reception', [...OUT, [3060, 'D', 60_000, 90], [3090, 'P', 60_400]], [60_400]],
    ['but days that are missing are a gap', [...PARKED, [400_000, 'P', 300_800]], [800], [300_000]],
  ];

  test.for(CASES)('%s', async ([, fixes, drives, gaps = []]) => {
    // The other files go on while the driving file is silent.
    const others = chargingFile(every(60, 340, (index) => ['Disconnected', 70, 200 - index / 50, 0, 2, 0]));
    for (const history of [
      await historyOf(drivingFile(fixes)),
      await historyOf(drivingFile(fixes), others),
    ]) {
      expect([metresOf(history.drives), metresOf(history.gaps), history.charges]).toEqual([drives, gaps, []]);
    }
  });

  test('a drive that goes silent in D ends there, and not when the car is next heard', async () => {
    const { drives } = await historyOf(drivingFile([...OUT, ...stale, [20_000, 'P', 700]]));
    expect(drives.map(({ started_at, ended_at }) => [started_at, ended_at].map(secondsOf))).toEqual([
      [600, 668],
    ]);
  });

  test('whatever the gears, speeds and holes are', async () => {
    const step = fc.record({
      seconds: fc.constantFrom(1, 10, 30, 30, 30, 30, 60, 90, 300, 700, 1000, 4000, 20_000),
      gear: fc.constantFrom('P', 'P', 'D', 'D', 'D', 'R', null),
      speed: fc.constantFrom(null, 0, 0, 3, 40, 90),
      metres: fc.constantFrom(0, 0, 0, 3, 8, 16, 40, 160, 600, 1800),
      odometerTrails: fc.constantFrom(false, false, false, true),
      placeTrails: fc.constantFrom(false, false, false, true),
    });
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 1, maxLength: 25, size: 'max' }),
      async (steps) => {
        const fixes: Fix[] = [[0, 'P', 0]];
        let [at, gone, odometer, north] = [0, 0, 0, 0];
        for (const { seconds, gear, speed, metres, odometerTrails, placeTrails } of steps) {
          [at, gone] = [at + seconds, gone + Math.min(metres, seconds * 30)];
          // It trails by one row at most.
          odometer = odometerTrails && metres < 900 ? gone - Math.min(metres, seconds * 30) : gone;
          if (!placeTrails || gone - north > 100) north = gone;
          fixes.push([at, gear, odometer, speed, north]);
        }
        fixes.push([at + 60, 'P', gone]);
        const { drives, gaps } = await historyOf(drivingFile(fixes));
        expect(gaps).toEqual([]);
        const total = drives.reduce((sum, { distance_m }) => sum + (distance_m ?? 0), 0);
        // A last move of under ten metres is no drive.
        expect(Math.abs(total - gone)).toBeLessThan(10.5);
      },
    );
    await fc.assert(property, { seed: 22, numRuns: 60 });
  });
});

describe('charges', () => {
  /** Twenty minutes at this power, in which the battery gains a tenth of a kWh for each 6 kW a minute. */
  function charge(kw: number, volts: (minute: number) => number | null, amps: number | null) {
    const gained = (minute: number) => (Math.min(minute, 20) * kw) / 60;
    const rows = every(60, 30, (minute) => {
      const state = minute === 0 ? 'Starting' : minute < 20 ? 'Charging' : 'Complete';
      // The power stays after the end.
      return [
        state,
        Math.round(20 + gained(minute) / 0.75),
        60 + gained(minute) * 4,
        minute ? kw : 0,
        volts(minute),
        amps,
      ];
    });
    return [chargingFile(rows), batteryFile(every(60, 30, (minute) => [15 + gained(minute)]))] as const;
  }

  test.for([
    ['a 19 kW wall charger', 19, () => 240, 80, 'ac'],
    ['AC whose first row has the volts of no cable', 7, (minute: number) => (minute < 2 ? 2 : 230), 32, 'ac'],
    ['a cold battery on DC', 12, () => 2, 0, 'dc'],
    ["DC that shows the pack's volts", 20, () => 380, 0, 'dc'],
    ['DC with no volts', 120, () => null, null, 'dc'],
  ] as const)('%s', async ([, kw, volts, amps, type]) => {
    const { charges } = await historyOf(drivingFile([[-900, 'P', 0]]), ...charge(kw, volts, amps));
    expect(charges).toMatchObject([{ charger_type: type, energy_source: 'energy_remaining', latitude: 40 }]);
    expect(charges[0]?.energy_added_wh).toBeCloseTo((kw * 1000) / 3, -1);
  });

  test('without the energy remaining, the power or else the level gives the energy', async () => {
    const empty = batteryFile(every(60, 30, () => [null]));
    const [powered] = (await historyOf(charge(120, () => 2, 0)[0], empty)).charges;
    expect(powered).toMatchObject({ energy_source: 'power', energy_added_wh: 38_000 });
    const levels = every(60, 21, (minute) => [
      minute < 20 ? 'Charging' : 'Complete',
      20 + minute,
      null,
      null,
      null,
      null,
    ]);
    const [gauged] = (await historyOf(chargingFile(levels), empty)).charges;
    expect(gauged).toMatchObject({ energy_source: 'level', energy_added_wh: 15_000 });
  });

  test('a repeated Charging makes no charge, and cuts no drive', async () => {
    const stale = every(60, 180, () => ['Charging', 80, 240, 11, 230, 16]);
    expect((await historyOf(chargingFile(stale))).charges).toEqual([]);
    const falling = every(30, 20, (index) => ['Charging', 80, 240 - index, 11, 230, 16]);
    const fixes = every(30, 20, (index) => [index < 19 ? 'D' : 'P', index * 400, 50], 1) as Fix[];
    expect(metresOf((await historyOf(chargingFile(falling), drivingFile(fixes))).drives)).toEqual([7600]);
  });

  test('a hole, or hours of equal rows, is no time awake', async () => {
    const awake = (from: number, range: number) =>
      every(60, 10, (index) => ['Disconnected', 70, range - index / 10, 0, 2, 0], from);
    const equal = every(60, 200, () => ['Disconnected', 70, 198.1, 0, 2, 0], 10_600);
    const { states } = await historyOf(
      chargingFile([...awake(0, 200), ...awake(10_000, 199), ...equal, ...awake(22_600, 197)]),
    );
    expect(states.map(({ state, started_at }) => `${state} ${secondsOf(started_at)}`)).toEqual([
      'parked 0',
      'asleep 660',
      'parked 10000',
      'asleep 10660',
      'parked 22600',
    ]);
  });
});

describe('a file', () => {
  const DRIVE = drivingFile([
    [0, 'P', 0],
    [30, 'D', 250, 36],
    [60, 'P', 500],
  ]);
  const valuesOf = async (file: string) =>
    Object.fromEntries((await read(file)).signals.map(({ field, value }) => [field, value]));

  test('has its units in its header', async () => {
    const columns =
      'Climate Enabled,Inside Temp (°F),Outside Temp (°C),Sentry Mode,Front Left Tire Pressure (PSI),Battery Range (mi),Pack Voltage (V)';
    expect(await valuesOf(table(columns, [[0, 1, 68, 61.379997, 0, 42, 100, null]]))).toEqual({
      HvacPower: 'On',
      InsideTemp: expect.closeTo(20),
      OutsideTemp: 61.38,
      SentryMode: 'Off',
      TpmsPressureFl: expect.closeTo(289_580, -1),
      RatedRange: expect.closeTo(160_934.4),
    });
    await expect(read(DRIVE.replace('(km),', '(leagues),'))).rejects.toThrow(
      'must end in its unit: (mi) or (km)',
    );
    await expect(read(DRIVE.replace('UTC', 'EDT'))).rejects.toThrow('Import the full export');
  });

  test('reads as a spreadsheet saves it', async () => {
    const [header = '', ...rows] = DRIVE.trim().replaceAll('"', '').split('\n');
    const german = [header, ...rows.reverse()]
      .join('\r\n')
      .replaceAll(',', ';')
      .replaceAll('.', ',')
      .replaceAll('2025-05-06', '06.05.2025');
    expect((await read(german)).signals).toEqual((await read(DRIVE)).signals);
    const american = DRIVE.replace(/2025-05-06 (\d\d:\d\d):\d\d/g, '5/6/2025 $1');
    await expect(read(american)).rejects.toThrow('--date-order');
    const { signals } = await read(american, { date_order: 'mdy' });
    expect([...new Set(signals.map(({ ts }) => secondsOf(ts)))]).toEqual([-5, 25, 55]);
  });

  test('has its bad rows refused by line, and its odometer in the reconciliation', async () => {
    const bad = [
      'soon,40,-75,D,1,1',
      '2025-05-06 17:05:00,40,-75,D,far,1',
      '2025-05-06 17:00:35,40,-75,D,1,1',
    ];
    const { refusals, vehicles } = await read(zip({ 'driving_states.csv': DRIVE + bad.join('\n') }));
    expect(refusals).toEqual([
      { where: 'driving_states.csv: line 5', reason: 'The time, "soon", is not a date with a time of day.' },
      { where: 'driving_states.csv: line 6', reason: 'The odometer, "far", cannot be read.' },
      { where: 'driving_states.csv: line 7', reason: 'The row has the time of line 3.' },
    ]);
    expect(vehicles).toMatchObject([{ vin: VIN, distance_m: 500, drives: null }]);
  });

  test.for([
    [`${VIN} (1).zip`, '', undefined, VIN],
    ['renamed', `${VIN}/`, undefined, VIN],
    [`${OTHER}/tessie.zip`, `export/${VIN.toLowerCase()}/`, undefined, VIN],
    [`${VIN}.zip`, '', OTHER, OTHER],
  ] as const)('in the zip %s, under "%s", with --vin %s, is of %s', async ([name, inner, vin, expected]) => {
    const archive = zip({
      [`${inner}a.csv`]: DRIVE,
      [`__MACOSX/${inner}._a.csv`]: '\0\x05',
      'notes.csv': 'a,b',
    });
    const { vehicles, warnings } = await read(archive, { vin }, name);
    expect(vehicles).toMatchObject([{ vin: expected, distance_m: 500 }]);
    expect(warnings).toEqual([
      "notes.csv is none of Tessie's tables, and was left out.",
      ...(vin ? [expect.stringContaining(`named after ${VIN}`)] : []),
    ]);
  });

  test('is refused with the cause', async () => {
    const archive = zip({ 'a.csv': DRIVE });
    await expect(read(archive, {}, 'export.zip')).rejects.toThrow('Name the car with --vin');
    await expect(read(archive.subarray(0, -10))).rejects.toThrow('is damaged');
    const altered = Buffer.from(archive);
    altered.writeUInt32LE(1, altered.lastIndexOf('PK\x01\x02') + 16);
    await expect(read(altered)).rejects.toThrow('the checksum is wrong');
    await expect(read(zip({ '[Content_Types].xml': '<Types/>', 'xl/workbook.xml': '<a/>' }))).rejects.toThrow(
      'save it as CSV',
    );
    await expect(read(zip({ 'a.csv': DRIVE + '\n'.repeat(5e6) }))).rejects.toThrow('200 times its size');
    const many = Object.fromEntries(Array.from({ length: 1001 }, (_, index) => [`${index}.csv`, '']));
    await expect(read(zip(many))).rejects.toThrow('over 1000 files');
  });
});
