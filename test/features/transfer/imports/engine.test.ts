import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { importTask } from '../../../../src/cli/tasks/import.js';
import type { Signal } from '../../../../src/domain/signals/types.js';
import { MINUTE, toMicros } from '../../../../src/domain/time.js';
import { accessChanged } from '../../../../src/features/accounts/access/cache.js';
import { ImportRun } from '../../../../src/features/transfer/imports/engine.js';
import { runImport } from '../../../../src/features/transfer/imports/run.js';
import type { CarryOver } from '../../../../src/features/transfer/imports/source.js';
import { createImport } from '../../../../src/features/transfer/imports/store.js';
import { undoImport } from '../../../../src/features/transfer/imports/undo.js';
import { VIN as SAMPLE_VIN, TESLAFI } from '../../../fuzz/samples.js';
import { startApp, type TestApp } from '../../../support/app.js';

const START = toMicros('2025-03-01T10:00:00Z');
const vinOf = (number: number) => `5YJ3E1EA7KF${String(number).padStart(6, '0')}`;
let app: TestApp;

beforeAll(async () => {
  app = await startApp({ env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User', RATE_LIMIT_PER_MIN: '0' } });
  for (const user of ['admin', 'bob']) await app.as(user).get('/imports');
});
afterAll(() => app?.stop());

function readings(vin: string, count: number): string {
  const line = (index: number) =>
    JSON.stringify({
      vin,
      field: 'InsideTemp',
      value: index % 30,
      ts: new Date(START / 1000 + index * 1000),
    });
  return `${Array.from({ length: count }, (_, index) => line(index)).join('\n')}\n`;
}

async function upload(user: string, body: string, query = '') {
  const response = await fetch(`${app.url}/api/v1/export/jobs/import?name=mine.jsonl${query}`, {
    method: 'POST',
    headers: { 'x-forwarded-user': user, 'content-type': 'application/octet-stream' },
    body,
  });
  return { status: response.status, body: (await response.json()) as { id: number; error: string } };
}

const ended = (user: string, id: number) =>
  vi.waitFor(async () => {
    const { body } = await app.as(user).get(`/imports/${id}`);
    expect(['completed', 'failed']).toContain(body.status);
    return body;
  }, 20_000);

const rows = (sql: string) => app.services.db.query(sql);

test('a dry run changes nothing, starts for real without an upload, repeats to no effect, and is undone', async () => {
  const [admin, vin] = [app.as('admin'), vinOf(1)];
  const content = `${readings(vin, 3)}not JSON\n`;
  const { status, body } = await upload('admin', content, '&dry_run=true');
  expect(status).toBe(202);
  expect(await ended('admin', body.id)).toMatchObject({
    accepted: 3,
    duplicates: null,
    refused: 1,
    can_start: true,
  });
  expect(await app.services.registry.idOf(vin)).toBeUndefined();

  expect((await admin.post(`/imports/${body.id}/start`, {})).status).toBe(202);
  expect(await ended('admin', body.id)).toMatchObject({
    dry_run: false,
    accepted: 3,
    refused: 1,
    progress: 1,
  });
  expect((await admin.get(`/imports/${body.id}/refusals`)).body).toEqual([
    { where: 'line 4', reason: 'The line is not valid JSON.' },
  ]);
  expect((await admin.get('/vehicles')).body).toMatchObject([{ vin }]);
  const repeated = await ended('admin', (await upload('admin', content)).body.id);
  expect(repeated).toMatchObject({ accepted: 0, duplicates: 3 });
  await vi.waitFor(async () =>
    expect(await readdir(join(app.services.config.DATA_DIR, 'uploads'))).toEqual([]),
  );

  expect((await admin.post(`/imports/${body.id}/undo`)).body.status).toBe('undone');
  await admin.post(`/imports/${repeated.id}/undo`);
  expect((await admin.get('/vehicles')).body).toEqual([]);
  expect(await rows('select vin from deleted_vehicles')).toEqual([]);
});

test('a member cannot claim a VIN with a file', async () => {
  const { body } = await upload('bob', readings(vinOf(9), 3));
  expect(await ended('bob', body.id)).toMatchObject({ accepted: 0, refused: 3 });
  expect(await app.services.registry.idOf(vinOf(9))).toBeUndefined();
});

test("refuses rows for another's car, and for an unclaimed one unless an admin imports", async () => {
  const [bobs, unclaimed] = [vinOf(2), vinOf(3)];
  await app.services.registry.resolve([unclaimed]);
  await app.services.db.query(
    "insert into vehicles (vin, owner_id) select $1, id from users where subject = 'bob'",
    [bobs],
  );
  app.services.bus.publish(accessChanged);
  const content = readings(bobs, 2) + readings(unclaimed, 3);
  const byBob = await ended('bob', (await upload('bob', content)).body.id);
  expect(byBob).toMatchObject({ accepted: 2, refused: 3, report: { vehicles: [{ vin: bobs }] } });
  const byAdmin = await ended('admin', (await upload('admin', content)).body.id);
  expect(byAdmin).toMatchObject({ accepted: 3, refused: 2, report: { vehicles: [{ vin: unclaimed }] } });
  expect((await app.as('bob').get(`/imports/${byAdmin.id}`)).status).toBe(403);
});

test.for([
  ['PGDMP\x01\x0e', 'pg_restore'],
  ['PK\x03\x04', 'Unpack it'],
  ['VOLTRAIL BACKUP 1\n', 'voltrail restore'],
  ['', 'mine.jsonl: it is empty'],
] as const)('says what to do with %j', async ([content, advice]) => {
  expect(await upload('bob', content)).toMatchObject({
    status: 400,
    body: { error: expect.stringContaining(advice) },
  });
});

test('resumes the same import after the last stored batch', async () => {
  const { services } = app;
  const path = join(services.config.DATA_DIR, 'long.jsonl');
  await writeFile(path, readings(vinOf(4), 5010));
  const crash = () => {
    throw new Error('crash');
  };
  await expect(runImport(services, path, { onProgress: crash })).rejects.toThrow('crash');
  const [failed] = (await app.as('admin').get('/imports')).body;
  expect(failed).toMatchObject({ status: 'failed', accepted: 5000 });
  expect(await runImport(services, path)).toMatchObject({
    id: failed.id,
    status: 'completed',
    accepted: 5010,
    duplicates: 0,
  });
});

test('an upload that a stop cut short goes on at the next start', async () => {
  const { body } = await upload('admin', readings(vinOf(5), 3), '&dry_run=true');
  await ended('admin', body.id);
  await rows(
    `update imports set status = 'running', dry_run = false, batches_done = 0, accepted = 0 where id = ${body.id}`,
  );
  await app.services.queue.stop();
  await app.services.queue.add(app.services.db, 'imports', [body.id]);
  await app.restart();
  expect(await ended('admin', body.id)).toMatchObject({ status: 'completed', accepted: 3, duplicates: 0 });
});

test("a database's password reaches no reply, table or log", async () => {
  // The app's own HTTP port: it answers, but not as PostgreSQL does.
  const url = `postgres://teslamate:hunter2@${new URL(app.url).host}/teslamate`;
  expect((await app.as('bob').post('/imports/teslamate', { url })).status).toBe(403);
  const { body } = await app.as('admin').post('/imports/teslamate', { url });
  const result = await ended('admin', body.id);
  expect(result.status).toBe('failed');
  expect(JSON.stringify([result, await rows('select * from imports'), app.logLines])).not.toContain(
    'hunter2',
  );
});

test('carries over names, geofences, costs and addresses, and takes back only what the user has not touched', async () => {
  const { services } = app;
  const [admin, vin] = [app.as('admin'), vinOf(6)];
  const spot = { latitude: 59.91, longitude: 10.75 };
  const at = (minute: number) => START + minute * MINUTE;
  const charge = (from: number): Signal[] =>
    [0, 5, 10, 11].flatMap((minute) =>
      Object.entries({
        Location: spot,
        DetailedChargeState: minute === 11 ? 'Disconnected' : 'Charging',
        DCChargingEnergyIn: Math.min(minute, 10) * 500,
      }).map(([field, value]) => ({ vin, field, value, ts: at(from + minute) })),
    );
  const fence = {
    longitude: 10,
    radius_m: 50,
    price_per_kwh: 0.25,
    price_per_minute: null,
    session_fee: null,
  };
  const cost = (from: number, to: number, amount: number) => ({
    vin,
    startedAt: at(from),
    endedAt: at(to),
    amount,
    currency: null,
  });
  const extras: CarryOver = {
    vehicles: [{ vin, name: 'Blue', drives: 0, distance_m: 0, charges: 3, energy_added_wh: 10_000 }],
    geofences: [
      { ...fence, name: 'Home', latitude: 50 },
      { ...fence, name: 'Work', latitude: 51 },
    ],
    costs: [cost(0, 4, 1.1), cost(5, 10, 2.2), cost(600, 610, 7), cost(900, 910, 1)],
    addresses: [{ ...spot, latitude: 59.9102, label: 'Storgata 1' }],
  };
  async function bring(signals: Signal[], rest: CarryOver) {
    const row = await createImport(services, {
      owner_id: 1,
      name: 'made',
      format: 'made',
      dry_run: false,
      options: { currency: 'NOK' },
      content_hash: null,
      stored_file: null,
    });
    await new ImportRun(services, row, { caller: null }).run({
      format: 'made',
      redact: (message) => message,
      async *read() {
        yield { signals, rowsTaken: signals.length, refusals: [], progress: 1 };
        return rest;
      },
    });
    return row;
  }
  const charges = () => rows('select manual_cost, manual_currency, place from charges order by started_at');
  const signals = [...charge(0), ...charge(600)];
  await bring(signals, { vehicles: [] });
  await rows(
    `update charges set manual_cost = 9, manual_currency = 'EUR' where started_at > '2025-03-01T15:00Z'`,
  );
  const before = await charges();

  const first = await bring(signals, extras);
  expect(first.report).toMatchObject({
    geofences: 2,
    addresses: 1,
    warnings: [expect.stringContaining('no charge was found for 1')],
    vehicles: [{ source: { charges: 3 }, ours: { charges: 2, energy_added_wh: 10_000, gaps: 0 } }],
  });
  const second = await bring(signals, extras);
  expect(second.report).toMatchObject({ geofences: 0, costs: 0, addresses: 0 });
  expect(await charges()).toEqual([
    { manual_cost: 3.3, manual_currency: 'NOK', place: 'Storgata 1' },
    { manual_cost: 9, manual_currency: 'EUR', place: 'Storgata 1' },
  ]);
  expect((await admin.get(`/vehicles/${await app.vehicleId(vin)}`)).body.display_name).toBe('Blue');
  const [home] = (await admin.get('/geofences')).body;
  expect(home).toMatchObject({ name: 'Home', cost_per_kwh: 0.25, currency: 'NOK' });
  await admin.put(`/geofences/${home.id}`, { radius: 80 });

  await undoImport(services, first.id);
  await undoImport(services, second.id);
  expect(await charges()).toEqual(before);
  expect((await admin.get('/geofences')).body).toMatchObject([{ name: 'Home' }]);
  expect((await admin.get(`/vehicles/${await app.vehicleId(vin)}`)).body.display_name).toBeNull();
});

test('an undo takes its values out of live state', async () => {
  const { services } = app;
  const vin = vinOf(7);
  await app.ingest([{ vin, field: 'InsideTemp', value: 20, ts: '2025-01-01T00:00:00Z' }], app.as('admin'));
  const path = join(services.config.DATA_DIR, 'newer.jsonl');
  await writeFile(path, readings(vin, 2));
  const insideTemp = async () => (await services.live.of(await app.vehicleId(vin))).get('InsideTemp')?.value;
  const { id } = await runImport(services, path);
  expect(await insideTemp()).toBe(1);
  await undoImport(services, id);
  expect(await insideTemp()).toBe(20);
});

test("the command's report calls a logger by its name", async () => {
  const path = join(app.services.config.DATA_DIR, 'logger.csv');
  await writeFile(path, TESLAFI.toString().replaceAll(SAMPLE_VIN, vinOf(990)));
  const print = vi.fn();
  const files = [{ path, name: 'logger.csv' }];
  await importTask(app.services, { files, timezone: 'UTC' }, { print, warn() {}, progress() {} });
  expect(print).toHaveBeenLastCalledWith(expect.stringContaining('rows as a TeslaFi export.'));
});
