import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { SIGNALS, type Signal } from '../../../../src/domain/signals/index.js';
import { toMicros } from '../../../../src/domain/time.js';
import { advance, initialState, project } from '../../../../src/domain/timeline/index.js';
import { openFile } from '../../../../src/features/transfer/imports/formats.js';
import type { RefusedRow } from '../../../../src/features/transfer/imports/schema.js';
import {
  readTuples,
  writeTuple,
} from '../../../../src/features/transfer/imports/sources/teslalogger/sql-text.js';
import { survey } from '../../../../src/features/transfer/imports/sources/teslalogger/survey.js';
import { WallClock } from '../../../../src/features/transfer/imports/sources/teslalogger/wall-clock.js';
import type { ImportNeeds } from '../../../../src/features/transfer/index.js';
import { DEFAULT_THRESHOLDS } from '../../../domain/timeline/thresholds.js';
import { carRow, HOME, LoggedCar, MARKER, sampleTables, VINS } from '../../../support/teslalogger/history.js';
import { dumpOf, type Tables } from '../../../support/teslalogger/tables.js';

const now = toMicros('2025-06-01T00:00:00Z');
const timezone = 'Europe/Berlin';
const folder = await mkdtemp(join(tmpdir(), 'voltrail-teslalogger-'));
const path = join(folder, 'input');
afterAll(() => rm(folder, { recursive: true }));

const BACKUP = await readFile(new URL('../../../fixtures/formats/teslalogger.gz', import.meta.url));
const DUMP = dumpOf(sampleTables());

async function open(content: string | Buffer) {
  await writeFile(path, content);
  return openFile({} as ImportNeeds, path, 'input');
}

async function read(content: string | Buffer, vin?: string) {
  const reader = (await open(content)).read({ now, timezone, vin });
  const signals: Signal[] = [];
  const refusals: RefusedRow[] = [];
  for (let rows = 0; ; ) {
    const { done, value } = await reader.next();
    if (done) {
      signals.sort((a, b) => a.ts - b.ts || a.field.localeCompare(b.field));
      return { signals, refusals, rows, ...value };
    }
    signals.push(...value.signals);
    refusals.push(...value.refusals);
    rows += value.rowsTaken;
  }
}

function logged(log: (car: LoggedCar, tables: Tables) => unknown, start = '2025-01-01T10:00:00Z'): Tables {
  const tables = { cars: [carRow(1, VINS[0])] };
  log(new LoggedCar(tables, 1, start), tables);
  return tables;
}

async function timelineOf(dump: string | Buffer, vin: string = VINS[0]) {
  const signals = (await read(dump, vin)).signals.filter((signal) => signal.vin === vin);
  const { state, settled } = advance(initialState(), signals, DEFAULT_THRESHOLDS);
  const records = [
    ...settled.map(({ record }) => record),
    ...project(state, now, DEFAULT_THRESHOLDS).records,
  ];
  return records.filter(({ kind }) => kind !== 'state');
}

const at = (time: string) => expect.toSatisfy((value) => Math.abs(value - toMicros(time)) <= 1000);

test('reads the values of tuples, and gives back any that it wrote', () => {
  expect(readTuples(String.raw`(1,-2.5e-3,NULL,'NULL','a\'b''c\\\n\Z',_binary '\0'),('),(');`)).toEqual({
    rows: [['1', '-2.5e-3', null, 'NULL', "a'b'c\\\n\x1a", '\0'], ['),(']],
    broken: false,
  });
  for (const line of ["(1),(2,'open", '(1),(2,', "(1),('a'b)", '(1) DROP TABLE pos;', '(1),(sleep(9))'])
    expect(readTuples(line)).toEqual({ rows: [['1']], broken: true });
  const cell = fc.option(fc.string({ unit: fc.constantFrom(..."'\\\n\r\0(),;1.-N é") }));
  fc.assert(
    fc.property(fc.array(cell, { minLength: 1 }), (cells) => {
      expect(readTuples(writeTuple(cells))).toEqual({ rows: [cells], broken: false });
    }),
    { seed: 1 },
  );
});

describe('a backup that mysqldump made', async () => {
  test('gives known fields in SI, and no power', async () => {
    const { signals, refusals } = await read(BACKUP);
    const first = signals.filter(({ ts }) => ts === toMicros('2024-10-26T16:00:00Z'));
    expect(refusals).toEqual([]);
    expect(
      signals.filter(({ field, value }) => !SIGNALS.has(field) || (field === 'Power' && value !== null)),
    ).toEqual([]);
    expect(Object.fromEntries(first.map(({ field, value }) => [field, value]))).toEqual({
      BatteryLevel: 60,
      DetailedChargeState: 'Disconnected',
      Gear: 'D',
      IdealBatteryRange: 300_000,
      Location: { latitude: 52, longitude: 13.4 },
      Odometer: 20_000_000,
      OutsideTemp: -1.5,
      RatedRange: 300_000,
      SentryMode: 'Off',
      TpmsPressureFl: 280_000,
      TpmsPressureFr: 290_000,
      TpmsPressureRl: 300_000,
      TpmsPressureRr: 310_000,
      VehicleSpeed: 0,
      Version: '2024.38.2 0123abcd',
    });
    // Its trigger and its procedure would add `offline`.
    const states = signals.filter(({ field }) => field === 'Connectivity');
    expect(states.map(({ value }) => value)).toEqual(['asleep', 'online']);
  });

  test("gives each Tesla's totals, costs and addresses, and says what it left out", async () => {
    const { vehicles, costs, addresses, warnings } = await read(BACKUP);
    expect(vehicles).toEqual([
      {
        vin: VINS[0],
        name: "Blå 'bil' 🚗",
        drives: 2,
        distance_m: 32_000,
        charges: 1,
        energy_added_wh: 9000,
      },
      { vin: VINS[1], name: 'Second', drives: 1, distance_m: 5000, charges: 0, energy_added_wh: 0 },
    ]);
    expect(costs).toMatchObject([
      { amount: 0.9, currency: 'CHF', startedAt: at('2024-10-26T16:15:00Z') },
      { amount: 1.8, currency: 'CHF', startedAt: at('2024-10-26T17:35:00Z') },
    ]);
    expect(addresses).toContainEqual({ latitude: 52.108, longitude: 13.4, label: HOME });
    expect(warnings).toEqual([
      "Left out 4 rows of TeslaLogger's car 3, which is a Komoot account.",
      "Left out 4 rows of TeslaLogger's car 4, which is a Lucid.",
      expect.stringContaining('never closed 1 of its drives'),
      expect.stringContaining('In 1 of its charges TeslaLogger merged several'),
    ]);
  });

  test('gives its drives and charges, also through the repeated hour', async () => {
    expect(await timelineOf(BACKUP)).toMatchObject([
      { kind: 'drive', distance_m: 12_000, duration_s: 720 },
      { kind: 'charge', energy_added_wh: 3000, charger_type: 'ac' },
      { kind: 'charge', energy_added_wh: 6000 },
      { kind: 'drive', distance_m: 20_000, duration_s: 1200 },
    ]);
  });

  const expected = await read(BACKUP);
  const raw = gunzipSync(BACKUP).toString('latin1');
  const bytes = (text: string) => Buffer.from(text, 'latin1');
  test.each<[string, string | Buffer]>([
    ["the tests' own writer", DUMP],
    ['the unpacked file', bytes(raw)],
    ['all tuples on one line', bytes(raw.replaceAll('VALUES\n(', 'VALUES (').replaceAll('),\n(', '),('))],
    [
      'a statement for each row',
      DUMP.replace(
        /(INSERT INTO `\w+` VALUES)\n(.*?);\n(?=CREATE|--)/gs,
        (_, insert, rows) => `${insert} ${rows.replaceAll(',\n', `;\n${insert} `)};\n`,
      ),
    ],
    ['no comments', bytes(raw.replace(/^--.*\n/gm, ''))],
    ['CRLF', bytes(raw.replaceAll('\n', '\r\n'))],
    ["PowerShell's UTF-16", Buffer.from(`\uFEFF${DUMP}`, 'utf16le')],
    ['a byte that is no UTF-8 in a row', bytes(raw.replace("'\x01'", "'\xff'"))],
  ])('reads the same from %s', async (_, content) => {
    expect(await read(content)).toEqual(expected);
  });
});

test.each<[string, string | Buffer, RegExp]>([
  ['cut inside a row', DUMP.slice(0, DUMP.indexOf('Marktplatz')), /cut off: mysqldump's closing line/],
  ['cut between tables', DUMP.slice(0, DUMP.indexOf('CREATE TABLE `state`')), /cut off/],
  ['cut while gzipped', BACKUP.subarray(0, -200), /gzip data is damaged/],
  ['of another program', dumpOf({}, ['drivestate', 'chargingstate']), /does not hold TeslaLogger's tables/],
  ['without a table', dumpOf(sampleTables(), ['pos']), /table pos is missing/],
  ['without a column', dumpOf(sampleTables(), ['lat']), /pos has no column lat/],
  ['of rows alone', DUMP.replace(/^CREATE.*?;\n/gms, ''), /columns of its table tpms are not named/],
  ['twice over', DUMP + DUMP, /holds the table tpms twice/],
  ['without a VIN', dumpOf(sampleTables(), ['vin']), /--vin/],
  [
    'of junk',
    DUMP.replace('`pos` VALUES\n', `$&${'(1),'.repeat(100_001)}\n`),
    /over 100000 rows are malformed/,
  ],
])('refuses a backup %s before its first batch', async (_, content, message) => {
  await expect((await open(content)).read({ now, timezone }).next()).rejects.toThrow(message);
});

test('asks for the zone, and limits what it holds in memory', async () => {
  await expect((await open(DUMP)).read({ now }).next()).rejects.toThrow(/carry no zone.*--timezone/);
  await expect(survey(path, new WallClock(timezone), 1000)).rejects.toThrow(/too large to hold in memory/);
});

test('refuses a bad row whole, with its reason', async () => {
  const tables = logged((car) => {
    const faults = [{ odometer: 'far' }, { lat: 91 }, { Datum: '0000-00-00 00:00:00' }];
    const times = ['2025-03-30 02:30:00', '2025-06-01 04:00:00', '2001-01-01 00:00:00'];
    for (const fault of [...faults, ...times.map((Datum) => ({ Datum }))]) car.position(fault);
    car.add('state', { StartDate: car.date, state: 'dreaming' });
    car.add('TPMS', { Datum: car.date, TireId: 5, Pressure: 3 });
  });
  const { signals, refusals } = await read(dumpOf(tables).replace('`pos` VALUES\n', "$&(7,8),(9,'\n"));
  expect(refusals.map(({ where, reason }) => `${where.replace(/line \d+/, 'line')}: ${reason}`)).toEqual([
    'state, id 1: Its state, "dreaming", is not online, offline or asleep.',
    'tpms: Its tireid, "5", is not 1 to 4.',
    'pos, line: A row has 2 values for 17 columns.',
    'pos, line: A row is malformed, so the rest of its line is unread.',
    'pos, id 1: Its odometer, "far", is not a number.',
    'pos, id 2: Its lat, "91", is out of range.',
    'pos, id 3: Its datum, "0000-00-00 00:00:00", is not a date and time.',
    'pos, id 4: The clocks of Europe/Berlin skipped its datum. Check the zone.',
    'pos, id 5: Its datum, "2025-06-01 04:00:00", is in the future.',
    'pos, id 6: Its datum, "2001-01-01 00:00:00", is before 2008.',
  ]);
  expect(signals).toEqual([]);
});

test('takes no 0 for an odometer, a level, a range or a place', async () => {
  const zeros = {
    odometer: 0,
    battery_level: -1,
    battery_range_km: 0,
    ideal_battery_range_km: -1,
    lat: 0,
    lng: 0,
  };
  const { signals } = await read(dumpOf(logged((car) => car.position(zeros))));
  expect(signals.map(({ field }) => field)).toEqual(['OutsideTemp', 'SentryMode', 'VehicleSpeed']);
});

describe('whose rows', () => {
  const distances = async (tables: Tables, vin?: string, without?: string[]) => {
    const { vehicles, warnings } = await read(dumpOf(tables, without), vin);
    return [...vehicles.map((car) => `${car.vin} ${car.distance_m}`), ...(warnings ?? [])];
  };
  const unnamed = (...cars: ReturnType<typeof carRow>[]) => {
    const tables = { cars };
    new LoggedCar(tables, null, '2025-01-01T10:00:00Z').drive(3);
    return tables;
  };

  test("those that name no car are the only Tesla's, or the one's that the user names", async () => {
    const two = unnamed(carRow(1, VINS[0]), carRow(2, VINS[1]));
    expect(await distances(unnamed(carRow(7, VINS[0])))).toEqual([`${VINS[0]} 3000`]);
    expect(await distances(two, VINS[1])).toEqual([`${VINS[0]} 0`, `${VINS[1]} 3000`]);
    expect(await distances(two)).toContainEqual(expect.stringMatching(/5 rows that name no car.*--vin/));
  });

  test('a car without a VIN takes the given one, and a second does not', async () => {
    const tables = logged((car, all) => {
      all.cars = [carRow(1, ''), carRow(2, null)];
      car.drive(3);
      for (const id of [2, 9]) new LoggedCar(all, id, '2025-01-01T10:00:00Z').drive(1);
    });
    expect(await distances(tables, VINS[1])).toEqual([
      `${VINS[1]} 3000`,
      expect.stringContaining("3 rows of TeslaLogger's car 2, which is without a VIN"),
      'Left out 3 rows of cars that TeslaLogger no longer lists.',
    ]);
  });

  test("another car's readings among a drive's ids are not the drive's", async () => {
    const tables = logged((car, all) => {
      all.cars?.push(carRow(2, VINS[1]));
      const drive = car.add('drivestate', { StartDate: car.date, StartPos: car.position() });
      new LoggedCar(all, 2, '2025-01-01T10:01:00Z').position({ odometer: 90_000 });
      Object.assign(drive, { EndPos: car.wait(5).position({ odometer: 20_004 }), EndDate: car.date });
    });
    expect(await distances(tables)).toEqual([`${VINS[0]} 4000`, `${VINS[1]} 0`]);
  });

  test('an old install has no table of cars and lacks later columns', async () => {
    const later = ['cars', 'TPMS', 'car_version', 'CarID', 'battery_range_km', 'cost_total', 'combined_into'];
    const old = dumpOf(
      logged((car) => car.drive(8).wait(5).charge([3])),
      [...later, 'fast_charger_present'],
    );
    expect(await timelineOf(old)).toMatchObject([{ distance_m: 8000 }, { energy_added_wh: 3000 }]);
  });
});

test.each([
  ['before the clocks go back', '2024-10-27T00:10:00Z', 10, '2024-10-26T23:30:00Z', '2024-10-27T09:00:00Z'],
  ['after they have', '2024-10-27T01:10:00Z', 10, '2024-10-26T15:00:00Z', '2024-10-27T02:10:00Z'],
  [
    'that ends after the repeated hour',
    '2024-10-27T01:50:00Z',
    20,
    '2024-10-26T23:50:00Z',
    '2024-10-27T09:00:00Z',
  ],
  ['through all of it', '2024-10-26T23:50:00Z', 140, '2024-10-26T15:00:00Z', '2024-10-27T09:00:00Z'],
])('places a drive %s', async (_, start, km, before, after) => {
  const tables = logged((car, all) => {
    car.position();
    new LoggedCar(all, 1, start).drive(km);
    new LoggedCar(all, 1, after).position({ odometer: null });
  }, before);
  const { signals } = await read(dumpOf(tables));
  expect(signals.filter(({ field }) => field === 'Gear').map(({ ts }) => ts)).toEqual([
    toMicros(start),
    toMicros(start) + km * 60e6,
  ]);
});

test("places a drive in the repeated hour by another car's rows, if those step back", async () => {
  const tables = logged((car, all) => {
    all.cars?.push(carRow(2, VINS[1]));
    new LoggedCar(all, 2, '2024-10-27T00:10:00Z').drive(5);
    car.drive(30);
    new LoggedCar(all, 2, '2024-10-27T01:20:00Z').drive(20);
  }, '2024-10-27T00:45:00Z');
  const { signals } = await read(dumpOf(tables));
  expect(signals.filter(({ vin, field }) => vin === VINS[1] && field === 'Gear').map(({ ts }) => ts)).toEqual(
    ['00:10', '00:15', '01:20', '01:40'].map((time) => toMicros(`2024-10-27T${time}:00Z`)),
  );
});

test('ends a drive that was never closed where the car last moved, unless the backup ends there', async () => {
  const tables = logged((car) => {
    car.drive(5, { closed: false }).wait(300).position();
    car.wait(60).drive(3).wait(10).charge([1.5], {}, { closed: false });
  });
  const { signals } = await read(dumpOf(tables));
  expect(signals.find(({ value }) => value === 'P')?.ts).toBe(toMicros('2025-01-01T10:04:00Z'));
  expect(signals.findLast(({ field }) => field === 'DetailedChargeState')?.value).toBe('Charging');
});

test('starts no drive at a position that is left from hours before', async () => {
  const tables = logged((car, all) => {
    const StartPos = car.position();
    car.wait(240).drive(5);
    Object.assign(all.drivestate?.[0] ?? {}, { StartPos });
  });
  expect(await timelineOf(dumpOf(tables))).toMatchObject([{ distance_m: 5000, duration_s: 300 }]);
});

describe('charges', () => {
  const costsOf = async (log: (car: LoggedCar) => unknown) =>
    (await read(dumpOf(logged(log)))).costs?.map(({ amount, currency }) => `${amount} ${currency}`);

  test('share a merged cost to the cent, and name a currency only if it is one', async () => {
    expect(
      await costsOf((car) => car.charge([1.5, 1.5, 1.5], { cost_total: 1, cost_currency: '€' })),
    ).toEqual(['0.33 EUR', '0.34 EUR', '0.33 EUR']);
    expect(await costsOf((car) => car.charge([3], { cost_total: 0, cost_currency: 'kr' }))).toEqual([
      '0 null',
    ]);
    expect(await costsOf((car) => car.charge([3], { cost_total: 5, combined_into: 2 }))).toEqual([]);
  });

  test('pause while the power is off, and run on through an outage of the logger', async () => {
    const readings = [
      [0, 0, 6],
      [10, 1, 6],
      [50, 5, 6],
      [60, 6, 0],
      [65, 6, 0],
      [70, 6, 0],
      [200, 6, 6],
      [210, 7, 0],
    ];
    const tables = logged((car, all) => {
      const ids = { StartChargingID: 1, EndChargingID: readings.length };
      const charge = car.add('chargingstate', { StartDate: car.date, ...ids });
      for (const [minute = 0, charge_energy_added = 0, charger_power = 0] of readings) {
        charge.EndDate = new LoggedCar(all, 1, '2025-01-01T10:00:00Z').wait(minute).date;
        car.add('charging', { Datum: charge.EndDate, charge_energy_added, charger_power });
      }
    });
    expect(await timelineOf(dumpOf(tables))).toMatchObject([
      { energy_added_wh: 6000, duration_s: expect.closeTo(3600, 0) },
      { energy_added_wh: 1000, duration_s: expect.closeTo(600, 0) },
    ]);
  });

  test('are DC by their flag or their power, and count without readings', async () => {
    const tables = logged((car) => {
      car.charge([3], { fast_charger_present: 1 }).wait(5).drive(2).wait(5);
      car.charge([3], { max_charger_power: 120 }).wait(5).drive(2).wait(5);
      car.add('chargingstate', {
        StartDate: car.date,
        EndDate: car.wait(120).date,
        charge_energy_added: 14.5,
      });
    });
    expect((await timelineOf(dumpOf(tables))).filter(({ kind }) => kind === 'charge')).toMatchObject([
      { charger_type: 'dc' },
      { charger_type: 'dc' },
      { energy_added_wh: 14_500 },
    ]);
  });
});

describe('tokens', () => {
  const secondCar = (tuple: string) => DUMP.replace(/^\(2,'SECRET.*$/m, tuple);
  const token = `'${MARKER}'`;
  test.each<[string, string | Buffer]>([
    ['a sound backup', BACKUP],
    ['a row that is too short', secondCar(`(2,${token}),`)],
    ['a row of nothing else', secondCar(`(${Array(10).fill(token)}),`)],
    ['a quote that never closes', secondCar(`(2,'${MARKER}),`)],
    ['a NUL in a row', secondCar(`(2,'\0${MARKER}'),`)],
    ['a row that is broken in two', secondCar(`(2,'a\n${MARKER}',\n(${token}),`)],
  ])('reach neither the result nor the safe copy, which reads the same: %s', async (_, content) => {
    const result = await read(content);
    const copy = await buffer((await open(content)).safeCopy?.() ?? expect.fail('It has no safe copy'));
    expect(result.refusals.length > 0).toBe(content !== BACKUP);
    expect(JSON.stringify(result) + gunzipSync(copy)).not.toContain(MARKER);
    expect(await read(copy)).toEqual(result);
    expect((await open(copy)).safeCopy?.()).toBeNull();
  });
});

describe('the geofence file', () => {
  const FILE =
    'Zuhause Süd, 52.520008, 13.404954, 30, +home\n# Work\nOffice,48.137,-11.575\nCharger, 50.1109, 8.6821, , +charger +ccp\n';
  const spreadsheet = FILE.replaceAll(/, ?/g, ';').replaceAll('.', ',').replaceAll('\n', ';\r\n');

  test.each<[string, string | Buffer]>([
    ['as TeslaLogger writes it', FILE],
    ['gzipped, with a byte order mark', gzipSync(`\uFEFF${FILE}`)],
    ['with semicolons and decimal commas in Windows-1252', Buffer.from(`${spreadsheet};;;\r\n`, 'latin1')],
    ['with tabs in UTF-16', Buffer.from(`\uFEFF${FILE.replaceAll(/, ?/g, '\t')}`, 'utf16le')],
    ['with every cell quoted', FILE.replace(/[^,\n]+/g, (cell) => `"${cell.trim().replace('.', ',')}"`)],
  ])('is read %s', async (_, content) => {
    expect(await read(content)).toMatchObject({
      refusals: [],
      geofences: [
        { name: 'Zuhause Süd', latitude: 52.520008, longitude: 13.404954, radius_m: 30 },
        { name: 'Office', latitude: 48.137, longitude: -11.575, radius_m: 50 },
        { name: 'Charger', latitude: 50.1109, longitude: 8.6821, radius_m: 50 },
      ],
    });
  });

  test('is told by its flags when its coordinates are short', async () => {
    expect((await read('Cabin, 48.14, 11.58, 100, +home\n')).geofences).toMatchObject([{ radius_m: 100 }]);
  });

  test('has its bad lines refused, and a limit', async () => {
    const { refusals } = await read(
      `${FILE}${FILE}Pole, 91.5, 1.5\nGym, 52,52, 13,40\nShop, 52.5, 13.4, wide\nHome\n`,
    );
    expect(refusals).toEqual([
      { where: 'line 9', reason: 'Its coordinates are out of range.' },
      { where: 'line 10', reason: 'Its coordinates need decimal points.' },
      { where: 'line 11', reason: 'Its radius is not a number above 0.' },
      { where: 'line 12', reason: 'The line is not a name, a latitude and a longitude.' },
    ]);
    await expect(read(FILE.repeat(100) + 'x\n'.repeat(20_000))).rejects.toThrow(/over 20000 geofences/);
  });

  test.each(['Milk,1.29,2\nTea,3.5,1\n', '2025-01-01 10:00:00,52.520008,13.404954\n'])(
    'is not %j',
    async (text) => {
      expect((await open(text)).format).not.toBe('teslalogger');
    },
  );
});
