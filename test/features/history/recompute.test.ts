import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { toMicros } from '../../../src/domain/time.js';
import { changeInstall } from '../../../src/platform/install.js';
import type { TestApp } from '../../support/app.js';
import { BOUNDARY, CARS, startWithLog } from './earlier-rules.js';

// biome-ignore lint/suspicious/noExplicitAny: a test reads whatever the tables hold
type Row = Record<string, any>;

/** Rows as the earlier rules stored them, with an owner's edits, notes and typed costs. */
const EARLIER: Record<string, Row[]> = JSON.parse(
  readFileSync(new URL('../../fixtures/earlier-rules.json', import.meta.url), 'utf8'),
);
const RECORDS = ['drives', 'charges', 'gaps', 'states'];

let app: TestApp;
let before: Awaited<ReturnType<typeof stored>>;
let alertsBefore: unknown;

async function stored(): Promise<Record<string, Row[]>> {
  const read = async (table: string) => {
    const rows = await app.services.db.query<Row>(
      `select to_jsonb(record) as row from ${table} record order by id`,
    );
    return [table, rows.map(({ row }) => row)];
  };
  return Object.fromEntries(await Promise.all([...RECORDS, 'timeline_edits'].map(read)));
}

async function settle() {
  await app.services.worker.drain();
  for (const job of ['alert-upkeep', 'alert-nudges']) await app.runJob(job);
  await app.services.worker.drain();
}

const get = async (path: string): Promise<Row[]> => (await app.get(path)).body;
const drivesOf = async (id: number) => (await get(`/drives?vehicle_id=${id}`)).reverse();
const chargesOf = async (id: number) => (await get(`/charging?vehicle_id=${id}`)).reverse();
const metres = (wanted: number) => expect.closeTo(wanted, -1);

beforeAll(async () => {
  app = await startWithLog();
  const group_id = (await app.post('/groups', { name: 'All', vehicle_ids: Object.values(CARS) })).body.id;
  for (const type of ['drive_ended', 'charge_complete'])
    expect((await app.post('/alerts/rules', { name: type, type, group_id })).status).toBe(201);
  await settle();
  await app.services.scheduler.stop();
  alertsBefore = await get('/alerts');

  await app.services.db.transaction(async (tx) => {
    for (const [table, rows] of Object.entries(EARLIER)) {
      const names = Object.keys(rows[0] ?? {}).join();
      await tx.query(`delete from ${table}`);
      await tx.query(
        `insert into ${table} (${names}) select ${names} from json_populate_recordset(null::${table}, $1)`,
        [JSON.stringify(rows)],
      );
      if (RECORDS.includes(table))
        await tx.query(`select setval(pg_get_serial_sequence('${table}', 'id'), 1000)`);
    }
    await changeInstall(tx, { timeline_version: EARLIER.timeline_checkpoints?.[0]?.version });
  });
  before = await stored();
  await app.restart();
  await settle();
});
afterAll(() => app?.stop());

test('the new rules mend stored history, under the same ids and with the edits applied', async () => {
  expect(await drivesOf(CARS.late)).toMatchObject([
    { id: 1, distance_m: metres(3000), energy_used_wh: 555 },
    { id: 2, distance_m: metres(2000) },
  ]);
  expect(await get(`/vehicles/${CARS.late}/gaps`)).toEqual([]);
  const silent = await chargesOf(CARS.silent);
  expect(silent).toMatchObject([{ id: 1, energy_added_wh: 20_500 }]);
  expect(silent[0]?.duration_s, 'it had lasted ten hours').toBeLessThan(3 * 3600);
  expect(await chargesOf(CARS.gauge)).toEqual([]);
  expect(await drivesOf(CARS.garage), 'the other one is hidden').toMatchObject([{ id: 4 }]);
  expect(await chargesOf(CARS.garage)).toMatchObject([{ id: 3, latitude: expect.closeTo(46.018) }]);
  const merged = await chargesOf(CARS.ahead);
  expect(merged).toMatchObject([{ id: 5, duration_s: 1201 }]);
  expect(merged[0]?.energy_added_wh, "the least that the case's label allows").toBeGreaterThan(3150);
});

test('edits, notes, tags, purposes and typed costs stay', async () => {
  const typed = ({ drives = [], charges = [], timeline_edits }: typeof before) => ({
    drives: drives.map(({ id, notes, tags, purpose }) => ({ id, notes, tags, purpose })),
    charges: charges
      .filter((row) => row.manual_cost)
      .map(({ id, manual_cost, cost }) => ({ id, manual_cost, cost })),
    timeline_edits,
  });
  expect(typed(before).drives.every(({ notes, purpose }) => notes && purpose)).toBe(true);
  expect(typed(await stored())).toEqual(typed(before));
});

test('what lies past retention is left alone, wrong as it is', async () => {
  const past = (tables: typeof before) =>
    RECORDS.map((table) =>
      tables[table]?.filter(({ settled_at }) => (settled_at ?? Infinity) < toMicros(BOUNDARY)),
    );
  expect(past(before)).toMatchObject([
    [{ distance_m: metres(1609) }],
    [{ inferred: true }],
    [{ id: 3 }],
    expect.any(Array),
  ]);
  expect(past(await stored())).toEqual(past(before));
});

test('a drive and a charge that were open at the boundary come out whole', async () => {
  expect((await drivesOf(CARS.driving)).slice(1)).toMatchObject([
    {
      id: 7,
      started_at: '2026-03-10T23:54:00.000Z',
      duration_s: 720,
      distance_m: metres(9656),
      energy_used_wh: 1500,
    },
    { id: 8, distance_m: metres(3219) },
  ]);
  expect((await chargesOf(CARS.charging)).slice(1)).toMatchObject([
    {
      id: 7,
      started_at: '2026-03-10T23:48:00.000Z',
      duration_s: 1440,
      energy_added_wh: 4000,
      charger_type: 'ac',
      max_power_w: 11_000,
    },
  ]);
});

test('no alert is raised, even for a drive of the last hour that has changed', async () => {
  expect(await drivesOf(CARS.recent)).toMatchObject([{ id: 9, distance_m: metres(3219) }]);
  expect(await get('/alerts')).toEqual(alertsBefore);
});

test('the next start computes nothing again', async () => {
  await app.services.db.query("update drives set distance_m = 1, digest = '' where id = 1");
  await app.restart();
  await settle();
  expect((await drivesOf(CARS.late))[0]).toMatchObject({ id: 1, distance_m: 1 });
});
