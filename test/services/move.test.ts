import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { accessChanged } from '../../src/features/accounts/access/cache.js';
import { restoreInstall } from '../../src/features/transfer/backups/restore.js';
import { writeBackup } from '../../src/platform/backup/index.js';
import { restored } from '../../src/platform/bus/index.js';
import { generateKey } from '../../src/platform/secrets/key.js';
import { HEADER, succeeds } from '../api/access/household.js';
import { type Input, inputFor } from '../api/access/inputs.js';
import { Rows } from '../api/access/rows.js';
import { Client, procedures } from '../api/access/transports.js';
import { EVERY_AI_FEATURE } from '../support/ai-features.js';
import { startApp, type TestApp } from '../support/app.js';
import { ManualClock } from '../support/clock.js';
import { createEmbeddedEnvironment, type TestEnvironment } from '../support/environment.js';
import { launch, runVoltrail, VOLTRAIL } from '../support/process.js';
import { newVin, scenario } from '../support/scenarios.js';

/** The reads that describe the process, and not the data. */
const ABOUT_THE_PROCESS = [
  'system.status',
  'system.telemetry',
  'system.workers',
  'devTools.dbStats',
  'devTools.envCheck',
  // A restore keeps the target's own entries too.
  'audit.list',
  // It tells each endpoint to start again.
  'webhooks.list',
  'webhooks.get',
];

/** No cursor of the change feed outlives a restore. */
const CURSORS = /("(?:cursor|next)":")[^"]+/g;

const clock = new ManualClock('2026-04-12T12:00:00Z');
const settings = {
  ...EVERY_AI_FEATURE,
  FORWARD_AUTH_HEADER: HEADER,
  ENCRYPTION_KEY: generateKey(),
  RATE_LIMIT_PER_MIN: '0',
  LOG_LEVEL: 'error',
};
const reads = procedures.filter(
  ({ type, path, meta }) =>
    type === 'query' && !ABOUT_THE_PROCESS.includes(path) && meta.route !== 'GET /ai/provider/health',
);
const inputs = new Map<string, Input>();
let folder: TestEnvironment;
let embedded: TestApp;
let server: TestApp;
const file = (name: string) => join(String(folder.env.DATA_DIR), name);

beforeAll(async () => {
  folder = await createEmbeddedEnvironment();
  embedded = await startApp({
    clock,
    env: { ...folder.env, ...settings, DATABASE_URL: '', REDIS_URL: '', MQTT_URL: '' },
  });
  server = await startApp({ clock, env: { ...settings, REDIS_URL: '' } });
});
afterAll(async () => {
  await Promise.all([embedded.stop(), server.stop()]);
  await folder.dispose();
});

async function populate(app: TestApp): Promise<void> {
  const { db, bus, worker } = app.services;
  const admin = app.as('admin');
  const vin = newVin();
  const userId = (await succeeds(admin.get('/me'))).id;
  await app.ingest([...scenario('commute', vin), ...scenario('road-trip', vin)], admin);
  const vehicleId = await app.vehicleId(vin);
  await succeeds(admin.put(`/admin/vehicles/${vehicleId}/owner`, { subject: 'admin' }));
  const [{ latitude, longitude }] = (await db.query('select latitude, longitude from charges')) as [Input];
  await succeeds(admin.post('/geofences', { name: 'Café "Ø"', latitude, longitude, radius: 200 }));
  const rows = new Rows(db, { userId, vehicleId, vehicleMarker: 'car', userMarker: 'user' });
  for (const procedure of reads) {
    const ids: Record<string, number> = {};
    for (const { param, table } of procedure.meta.access.resources) {
      const derived = ['drives', 'charges'].includes(table);
      const [first] = derived
        ? await db.query<{ id: number }>(`select id from ${table} order by started_at desc`)
        : [];
      ids[param] = first?.id ?? (await rows.idIn(table));
    }
    inputs.set(procedure.path, inputFor(procedure, ids));
  }
  bus.publish(accessChanged);
  await worker.drain();
  await app.services.usage.flush();
}

async function answers(app: TestApp): Promise<Record<string, unknown>> {
  const client = new Client(app.url, { [HEADER]: 'admin' });
  const replies: Record<string, unknown> = {};
  for (const procedure of reads) {
    const reply = await client.rest(procedure, inputs.get(procedure.path) ?? {});
    // Parsed, since the order of an object's keys is no part of the answer.
    const text = reply.replaceAll(app.url, '').replaceAll(CURSORS, '$1');
    replies[procedure.path] = /^[[{]/.test(text) ? JSON.parse(text) : text;
  }
  return replies;
}

test('every read answers the same after a move to PostgreSQL, and after the move back', async () => {
  expect([embedded.services.db.embedded, server.services.db.embedded]).toEqual([true, false]);
  await populate(embedded);
  // The target has answered about other data, so that a cache which outlives the restore shows.
  const other = { vin: newVin(), field: 'BatteryLevel', value: 3, ts: '2026-04-12T11:59:00Z' };
  await server.ingest([other], server.as('admin'));
  await answers(server);
  // On one clock the two admins were made at one instant, as only those of an install and its copy are.
  await server.services.db.query('update users set created_at = now()');
  await writeBackup(embedded.services.db, file('out'), { now: clock.now() });
  const expected = await answers(embedded);
  expect(
    Object.values(expected).filter((reply) => !JSON.stringify(reply).includes('"code":')).length,
  ).toBeGreaterThan(reads.length * 0.8);

  // From another process and without Redis, so the server has to notice by itself.
  const noticed = new Promise((resolve) => server.services.bus.subscribe(restored, resolve));
  expect(await runVoltrail(server.env, ['restore', file('out'), '--force'])).toMatchObject({ code: 0 });
  server.services.scheduler.wake('restore-watch');
  await noticed;
  await writeBackup(server.services.db, file('back'), { now: clock.now() });
  expect.soft(await answers(server)).toEqual(expected);

  await embedded.services.registry.delete(1);
  await restoreInstall(embedded.services, file('back'), { force: true });
  expect(await answers(embedded)).toEqual(expected);
});

test('a full disk leaves no file', async () => {
  const limited = [
    '-c',
    'ulimit -f 2; exec "$@"',
    'sh',
    process.execPath,
    VOLTRAIL,
    'backup',
    file('full/backup'),
  ];
  const outcome = await launch('/bin/sh', limited, { env: server.env, cwd: folder.env.DATA_DIR }).exited;
  expect(outcome).toMatchObject({ code: 1, stderr: expect.stringContaining('the disk is full') });
  expect(await readdir(file('full'))).toEqual([]);
});
