import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { SIGNALS, type Signal } from '../../../../src/domain/signals/index.js';
import { toMicros } from '../../../../src/domain/time.js';
import { advance, initialState, project } from '../../../../src/domain/timeline/index.js';
import type { RefusedRow } from '../../../../src/features/transfer/imports/schema.js';
import {
  readCopyHeader,
  readCopyRow,
} from '../../../../src/features/transfer/imports/sources/teslamate/copy-text.js';
import {
  readTeslaMateDatabase,
  teslaMateDump,
} from '../../../../src/features/transfer/imports/sources/teslamate/index.js';
import { DEFAULT_THRESHOLDS } from '../../../domain/timeline/thresholds.js';
import { LoggedCar, Tables, VINS } from '../../../support/teslamate/logger.js';

const now = toMicros('2025-06-01T00:00:00Z');
const folder = await mkdtemp(join(tmpdir(), 'voltrail-teslamate-'));
afterAll(() => rm(folder, { recursive: true }));

function dumpOf(log: (car: LoggedCar, tables: Tables) => unknown): string {
  const tables = new Tables();
  log(
    new LoggedCar(tables, { vin: VINS[0], name: 'Blå\tbil' }, Date.UTC(2025, 0, 1), 10_000).wait(1),
    tables,
  );
  return [...tables.dump()].join('');
}

async function read(content: string | Buffer, vin?: string) {
  const path = join(folder, 'teslamate.bck');
  await writeFile(path, content);
  const reader = teslaMateDump.read(path, { now, vin });
  const signals: Signal[] = [];
  const refusals: RefusedRow[] = [];
  for (;;) {
    const { done, value } = await reader.next();
    if (done) {
      signals.sort((a, b) => a.ts - b.ts || a.field.localeCompare(b.field));
      return { signals, refusals, ...value };
    }
    signals.push(...value.signals);
    refusals.push(...value.refusals);
  }
}

async function timelineOf(dump: string) {
  const { state, settled } = advance(initialState(), (await read(dump)).signals, DEFAULT_THRESHOLDS);
  return [...settled.map(({ record }) => record), ...project(state, now, DEFAULT_THRESHOLDS).records].filter(
    ({ kind }) => kind !== 'state',
  );
}

const DUMP = dumpOf((car) =>
  car.drive(8).wait(5).charge({ kw: 11, kwh: 3, counter: 0.4, cost: 1.2 }).wait(60, 'asleep'),
);

test('reads COPY text', () => {
  expect(readCopyRow(String.raw`a\tb\nc\\n	\N	\\N		\303\245\x41\q`)).toEqual([
    'a\tb\nc\\n',
    null,
    '\\N',
    '',
    'åAq',
  ]);
  expect(readCopyHeader('COPY "My ""x"".y".cars (id, "a, b") FROM stdin;')).toEqual({
    schema: 'My "x".y',
    table: 'cars',
    columns: ['id', 'a, b'],
  });
  expect(readCopyHeader("COPY cars FROM PROGRAM 'true';")).toBeNull();
});

test('gives known fields in SI, and the totals', async () => {
  const { signals, refusals, vehicles, costs } = await read(DUMP);
  const first = (name: string) => signals.find(({ field }) => field === name);
  expect(refusals).toEqual([]);
  expect(signals.filter(({ field }) => !SIGNALS.has(field))).toEqual([]);
  expect(first('Odometer')).toMatchObject({ value: 20_000_123.456, ts: toMicros('2025-01-01T00:00:00Z') });
  expect(['TpmsPressureRl', 'RatedRange', 'ACChargingPower'].map((name) => first(name)?.value)).toEqual([
    280_000, 350_000, 11_000,
  ]);
  expect(
    Math.max(...signals.flatMap(({ field, value }) => (field === 'VehicleSpeed' ? Number(value) : []))),
  ).toBe(25);
  expect(signals.filter(({ field, value }) => field === 'RatedRange' && value === null)).toEqual([]);
  expect(vehicles).toEqual([
    { vin: VINS[0], name: 'Blå\tbil', drives: 1, distance_m: 8000, charges: 1, energy_added_wh: 3000 },
  ]);
  expect(costs).toMatchObject([{ amount: 1.2, currency: null }]);
});

const BLOCK = /^(COPY .*\n)([\s\S]*?)^\\\.$/gm;
const reverseLines = (text: string) =>
  text
    .split(/(?<=\n)/)
    .reverse()
    .join('');

test.each<[string, string | Buffer]>([
  ['gzip', gzipSync(DUMP)],
  ['CRLF', DUMP.replaceAll('\n', '\r\n')],
  ["PowerShell's UTF-16", Buffer.from(`\uFEFF${DUMP}`, 'utf16le')],
  ['another schema', DUMP.replaceAll('public.', '"Tesla Mate".')],
  ['rows in reverse', DUMP.replace(BLOCK, (_, head, rows) => `${head}${reverseLines(rows)}\\.`)],
  [
    'tokens that are never split',
    DUMP.replace('COPY', 'COPY public.tokens (id) FROM stdin;\na\tb\n\\.\nCOPY'),
  ],
])('reads the same from %s', async (_, content) => {
  expect(await read(content)).toEqual(await read(DUMP));
});

test.each<[string | Buffer, RegExp]>([
  ['', /is empty/],
  [DUMP.slice(0, DUMP.indexOf('COPY public.cars') - 50), /cut off inside the table positions/],
  [DUMP.slice(0, DUMP.indexOf('COPY public.states')), /cut off: pg_dump's closing line/],
  [gzipSync(DUMP).subarray(0, -200), /gzip data is damaged/],
  ['PGDMP\x01\x0e\0\x04\n', /pg_restore -f/],
  ['-- PostgreSQL database dump\nINSERT INTO public.cars VALUES (1);', /without --inserts/],
  [DUMP.replaceAll('charging_processes', 'orders'), /does not hold TeslaMate's tables/],
  [DUMP.replace('(id, date, latitude', '(id, day, latitude'), /positions has no column date/],
  [DUMP + DUMP, /several databases/],
  [DUMP.replace(VINS[0], '\\N'), /--vin/],
])('refuses a bad dump before its first batch: %#', async (content, message) => {
  const path = join(folder, 'bad.bck');
  await writeFile(path, content);
  await expect(teslaMateDump.read(path, { now }).next()).rejects.toThrow(message);
});

test('gives the named VIN to a car that has none', async () => {
  expect((await read(DUMP.replace(VINS[0], '\\N'), VINS[1])).vehicles).toMatchObject([{ vin: VINS[1] }]);
});

test('refuses a bad row whole, with its reason', async () => {
  const good = { date: '2025-02-01 00:00:00', latitude: 1, longitude: 1, car_id: 1, battery_level: 50 };
  const { signals, refusals } = await read(
    dumpOf((_, tables) => {
      for (const fault of [
        { odometer: 'NaN' },
        { car_id: 9 },
        { date: '1970-01-01 00:00:00' },
        { latitude: 91 },
      ])
        tables.add('positions', { ...good, ...fault });
      tables.lines.get('positions')?.push('7\tshort\n');
    }),
  );
  expect(refusals).toEqual([
    { where: expect.stringMatching(/^positions, line \d+$/), reason: 'The row has 2 values for 30 columns.' },
    { where: 'positions, id 3', reason: 'Its odometer, "NaN", is not a number.' },
    {
      where: 'positions, id 4',
      reason: expect.stringContaining('car_id, "9", points to a row that is missing'),
    },
    { where: 'positions, id 5', reason: expect.stringContaining('before 2008') },
    { where: 'positions, id 6', reason: 'Its latitude, "91", is out of range.' },
  ]);
  expect(signals.filter(({ value }) => value === 50)).toEqual([]);
});

test('counts a charge from its first reading, and finds one that has only totals', async () => {
  const dump = dumpOf((car, tables) => {
    car.drive(8).wait(5).charge({ kw: 11, kwh: 3, counter: 0.08 }).wait(10);
    const dates = { start_date: '2025-01-02 10:00:00', end_date: '2025-01-02 12:00:00' };
    tables.add('charging_processes', { ...dates, car_id: 1, position_id: 1, charge_energy_added: 14.5 });
  });
  expect(await timelineOf(dump)).toMatchObject([
    { kind: 'drive', distance_m: 8000 },
    { energy_added_wh: 3000, energy_drawn_wh: 3330, charger_type: 'ac' },
    { energy_added_wh: 14_500, duration_s: 7200 },
  ]);
});

test('leaves a charge open that was under way when the backup was made', async () => {
  const { signals } = await read(dumpOf((car) => car.charge({ kw: 11, kwh: 1, closed: false })));
  expect(signals.findLast(({ field }) => field === 'DetailedChargeState')?.value).toBe('Charging');
});

test.each(['postgres://me:hunter2@[bad/db', 'me:hunter2'])(
  'does not repeat the bad address %s',
  async (url) => {
    await expect(readTeslaMateDatabase(url, { now }).next()).rejects.toThrow(
      /^(?!.*hunter2).*must look like/,
    );
  },
);
