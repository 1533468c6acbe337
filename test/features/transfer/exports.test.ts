import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { exportTask } from '../../../src/cli/tasks/export.js';
import { DAY } from '../../../src/domain/time.js';
import { insertJob } from '../../../src/features/transfer/exports/jobs.js';
import { sweepExports } from '../../../src/features/transfer/exports/retention.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { newVin } from '../../support/scenarios.js';

const vin = newVin();
const at = (minute: number, values: object) =>
  Object.entries(values).map(([field, value]) => ({
    vin,
    field,
    value,
    ts: new Date(Date.UTC(2026, 0, 31, 12, minute)).toISOString(),
  }));
const drive = (minute: number, mile: number) =>
  Array.from({ length: 11 }, (_, i) =>
    at(minute + i, {
      Gear: i < 10 ? 'D' : 'P',
      VehicleSpeed: i < 10 ? 30 : 0,
      Odometer: 1000 + mile + i / 2,
      Location: { latitude: 40 + (mile + i / 2) * 0.01447, longitude: -9 },
    }),
  ).flat();

const clock = new ManualClock('2026-02-02T12:00:00Z');
let app: TestApp;
let alice: ReturnType<TestApp['as']>;
let bob: typeof alice;
let car: number;
let ids: number[];

const folder = () => join(app.services.config.DATA_DIR, 'exports');
const csv = async (path: string) =>
  parse<Record<string, string>>((await alice.get(path)).body, { columns: true });
const eventually = <T>(check: () => Promise<T>) => vi.waitFor(check, { timeout: 20_000, interval: 25 });
const finished = (client: typeof alice, id: number) =>
  eventually(async () => {
    const { body } = await client.get(`/export/jobs/${id}`);
    expect(body.completed_at).toBeTruthy();
    return body;
  });
const runJob = async (client: typeof alice, request: object) => {
  const { status, body } = await client.post('/export/jobs', request);
  expect([status, body.status]).toEqual([202, 'pending']);
  return finished(client, body.job_id);
};

beforeAll(async () => {
  app = await startApp({ clock, env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User', RATE_LIMIT_PER_MIN: '0' } });
  [alice, bob] = [app.as('alice'), app.as('bob')];
  await app.ingest([...drive(0, 0), ...drive(680, 25), ...at(800, { Gear: 'P' })], alice);
  car = await app.vehicleId(vin);
  ids = (await alice.get('/drives')).body.map(({ id }) => id).reverse();
  await alice.put('/settings', { timezone: 'Europe/Oslo', units: 'imperial' });
  await alice.patch(`/drives/${ids[0]}`, { notes: '=1+1', purpose: 'business' });
});
afterAll(() => app.stop());

it.each([
  ['drives', () => '/drives'],
  ['trips', () => '/trips'],
  ['positions', () => `/vehicles/${car}/positions`],
])('exports %s as the API lists them', async (type, list) => {
  const listed = (await alice.get(list())).body.reverse().map((row) => ({ ...row, vin }));
  expect(listed.length).toBeGreaterThan(1);
  expect((await alice.get(`/export/${type}?format=json`)).body).toEqual(listed);
});

it("reads days and months in the user's zone", async () => {
  expect(await csv('/export/drives?end=2026-01-31')).toMatchObject([
    { id: String(ids[0]), notes: "'=1+1", start_longitude: '-9', energy_used_wh: '' },
  ]);
  expect(await csv('/export/analytics')).toMatchObject([
    { month: '2026-01', drive_count: '1' },
    { month: '2026-02', drive_count: '1' },
  ]);
  expect(await csv('/export/positions?start=2026-02-01')).toHaveLength(11);
  expect((await alice.get('/export/charging')).body).toMatch(/^id,vehicle_id,.*,vin\r\n$/);
});

it('writes a logbook that adds up to the odometer', async () => {
  expect((await alice.get('/export/logbook?format=json')).body).toMatchObject([
    {
      kind: 'drive',
      start_time: '13:00',
      start_odometer: 1000,
      distance: 5,
      unit: 'mi',
      purpose: 'business',
    },
    { kind: 'gap', start_odometer: 1005, end_odometer: 1025, distance: 20, drive_id: null },
    { kind: 'drive', start_date: '2026-02-01', start_time: '00:20', end_odometer: 1030, distance: 5 },
  ]);
});

it('gives routes of drives and trips', async () => {
  const route = (await alice.get(`/drives/${ids[0]}/route?format=geojson`)).body;
  expect(route.features[0].geometry.coordinates).toHaveLength(11);
  expect(route.features[0].geometry.coordinates[0]).toEqual([-9, 40]);
  const dates = { start_date: '2026-01-31', end_date: '2026-02-01' };
  const trip = (await alice.post('/trips', { vehicle_id: car, name: 'A<B', ...dates })).body;
  const gpx = (await alice.get(`/trips/${trip.id}/route`)).body;
  expect(gpx).toContain('<name>A&#60;B</name>');
  expect(gpx.match(/<trk>/g)).toHaveLength(2);
  expect((await alice.get(`/vehicles/${car}/route?start=2026-02-01`)).body.match(/<trk>/g)).toHaveLength(1);
});

it.each([
  ['drives?format=parquet', 'Only signals'],
  ['drives?start=2026-02-02&end=2026-02-01', 'after its start'],
  ['drives?start=yesterday', 'Expected a date'],
  ['backup?start=2026-02-01', 'exported whole'],
  ['cars', 'type'],
])('refuses %s', async (query, reason) => {
  const { status, body } = await alice.get(`/export/${query}`);
  expect([status, JSON.stringify(body)]).toEqual([400, expect.stringContaining(reason)]);
});

it('checks rights at the request, at the run and at the download', async () => {
  expect((await bob.get('/export/drives?format=json')).body).toEqual([]);
  expect((await bob.get(`/export/signals?vehicle_id=${car}`)).status).toBe(403);
  const share = (await alice.post(`/vehicles/${car}/shares`, { subject: 'bob', level: 'viewer' })).body;
  const job = await runJob(bob, { type: 'signals' });
  expect(job).toMatchObject({ status: 'completed', progress: 1, vehicle_ids: [car] });
  expect((await bob.get(`/export/jobs/${job.id}/download`)).body).toBe(
    (await alice.get('/export/signals')).body,
  );
  const account = await fetch(`${app.url}/api/v1/export/backup`, { headers: { 'x-forwarded-user': 'bob' } });
  expect(gunzipSync(await account.arrayBuffer()).toString()).not.toContain(vin);

  await alice.delete(`/vehicles/${car}/shares/${share.id}`);
  expect((await bob.get(`/export/jobs/${job.id}/download`)).status).toBe(403);
  const [owner] = await app.services.db.query<{ id: number }>(`select id from users where subject = 'bob'`);
  const plan = { owner_id: Number(owner?.id), type: 'drives', format: 'csv' } as const;
  const late = await app.services.db.transaction((tx) =>
    insertJob(tx, app.services, { ...plan, vehicleIds: [car] }),
  );
  expect(await finished(bob, late.id)).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('no longer'),
  });
  await bob.delete(`/export/jobs/${job.id}`);
  expect(await readdir(folder())).toEqual([]);
});

it('takes up a job whose process died, and lets its file expire', async () => {
  const job = await runJob(alice, { type: 'drives' });
  await app.services.db.query(
    `update export_jobs set status = 'running', completed_at = null where id = $1`,
    [job.id],
  );
  await app.services.queue.add(app.services.db, 'exports', [1]);
  expect(await finished(alice, job.id)).toMatchObject({ status: 'completed', checksum: job.checksum });
  clock.advance(7 * DAY);
  expect((await alice.get(`/export/jobs/${job.id}/download`)).status).toBe(404);
  await sweepExports(app.services);
  expect(await readdir(folder())).toEqual([]);
});

it('runs a schedule once, in local time, and keeps the newest files', async () => {
  const fields = { name: 'Daily', cron: '0 6 * * *', type: 'drives', period_days: 9, keep: 1 };
  const schedule = (await alice.post('/scheduled-exports', fields)).body;
  const jobs = async () => (await alice.get(`/export/jobs?schedule_id=${schedule.id}`)).body;
  expect(schedule.next_run_at).toBe('2026-02-10T05:00:00.000Z');
  clock.advance(2 * DAY);
  await Promise.all([app.runJob('scheduled-exports'), app.runJob('scheduled-exports')]);
  const queued = await jobs();
  expect(queued).toMatchObject([{ start: '2026-01-31T23:00:00.000Z' }]);
  expect(await finished(alice, queued[0].id)).toMatchObject({ expires_at: null });
  expect(await csv(`/export/jobs/${queued[0].id}/download`)).toMatchObject([{ id: String(ids[1]) }]);

  const paused = await alice.put(`/scheduled-exports/${schedule.id}`, { enabled: false });
  expect(paused.body).toMatchObject({ ...fields, next_run_at: null });
  const now = await finished(alice, (await alice.post(`/scheduled-exports/${schedule.id}/run`)).body.id);
  await sweepExports(app.services);
  expect(await jobs()).toEqual([now]);
  await alice.delete(`/scheduled-exports/${schedule.id}`);
  expect((await alice.get(`/export/jobs/${now.id}`)).body.expires_at).toBe('2026-02-18T12:00:00.000Z');
});

it('writes files for the command line', async () => {
  const output = { print() {}, warn() {}, progress() {} };
  const run = async (type: string, name: string, options = {}) => {
    const path = join(app.services.config.DATA_DIR, name);
    await exportTask(app.services, { type, path, ...options }, output);
    return readFile(path, 'latin1');
  };
  expect(JSON.parse(await run('drives', 'a.json', { vehicle: vin, from: '2026-02-01' }))).toHaveLength(1);
  expect(await run('route', 'a.gpx', { drive: String(ids[0]) })).toContain('<trkpt');
  expect(await run('signals', 'a.parquet')).toMatch(/^PAR1/);
  await expect(run('drives', 'a.txt')).rejects.toThrow('--format');
  await expect(run('drives', 'exports')).rejects.toThrow('not a regular file');
  await expect(run('route', 'b.gpx', { drive: String(ids[0]), user: 'bob' })).rejects.toThrow('may not read');
});

it('removes the files of a deleted vehicle', async () => {
  expect(await runJob(alice, { type: 'account' })).toMatchObject({ status: 'completed', vehicle_ids: [car] });
  expect(await readdir(folder())).toHaveLength(2);
  await alice.delete(`/vehicles/${car}`);
  await eventually(async () => expect(await readdir(folder())).toEqual([]));
  expect((await alice.get('/export/jobs')).body).toEqual([]);
});
