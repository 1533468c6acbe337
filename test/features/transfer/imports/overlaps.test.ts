import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { importTask } from '../../../../src/cli/tasks/import.js';
import { MINUTE, toMicros } from '../../../../src/domain/time.js';
import { type RunOptions, runImport } from '../../../../src/features/transfer/imports/run.js';
import { undoImport } from '../../../../src/features/transfer/imports/undo.js';
import { VIN as SAMPLE_VIN, TESLAMATE } from '../../../fuzz/samples.js';
import { startApp, type TestApp } from '../../../support/app.js';

const START = toMicros('2025-03-01T10:00:00Z');
let app: TestApp;
let made = 0;
const newVin = () => `5YJ3E1EA7KF${String(++made).padStart(6, '0')}`;

beforeAll(async () => {
  app = await startApp({ env: { RATE_LIMIT_PER_MIN: '0' } });
});
afterAll(() => app?.stop());

const rows = (sql: string, ...params: unknown[]) => app.services.db.query(sql, params);
const undo = (id: number) => undoImport(app.services, id);
const idOf = (vin: string) => app.services.registry.idOf(vin);

async function save(content: string | Buffer): Promise<string> {
  const path = join(app.services.config.DATA_DIR, `file-${++made}`);
  await writeFile(path, content);
  return path;
}

const bring = async (content: string, options?: RunOptions) =>
  runImport(app.services, await save(content), options);

const temperatures = (vin: string, value: number, minutes: number[], start = START) =>
  minutes.map((minute) => ({
    vin,
    field: 'InsideTemp',
    value,
    ts: new Date((start + minute * MINUTE) / 1000).toISOString(),
  }));
const jsonLines = (signals: object[]) => signals.map((signal) => JSON.stringify(signal)).join('\n');

async function stored(vin: string, field = 'InsideTemp', start = START): Promise<string[]> {
  const id = await idOf(vin);
  if (id === undefined) return [];
  const found = await app.services.signalLog.read(id, [field], { limitPerField: 1000 });
  return (found.get(field) ?? []).map(({ ts, value }) => `${(ts - start) / MINUTE}:${value}`);
}

/** A drive on each of these days of March. */
function teslaFi(vin: string, days: number[]): string {
  const drive = (day: number) =>
    ['P', 'D', 'D', 'P', 'P'].map(
      (gear, step) =>
        `${day * 10 + step},2025-03-${day} 10:0${step}:00,${vin},online,${gear},${gear === 'D' ? 30 : 0},${1000 + (day - 10) * 3 + Math.min(step, 3)},${90 - day}`,
    );
  return ['data_id,Date,vin,state,shift_state,speed,odometer,battery_level', ...days.flatMap(drive)].join(
    '\n',
  );
}

const drives = async (vin: string) =>
  rows('select id, started_at from drives where vehicle_id = $1 order by started_at', await idOf(vin));

describe('undoing one of several imports', () => {
  const MINUTES = [
    [0, 1, 2, 4],
    [1, 2, 3, 5],
    [2, 3, 4, 6],
  ];
  const ORDERS = ['012', '021', '102', '120', '201', '210'];

  test.for([...ORDERS.map((order) => [order, 'old'] as const), ['012', 'recent'] as const])(
    'leaves what the others alone would have stored, in the order %s, of %s signals',
    async ([order, age]) => {
      const vin = newVin();
      const start = age === 'old' ? START : Math.floor(app.services.clock.now() / MINUTE - 30) * MINUTE;
      const staying = new Map<number, number>();
      for (const [index, minutes] of MINUTES.entries())
        staying.set(index, (await bring(jsonLines(temperatures(vin, index, minutes, start)))).id);
      for (const index of [...order].map(Number)) {
        await undo(staying.get(index) as number);
        staying.delete(index);
        const expected = [0, 1, 2, 3, 4, 5, 6].flatMap((minute) => {
          const first = [...staying.keys()].find((other) => MINUTES[other]?.includes(minute));
          return first === undefined ? [] : `${minute}:${first}`;
        });
        expect(await stored(vin, 'InsideTemp', start)).toEqual(expected);
      }
      expect(await idOf(vin)).toBeUndefined();
      expect(await rows('select from deleted_vehicles')).toEqual([]);
    },
  );

  test.for(['old', 'recent'])('leaves %s signals that the car sent, before or after', async (age) => {
    const vin = newVin();
    const start = age === 'old' ? START : Math.floor(app.services.clock.now() / MINUTE - 30) * MINUTE;
    await app.ingest(temperatures(vin, 20, [0], start));
    const { id } = await bring(jsonLines(temperatures(vin, 1, [0, 1, 2], start)));
    await app.ingest(temperatures(vin, 20, [2], start));
    await undo(id);
    expect(await stored(vin, 'InsideTemp', start)).toEqual(['0:20', '2:20']);
    expect(await rows('select from spare_signals where vehicle_id = $1', await idOf(vin))).toEqual([]);
  });

  test("keeps the other's drives, with their ids", async () => {
    const vin = newVin();
    const half = await bring(teslaFi(vin, [10, 11]), { timezone: 'UTC' });
    await bring(teslaFi(vin, [10, 11, 12, 13]), { timezone: 'UTC' });
    const before = await drives(vin);
    expect(before).toHaveLength(4);
    await undo(half.id);
    expect(await drives(vin)).toEqual(before);
  });

  test('brings back nothing that retention has removed', async () => {
    const vin = newVin();
    const first = await bring(jsonLines(temperatures(vin, 1, [0, 1, 2, 3])));
    await bring(jsonLines(temperatures(vin, 2, [0, 1, 2, 3])));
    await app.services.signalLog.expire((await idOf(vin)) as number, START + 2 * MINUTE);
    await undo(first.id);
    expect(await stored(vin)).toEqual(['2:2', '3:2']);
  });

  test.for(['this version', 'a release'])(
    'keeps costs, addresses, geofences and the name until the last of those that %s made',
    async (maker) => {
      const vin = newVin();
      const dump = TESLAMATE.toString()
        .replaceAll(SAMPLE_VIN, vin)
        .replace('\t2\t11\n', '\t0\t11\n2\t1\t2025-03-04 05:39:00\t3\t11\n');
      const [first, second] = [await bring(dump), await bring(dump)];
      const held = () =>
        rows(
          `select (select count(*) from geofences) as geofences, (select count(*) > 0 from import_addresses) as addresses,
             (select sum(manual_cost) from charges) as cost, (select synced_name from vehicles where vin = $1) as name`,
          vin,
        );
      if (maker === 'a release') {
        await rows('update imports set keeps_spares = false where id = any($1)', [first.id, second.id]);
        await rows('delete from spare_signals where source = $1', second.id);
        for (const table of ['import_costs', 'import_addresses', 'import_geofences'])
          await rows(`delete from ${table} where import_id = $1`, second.id);
      }
      await undo(first.id);
      expect(await held()).toEqual([{ geofences: 1, addresses: true, cost: 3.5, name: 'Blitz' }]);
      await undo(second.id);
      expect(await held()).toEqual([{ geofences: 0, addresses: false, cost: null, name: null }]);
      expect(await idOf(vin)).toBeUndefined();
    },
  );

  test("keeps the whole shared period of a release's imports", async () => {
    const vin = newVin();
    const ids: number[] = [];
    for (const [index, minutes] of MINUTES.entries())
      ids.push((await bring(jsonLines(temperatures(vin, index, minutes)))).id);
    await rows('update imports set keeps_spares = false where id = any($1)', ids);
    await rows('delete from spare_signals where source = any($1)', ids);
    const left: string[][] = [];
    for (const id of ids) {
      await undo(id);
      left.push(await stored(vin));
    }
    expect(left).toEqual([
      ['1:0', '2:0', '3:1', '4:0', '5:1', '6:2'],
      ['2:0', '3:1', '4:0', '5:1', '6:2'],
      [],
    ]);
    expect(await idOf(vin)).toBeUndefined();
  });

  test('keeps an empty car that has a setting of its own', async () => {
    const vin = newVin();
    const { id } = await bring(jsonLines(temperatures(vin, 1, [0])));
    await rows('insert into battery_baselines (vehicle_id, capacity_wh) values ($1, 75000)', await idOf(vin));
    await undo(id);
    expect(await idOf(vin)).toBeDefined();
  });
});

async function ended(id: number) {
  return vi.waitFor(async () => {
    const { body } = await app.get(`/imports/${id}`);
    expect(['completed', 'failed']).toContain(body.status);
    return body;
  }, 20_000);
}

async function upload(body: string | Buffer, query = '') {
  const response = await fetch(`${app.url}/api/v1/export/jobs/import?${query}`, {
    method: 'POST',
    headers: { 'content-type': 'application/octet-stream' },
    body,
  });
  return ended(((await response.json()) as { id: number }).id);
}

describe('rows that were imported under another zone', () => {
  test('are noticed in a file with other bytes, also by a dry run, and replaced on request', async () => {
    const vin = newVin();
    const wrong = await upload(teslaFi(vin, [10, 11]), 'timezone=UTC');
    const [vehicleId, before] = [await idOf(vin), await drives(vin)];
    const grown = gzipSync(teslaFi(vin, [10, 11, 12]));
    const conflicts = [{ import_id: wrong.id, timezone: 'UTC' }];
    expect(await upload(grown, 'timezone=Europe/Oslo&dry_run=true&replace=true')).toMatchObject({
      status: 'completed',
      conflicts,
      report: { warnings: [expect.stringContaining('another time zone')] },
    });
    const stopped = await upload(grown, 'timezone=Europe/Oslo');
    expect(stopped).toMatchObject({ status: 'failed', conflicts, accepted: 0, can_start: true });
    expect(await drives(vin)).toEqual(before);

    await vi.waitFor(async () =>
      expect((await app.post(`/imports/${stopped.id}/start`, { replace: true })).status).toBe(202),
    );
    expect(await ended(stopped.id)).toMatchObject({ status: 'completed', duplicates: 0 });
    expect((await app.get(`/imports/${wrong.id}`)).body.status).toBe('undone');
    expect(await idOf(vin)).toBe(vehicleId);
    expect(await drives(vin)).toMatchObject(
      [10, 11, 12].map((day) => ({ started_at: expect.stringContaining(`03-${day}T09:0`) })),
    );
    await undo(stopped.id);
    expect(await idOf(vin)).toBeUndefined();
  });

  test('stop the command, which offers --replace', async () => {
    const vin = newVin();
    const files = [{ path: await save(teslaFi(vin, [10])), name: 'march.csv' }];
    const warn = vi.fn();
    const run = (flags: RunOptions) =>
      importTask(app.services, { files, ...flags }, { print() {}, warn, progress() {} });
    expect(await run({ timezone: 'UTC' })).toBe(0);
    expect(await run({ timezone: 'America/Denver' })).toBe(1);
    expect(warn).toHaveBeenLastCalledWith(expect.stringContaining('--replace'));
    expect(await run({ timezone: 'America/Denver', replace: true })).toBe(0);
    expect(await drives(vin)).toMatchObject([{ started_at: expect.stringContaining('T16:0') }]);
  });

  test('are not seen in a zone with the same clocks, in other days or in another car', async () => {
    const vin = newVin();
    await bring(teslaFi(vin, [10, 13]), { timezone: 'Europe/Oslo' });
    const results = [
      await bring(teslaFi(vin, [10, 13]), { timezone: 'Europe/Berlin' }),
      await bring(teslaFi(vin, [11, 12]), { timezone: 'Asia/Tokyo' }),
      await bring(teslaFi(newVin(), [10, 13]), { timezone: 'UTC' }),
    ];
    expect(results.map(({ conflicts }) => conflicts)).toEqual([[], [], []]);
  });
});

test.for([
  'Date,Payee,Amount\n2025-03-01,Bakery,3.50\n',
  Buffer.from('Datum;Empfänger\n1.3.2025;Bäckerei\n', 'latin1'),
  '<?xml version="1.0"?>\n<gpx></gpx>',
  '{\n "type": "FeatureCollection",\n "features": []\n}',
  Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 13]),
])('an unknown file is refused with the formats that are read: %#', async (content) => {
  expect(await upload(content)).toMatchObject({
    status: 'failed',
    error: expect.stringMatching(/TeslaFi.*TeslaMate.*JSON Lines/),
  });
});

describe('the range of 999 miles is unknown', () => {
  const RANGES = ['RatedRange', 'IdealBatteryRange', 'EstBatteryRange'];
  const rangesOf = async (vin: string) => {
    const found = await app.services.signalLog.read((await idOf(vin)) as number, RANGES, {
      limitPerField: 9,
    });
    return RANGES.map((field) => found.get(field)?.map(({ value }) => value));
  };

  test("in TeslaMate's tables, however it is rounded", async () => {
    const vin = newVin();
    const columns = 'rated_battery_range_km, ideal_battery_range_km';
    const dump = TESLAMATE.toString()
      .replaceAll(SAMPLE_VIN, vin)
      .replace('longitude, speed', `longitude, speed, ${columns}, est_battery_range_km`)
      .replace('\t48\t11\t50', '\t48\t11\t50\t1607.73\t1607.7\t1608')
      .replace('charger_power', `charger_power, ${columns}`)
      .replace('\t2\t11\n', '\t2\t11\t412.5\t1607.74\n');
    await bring(dump);
    expect(await rangesOf(vin)).toEqual([[null, 412_500], [null, null], [null]]);
  });

  test('in a TeslaFi file, without a warning', async () => {
    const vin = newVin();
    const { report } = await bring(
      [
        'data_id,Date,vin,shift_state,battery_range,ideal_battery_range,est_battery_range',
        `1,2025-03-10 10:00:00,${vin},,100,100,100`,
        `2,2025-03-10 10:01:00,${vin},,999,999.0,998.99`,
      ].join('\n'),
      { timezone: 'UTC' },
    );
    expect(report?.warnings).toEqual([]);
    expect(await rangesOf(vin)).toEqual(RANGES.map(() => [expect.closeTo(160_934.4), null]));
  });
});
