import { createHash } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { restoreInstall } from '../../../src/features/transfer/backups/restore.js';
import { findJobs } from '../../../src/features/transfer/exports/jobs.js';
import { exportHandler } from '../../../src/features/transfer/exports/run.js';
import { importHandler } from '../../../src/features/transfer/imports/jobs.js';
import { whileHoldingImport } from '../../../src/features/transfer/imports/store.js';
import { writeBackup } from '../../../src/platform/backup/index.js';
import { Queue } from '../../../src/platform/queue.sql.js';
import { Scheduler } from '../../../src/platform/scheduler.js';
import { startApp, type TestApp } from '../../support/app.js';
import { craftBackup } from '../../support/backups.js';
import { ManualClock } from '../../support/clock.js';
import { newVin, scenario } from '../../support/scenarios.js';

// The server's own queue is stopped, so that each test decides who runs a job and when.

let app: TestApp;
let alice: ReturnType<TestApp['as']>;
const stops: (() => Promise<unknown>)[] = [];
const held = new AbortController().signal;
const query = (text: string) => app.services.db.query(text);
const file = (name: string) => join(app.services.config.DATA_DIR, name);

beforeAll(async () => {
  const env = { FORWARD_AUTH_HEADER: 'X-Forwarded-User', RATE_LIMIT_PER_MIN: '0' };
  app = await startApp({ clock: new ManualClock('2026-06-01T00:00:00Z'), env });
  await app.services.queue.stop();
  alice = app.as('alice');
  await app.ingest(scenario('commute', newVin()), alice);
});
afterEach(async () => {
  vi.restoreAllMocks();
  await Promise.all(stops.splice(0).map((stop) => stop()));
  await query('delete from jobs; delete from export_jobs');
});
afterAll(() => app.stop());

function startQueue(handlers = app.modules.flatMap(({ jobs = [] }) => jobs)) {
  const scheduler = new Scheduler(app.services);
  const queue = new Queue({ ...app.services, scheduler });
  queue.start(handlers);
  stops.push(() => Promise.all([scheduler.stop(), queue.stop()]));
  return scheduler;
}

/** Holds up the next call of a method. Resolves, once that call has come, to the function that lets it go on. */
function stall(object, method: string) {
  const original = object[method].bind(object);
  return new Promise<(fault?: Error) => void>((reached) => {
    vi.spyOn(object, method).mockImplementationOnce(async (...args) => {
      const fault = await new Promise(reached);
      if (fault) throw fault;
      return original(...args);
    });
  });
}

async function upload(signals: number): Promise<number> {
  const vin = newVin();
  const line = (second: number) =>
    JSON.stringify({
      vin,
      field: 'InsideTemp',
      value: second % 30,
      ts: new Date(Date.UTC(2026, 0, 1, 0, 0, second)),
    });
  const response = await fetch(`${app.url}/api/v1/export/jobs/import`, {
    method: 'POST',
    headers: { 'x-forwarded-user': 'alice', 'content-type': 'application/octet-stream' },
    body: Array.from({ length: signals }, (_, second) => line(second)).join('\n'),
  });
  return (await response.json()).id;
}

const addExport = async (client = alice) => (await client.post('/export/jobs', { type: 'drives' })).body.id;
const read = async (path: string) => (await alice.get(path)).body;

test("users' exports take turns", async () => {
  const ids = [await addExport(), await addExport(), await addExport(), await addExport(app.as('bob'))];
  const handler = exportHandler(app.services);
  const order = new Set<number>();
  async function run(owner: number, signal: AbortSignal) {
    const next = await handler.run(owner, signal);
    for (const { id } of await query("select id from export_jobs where status = 'completed'")) order.add(id);
    return next;
  }
  startQueue([{ ...handler, run }]);
  await expect.poll(() => [...order]).toEqual([ids[0], ids[3], ids[1], ids[2]]);
});

test('a key for one vehicle lists only the exports that stay within it', async () => {
  const vin = newVin();
  await app.ingest(scenario('commute', vin), alice);
  const vehicle_id = await app.vehicleId(vin);
  const { id } = (await alice.post('/export/jobs', { type: 'drives', vehicle_id })).body;
  for (const type of ['drives', 'account']) await alice.post('/export/jobs', { type });
  const caller = { userId: 1, key: { vehicleIds: [vehicle_id] } };
  expect(await findJobs(app.services, caller, {})).toMatchObject([{ id }]);
  expect(await findJobs(app.services, { ...caller, key: { vehicleIds: [] } }, {})).toEqual([]);
  expect(await read('/export/jobs')).toHaveLength(3);
});

test('an export stops when its lease is lost', async () => {
  const id = await addExport();
  const lost = new AbortController();
  const stalled = stall(app.services.settings, 'of');
  const run = exportHandler(app.services).run(1, lost.signal);
  const resume = await stalled;
  lost.abort();
  resume();
  await run;
  expect(await read(`/export/jobs/${id}`)).toMatchObject({ status: 'pending', checksum: null });
});

test.for(['finishes', 'fails', 'is told'])(
  "an export that lost its lease and then %s leaves the new holder's job and file alone",
  async (ending) => {
    await app.runJob('export-retention');
    const path = `/export/jobs/${await addExport()}`;
    const lost = new AbortController();
    // Without the sweep, which would take the first run's file from under it.
    const handler = exportHandler({ ...app.services, bus: { publish() {} } });
    const stalled = stall(app.services.settings, 'of');
    const first = handler.run(1, lost.signal);
    const resume = await stalled;
    await handler.run(1, held);
    const job = await read(path);
    expect(job.status).toBe('completed');

    await query(`update drives set notes = '${ending}'`);
    if (ending === 'is told') lost.abort();
    resume(ending === 'fails' ? new Error('late') : undefined);
    await first;
    expect(await read(path)).toEqual(job);
    expect(
      createHash('sha256')
        .update(await read(`${path}/download`))
        .digest('hex'),
    ).toBe(job.checksum);
    expect(await readdir(file('exports'))).toHaveLength(1);
  },
);

test('an import stops when its lease is lost, and its next holder goes on from there', async () => {
  const id = await upload(5010);
  const lost = new AbortController();
  const stalled = stall(app.services.intake, 'append');
  const run = importHandler(app.services).run(id, lost.signal);
  const resume = await stalled;
  lost.abort();
  resume();
  await run;
  expect(await read(`/imports/${id}`)).toMatchObject({ status: 'running', accepted: 5000 });
  await importHandler(app.services).run(id, held);
  expect(await read(`/imports/${id}`)).toMatchObject({ status: 'completed', accepted: 5010, duplicates: 0 });
});

test.for(['goes on', 'fails'])(
  "an import that lost its lease and then %s leaves the new holder's state alone",
  async (ending) => {
    const id = await upload(3);
    const stalled = stall(app.services.intake, 'append');
    const first = importHandler(app.services).run(id, held);
    const resume = await stalled;
    await importHandler(app.services).run(id, held);
    const done = await read(`/imports/${id}`);
    expect(done).toMatchObject({ status: 'completed', accepted: 3 });
    resume(ending === 'fails' ? new Error('late') : undefined);
    await first;
    expect(await read(`/imports/${id}`)).toEqual(done);
  },
);

test("an import that a command holds keeps the server's job out, until it lets go", async () => {
  const [id, other] = [await upload(3), await upload(3)];
  const status = async (of: number) => (await read(`/imports/${of}`)).status;
  await whileHoldingImport(app.services, id, async () => {
    startQueue();
    await expect.poll(() => status(other)).toBe('completed');
    expect(await status(id)).toBe('pending');
    expect((await alice.post(`/imports/${id}/undo`)).status).toBe(409);
  });
  await expect.poll(() => status(id)).toBe('completed');
});

test('the queue finishes an undo that was cut short', async () => {
  const id = await upload(3);
  await importHandler(app.services).run(id, held);
  await query('delete from jobs');
  vi.spyOn(app.services.signalLog, 'eraseImport').mockRejectedValueOnce(new Error('cut short'));
  expect((await alice.post(`/imports/${id}/undo`)).status).toBe(500);
  startQueue();
  await expect.poll(() => read(`/imports/${id}`)).toMatchObject({ status: 'undone' });
});

test('a backup that waits here is still made after a restore', async () => {
  await writeBackup(app.services.db, file('earlier'), { now: app.services.clock.now() });
  const { id } = (await alice.post('/backup/quick')).body;
  await restoreInstall(app.services, file('earlier'), { force: true });
  startQueue();
  await expect.poll(() => read(`/backup/runs/${id}`)).toMatchObject({ status: 'completed' });
});

test.for([
  {
    saves: [
      [1, 'succeeded'],
      [2, 'succeeded'],
      [1, 'refused'],
    ],
    owners: [null, 2],
  },
  { saves: [], owners: [1, null] },
])(
  'an older schedule goes to the admin who last saved one, if their zones agree: $owners',
  async ({ saves, owners }) => {
    const time = '2026-01-01';
    const tables = {
      users: [{ id: 1 }, { id: 2 }],
      user_settings: [{ owner_id: 2, document: '{"timezone": "Europe/Oslo"}' }],
      backup_configs: ['UTC', 'Europe/Oslo'].map((timezone, index) => ({
        id: index + 1,
        name: timezone,
        schedule: '0 3 * * *',
        timezone,
        retention_days: 1,
        enabled: false,
        created_at: time,
      })),
      audit_log: saves.map(([user_id, outcome], index) => ({
        id: index + 1,
        '"timestamp"': time,
        action: 'backupConfigs.update',
        user_id,
        outcome,
        vehicle_ids: '{}',
        details: '{}',
        count: 1,
      })),
    };
    const filled = Object.entries(tables).filter(([, rows]) => rows.length > 0);
    await craftBackup(
      file('older'),
      {
        schema_version: 13,
        tables: filled.map(([name, rows]) => ({ name, columns: Object.keys(rows[0]), rows: rows.length })),
      },
      filled.flatMap(([, rows]) => rows.map((row) => Object.values(row).map(String))),
    );
    // The install's own schedules would stay.
    await query('delete from backup_configs');
    await restoreInstall(app.services, file('older'), { force: true });
    expect(await query('select owner_id from backup_configs order by id')).toEqual(
      owners.map((owner_id) => ({ owner_id })),
    );
  },
);
