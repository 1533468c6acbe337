import { readdir, readFile, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { pruneUploads } from '../../../../src/features/transfer/imports/upkeep.js';
import { startApp, type TestApp } from '../../../support/app.js';
import { HOME, MARKER, sampleTables, VINS } from '../../../support/teslalogger/history.js';
import { dumpOf } from '../../../support/teslalogger/tables.js';

const BACKUP = await readFile(new URL('../../../fixtures/formats/teslalogger.gz', import.meta.url));
let app: TestApp;

beforeAll(async () => {
  app = await startApp({ env: { RATE_LIMIT_PER_MIN: '0', LOG_LEVEL: 'debug' } });
});
afterAll(() => app?.stop());

const ended = (id: number) =>
  vi.waitFor(async () => {
    const { body } = await app.get(`/imports/${id}`);
    expect(['completed', 'failed']).toContain(body.status);
    return body;
  }, 20_000);

async function upload(body: string | Buffer, query = '') {
  const headers = { 'content-type': 'application/octet-stream' };
  const response = await fetch(`${app.url}/api/v1/export/jobs/import?${query}`, {
    method: 'POST',
    headers,
    body,
  });
  return ended(((await response.json()) as { id: number }).id);
}

async function start(id: number, options: object) {
  expect((await app.post(`/imports/${id}/start`, options)).status).toBe(202);
  return ended(id);
}

const rows = (sql: string) => app.services.db.query<Record<string, unknown>>(sql);
const uploads = (file = '') => join(app.services.config.DATA_DIR, 'uploads', file);

/** Every table, and so whatever a backup would hold, with the log and the kept uploads. */
async function everythingKept(): Promise<string> {
  const kept = [...app.logLines];
  for (const { tablename } of await rows("select tablename from pg_tables where schemaname = 'public'"))
    kept.push(JSON.stringify(await rows(`select t::text from "${tablename}" t`)));
  for (const file of await readdir(uploads())) {
    const bytes = await readFile(uploads(file));
    kept.push(String(bytes[0] === 0x1f ? gunzipSync(bytes) : bytes));
  }
  return kept.join('\n');
}

test('a backup is asked for its zone, tried, imported, put right and undone, and leaves no token', async () => {
  const { id, ...unzoned } = await upload(BACKUP);
  expect(unzoned).toMatchObject({
    format: 'teslalogger',
    can_start: true,
    error: expect.stringContaining('--timezone'),
  });
  expect(await everythingKept()).toContain(VINS[0]);
  expect(await everythingKept()).not.toContain(MARKER);

  const tried = await start(id, { timezone: 'Europe/Helsinki', dry_run: true });
  expect(tried.report.vehicles[0]).toMatchObject({ source: { drives: 2 }, ours: null });
  expect((await app.get('/vehicles')).body).toEqual([]);
  expect((await start(id, {})).status).toBe('completed');

  const again = await upload(BACKUP, 'timezone=Europe/Berlin');
  expect(again).toMatchObject({ status: 'failed', accepted: 0, conflicts: [{ import_id: id }] });
  const { report } = await start(again.id, { replace: true });
  expect(report.vehicles).toMatchObject([
    {
      name: "Blå 'bil' 🚗",
      from: expect.stringContaining('2024-10-26T16:00:00'),
      source: { drives: 2, distance_m: 32_000, charges: 1, energy_added_wh: 9000 },
      ours: {
        drives: 2,
        distance_m: 32_000,
        charges: 2,
        energy_added_wh: 9000,
        gaps: 0,
        inferred_charges: 0,
      },
    },
    { vin: VINS[1], source: { drives: 1 }, ours: { drives: 2, distance_m: 9000 } },
  ]);
  const charges = await rows('select cost::float8, currency from charges order by started_at');
  expect(charges).toEqual([0.9, 1.8].map((cost) => ({ cost, currency: 'CHF' })));
  const drives = await app.get(`/drives?vehicle_id=${report.vehicles[0].vehicle_id}`);
  expect(JSON.stringify(drives.body)).toContain(JSON.stringify(HOME));
  await vi.waitFor(async () => expect(await readdir(uploads())).toEqual([]));
  expect(await everythingKept()).not.toContain(MARKER);

  await app.post(`/imports/${again.id}/undo`);
  expect((await app.get('/vehicles')).body).toEqual([]);
});

test('a malformed row of cars is refused unquoted, and a cut-off backup is not kept', async () => {
  const dump = dumpOf(sampleTables()).replace(/^\(2,'SECRET.*$/m, `(2,'${MARKER}),`);
  const tried = await upload(dump, 'timezone=Europe/Berlin&dry_run=true');
  expect((await app.get(`/imports/${tried.id}/refusals`)).body).toEqual([
    { where: expect.stringMatching(/^cars, line/), reason: expect.stringContaining('malformed') },
  ]);
  const cut = await upload(dump.slice(0, -500), 'timezone=Europe/Berlin&name=cut.sql');
  expect(cut).toMatchObject({
    can_start: false,
    accepted: 0,
    error: expect.stringMatching(/^Cannot read cut.sql: it is cut off/),
  });
  expect(await everythingKept()).not.toContain(MARKER);
});

test('what a crash left of an upload goes after a day', async () => {
  await upload('Kept, 48.137, 11.575\n', 'dry_run=true');
  const kept = await readdir(uploads());
  for (const file of ['arriving.partial', 'left.partial']) await writeFile(uploads(file), '');
  for (const file of [...kept, 'left.partial']) await utimes(uploads(file), 0, 0);
  await pruneUploads(app.services);
  expect((await readdir(uploads())).sort()).toEqual([...kept, 'arriving.partial'].sort());
});

test('the geofence file needs no zone, and is undone', async () => {
  const { id, report } = await upload('Home, 52.108, 13.4, 30, +home\n');
  expect(report.geofences).toBe(1);
  expect((await app.get('/geofences')).body).toMatchObject([{ name: 'Home', radius: 30 }]);
  await app.post(`/imports/${id}/undo`);
  expect((await app.get('/geofences')).body).toEqual([]);
});
