import { existsSync } from 'node:fs';
import { copyFile, readdir, readFile, rm, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { DAY } from '../../../../src/domain/time.js';
import { pruneBackups } from '../../../../src/features/transfer/backups/retention.js';
import { S3Bucket } from '../../../../src/features/transfer/backups/s3.js';
import { storageOf } from '../../../../src/features/transfer/backups/storage.js';
import { backupFolder } from '../../../../src/platform/backup/index.js';
import { startApp, type TestApp } from '../../../support/app.js';
import { ManualClock } from '../../../support/clock.js';
import { SECRET, startS3 } from './s3-stand-in.js';

const clock = new ManualClock('2026-03-02T00:00:00Z');
const headers = { 'x-forwarded-user': 'alice' };
let app: TestApp;
let admin: ReturnType<TestApp['as']>;
let s3: Awaited<ReturnType<typeof startS3>>;

beforeAll(async () => {
  s3 = await startS3();
  app = await startApp({
    clock,
    env: { ...s3.env, FORWARD_AUTH_HEADER: 'X-Forwarded-User', RATE_LIMIT_PER_MIN: '0' },
  });
  admin = app.as('alice');
  await admin.get('/backup/runs');
});
afterAll(async () => {
  await app.stop();
  s3.stop();
});

const ended = (id: number) =>
  vi.waitFor(async () => {
    const { body } = await admin.get(`/backup/runs/${id}`);
    expect(['completed', 'failed']).toContain(body.status);
    return body;
  }, 20_000);
const backUp = async (path = '/backup/quick') => ended((await admin.post(path)).body.id);
const pathOf = (run: { filename: string }) => join(backupFolder(app.services.config), run.filename);
const verify = async (run: { id: number }) => (await admin.post(`/backup/runs/${run.id}/verify`)).body;
const runsOf = async (config: { id: number }) =>
  (await admin.get(`/backup/runs?config_id=${config.id}`)).body;
const createConfig = async (fields: object) =>
  (
    await admin.post('/backup/configs', {
      name: 'Nightly',
      schedule: '30 3 * * *',
      enabled: false,
      ...fields,
    })
  ).body;

async function download(run: { id: number }) {
  const response = await fetch(`${app.url}/api/v1/backup/runs/${run.id}/download`, { headers });
  return Buffer.from(await response.arrayBuffer());
}

async function upload(file: Buffer) {
  const response = await fetch(`${app.url}/api/v1/backup/upload`, {
    method: 'POST',
    headers: { ...headers, 'content-type': 'application/octet-stream' },
    body: new Uint8Array(file),
  });
  return { status: response.status, body: (await response.json()) as { id: number } };
}

test('a backup is previewed, verified, downloaded by admins only, and deleted', async () => {
  const run = await backUp();
  expect(run).toMatchObject({ status: 'completed', error: null, valid: null });
  expect((await admin.get(`/backup/runs/${run.id}/preview`)).body.tables).toContainEqual({
    name: 'users',
    rows: 1,
  });
  expect(await verify(run)).toEqual({ valid: true, checksum: run.checksum, error: null });
  expect((await download(run)).equals(await readFile(pathOf(run)))).toBe(true);
  expect((await admin.get('/system/audit')).body).toContainEqual(
    expect.objectContaining({ action: 'backups.download', actor: 'alice', details: { run_id: run.id } }),
  );
  expect((await app.as('bob').get(`/backup/runs/${run.id}/download`)).status).toBe(403);
  await admin.delete(`/backup/runs/${run.id}`);
  expect(existsSync(pathOf(run))).toBe(false);
  expect((await admin.get(`/backup/runs/${run.id}`)).status).toBe(404);
});

test('a schedule runs once, however many replicas look and however many runs were missed', async () => {
  expect((await admin.post('/backup/configs', { name: 'x', schedule: 'nightly' })).status).toBe(400);
  const config = await createConfig({ enabled: true });
  expect(config.next_run_at).toMatch(/^2026-03-02T03:30:00/);
  clock.advance(3 * DAY);
  await Promise.all([app.runJob('backup-schedules'), app.runJob('backup-schedules')]);
  const runs = await runsOf(config);
  expect(runs).toHaveLength(1);
  expect(await ended(runs[0].id)).toMatchObject({ status: 'completed', origin: 'schedule' });
  const path = `/backup/configs/${config.id}`;
  expect((await admin.get(path)).body.next_run_at).toMatch(/^2026-03-05T03:30:00/);
  expect((await admin.put(path, { enabled: false })).body).toMatchObject({
    name: 'Nightly',
    next_run_at: null,
  });
  await admin.delete(path);
  expect((await verify(runs[0])).valid).toBe(true);
});

test('a schedule follows the zone of the admin who last set it', async () => {
  const path = `/backup/configs/${(await createConfig({ enabled: true })).id}`;
  const timing = async () => {
    const { timezone, next_run_at } = (await admin.get(path)).body;
    return `${timezone} ${next_run_at.slice(11, 16)}`;
  };
  await admin.put('/settings', { timezone: 'Asia/Tokyo' });
  await expect.poll(timing).toBe('Asia/Tokyo 18:30');

  const carol = app.as('carol');
  await carol.put('/settings', { timezone: 'Asia/Kolkata' });
  const { id } = (await admin.get('/admin/users')).body.find(({ subject }) => subject === 'carol');
  expect((await admin.put(`/admin/users/${id}`, { role: 'admin' })).status).toBe(200);
  await carol.put(path, { name: 'Renamed' });
  expect(await timing()).toBe('Asia/Tokyo 18:30');
  await carol.put(path, { schedule: '30 3 * * *' });
  await admin.put('/settings', { timezone: 'UTC' });
  await carol.put('/settings', { timezone: 'Asia/Dubai' });
  await expect.poll(timing).toBe('Asia/Dubai 23:30');
  await admin.delete(path);
});

test('retention keeps the newest good backup, passing over replaced and missing files', async () => {
  const config = await createConfig({ retention_days: 2 });
  const trigger = () => backUp(`/backup/configs/${config.id}/trigger`);
  const old = await trigger();
  clock.advance(DAY);
  const [good, replaced, missing] = [await trigger(), await trigger(), await trigger()];
  await copyFile(pathOf(old), pathOf(replaced));
  await rm(pathOf(missing));
  expect((await verify(replaced)).error).toMatch(/not the one/);
  expect((await admin.get(`/backup/runs/${missing.id}/download`)).status).toBe(410);
  await pruneBackups(app.services);
  expect(await runsOf(config)).toHaveLength(4);
  clock.advance(3 * DAY);
  // The clock has woken the job's own run too. Whichever ends first must leave nothing undone.
  const prunings = [pruneBackups(app.services), pruneBackups(app.services)];
  await Promise.race(prunings);
  expect(await runsOf(config)).toMatchObject([{ id: good.id }]);
  await Promise.all(prunings);
  expect(app.logLines.join()).not.toContain('Expired backups could not be removed');
  expect([old, good].map((run) => existsSync(pathOf(run)))).toEqual([false, true]);
});

test('a run that a crash cut short becomes failed', async () => {
  const [run] = await app.services.db.query<{ id: number }>(
    `insert into backup_runs (origin, status, storage_type, location, created_at)
     values ('manual', 'running', 'local', 'cut-short', now()) returning id`,
  );
  await app.services.queue.add(app.services.db, 'backups', [0]);
  expect((await ended(run?.id ?? 0)).error).toMatch(/server stopped/);
  expect((await admin.get(`/backup/runs/${run?.id}/preview`)).status).toBe(409);
});

test('a backup goes to S3 and comes back, and a failed upload leaves no parts and shows no secret', async () => {
  const trigger = `/backup/configs/${(await createConfig({ storage_type: 's3' })).id}/trigger`;
  const run = await backUp(trigger);
  expect(existsSync(pathOf(run))).toBe(false);
  expect(s3.objects.get(`/cars/voltrail/${run.filename}`)?.equals(await download(run))).toBe(true);
  expect((await verify(run)).valid).toBe(true);
  await admin.delete(`/backup/runs/${run.id}`);
  s3.state.failsToComplete = true;
  const failed = await backUp(trigger);
  s3.state.failsToComplete = false;
  expect(failed).toMatchObject({ status: 'failed', error: 'S3 did not complete the upload (InvalidPart).' });
  expect([s3.objects.size, s3.uploads.size]).toEqual([0, 0]);
  expect(app.logLines.join()).not.toContain(SECRET);
});

test('a large file is sent in parts, and wrong or missing keys are named', async () => {
  const { config } = app.services;
  const path = join(config.DATA_DIR, 'large');
  const file = Buffer.alloc(2 ** 23 + 5, 'seven b');
  const { signal } = new AbortController();
  await writeFile(path, file);
  s3.state.partSizes.length = 0;
  await new S3Bucket(config).put('large', path, signal);
  expect(s3.state.partSizes).toEqual([2 ** 23, 5]);
  expect(s3.objects.get('/cars/large')?.equals(file)).toBe(true);
  const wrong = new S3Bucket({ ...config, BACKUP_S3_SECRET_ACCESS_KEY: 'wrong' });
  await expect(wrong.put('large', path, signal)).rejects.toThrow('403 (SignatureDoesNotMatch)');
  expect(() => storageOf({ ...config, BACKUP_S3_BUCKET: undefined }, 's3')).toThrow('BACKUP_S3_BUCKET');
});

test('an upload becomes a run only if it verifies, and a restore keeps the list of runs', async () => {
  await admin.post('/geofences', { name: 'Before', latitude: 1, longitude: 1, radius: 50 });
  const { next } = (await admin.get('/changes?types=geofence')).body;
  const run = await backUp();
  const file = await download(run);
  await admin.post('/geofences', { name: 'After', latitude: 2, longitude: 2, radius: 50 });
  for (const bad of [Buffer.alloc(0), file.subarray(0, -10)]) expect((await upload(bad)).status).toBe(422);
  expect(await readdir(join(backupFolder(app.services.config), '.scratch'))).toEqual([]);
  const uploaded = await upload(file);
  expect(uploaded).toMatchObject({ status: 201, body: { origin: 'upload', checksum: run.checksum } });

  await truncate(pathOf(run), 100);
  expect((await admin.post(`/backup/runs/${run.id}/restore`, { force: true })).status).toBe(422);
  const restore = `/backup/runs/${uploaded.body.id}/restore`;
  expect((await admin.post(restore, {})).status).toBe(409);
  expect((await admin.get('/geofences')).body).toHaveLength(2);
  const runs = (await admin.get('/backup/runs')).body;
  expect((await admin.post(restore, { force: true })).body).toMatchObject({
    backup: { checksum: run.checksum },
  });
  expect((await admin.get('/geofences')).body).toMatchObject([{ name: 'Before' }]);
  expect((await admin.get('/changes?types=geofence')).body.changes).toMatchObject([
    { record: { name: 'Before' } },
  ]);
  expect(await admin.get(`/changes?after=${next}`)).toMatchObject({
    status: 410,
    body: { code: 'CURSOR_EXPIRED' },
  });
  expect((await admin.get('/backup/runs')).body).toEqual(runs);
  expect((await backUp()).status).toBe('completed');
});
