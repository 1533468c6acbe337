import type { inferRouterOutputs } from '@trpc/server';
import { afterAll, beforeAll, expect, expectTypeOf, it } from 'vitest';
import type { AppRouter } from '../../../src/api/router.js';
import { FIELDS } from '../../../src/domain/signals/fields.js';
import { READINGS } from '../../../src/features/vehicles/readings/table.js';
import { startApp, type TestApp } from '../../support/app.js';
import { GRANTS } from '../../support/grafana.js';

const [A, B] = ['5YJ3E1EA7KF000001', '5YJ3E1EA7KF000002'];
const at = (minute: number) => new Date(Date.UTC(2025, 2, 1, 0, minute)).toISOString();
const signal = (vin: string, minute: number, field: string, value: unknown) => ({
  vin,
  field,
  value,
  ts: at(minute),
});
let app: TestApp;
let admin: ReturnType<TestApp['as']>;
const get = async (path: string) => (await admin.get(path)).body;

beforeAll(async () => {
  app = await startApp({
    env: {
      FORWARD_AUTH_HEADER: 'X-Forwarded-User',
      RATE_LIMIT_PER_MIN: '0',
      OTEL_EXPORTER_OTLP_HEADERS: 'key=hush',
    },
  });
  admin = app.as('alice');
  await app.ingest(
    [
      signal(A, 1, 'TpmsPressureFl', 3),
      signal(B, 2, 'TpmsPressureFl', 2),
      signal(A, 3, 'TpmsPressureFr', 2.5),
      signal(A, 1, 'Locked', true),
      signal(A, 2, 'SentryMode', 'Armed'),
      signal(A, 1, 'Version', '2025.2.1'),
      signal(A, 2, 'Version', '2025.2.1 abc123'),
      signal(A, 5, 'SoftwareUpdateVersion', '2025.8.3'),
      signal(A, 6, 'SoftwareUpdateVersion', ' '),
      signal(A, 8, 'Version', '2025.8.3'),
      signal(A, 9, 'SoftwareUpdateVersion', '2025.14.1'),
    ],
    admin,
  );
});
afterAll(() => app.stop());

it('reads only signals that exist', () => {
  const known = Object.values(FIELDS).flatMap(Object.keys);
  const used = Object.values(READINGS).flatMap(({ columns }) =>
    Object.values(columns).flatMap((column) => [...column.anchors, ...column.carried]),
  );
  expect(used.filter((field) => !known.includes(field))).toEqual([]);
});

it('holds values, and pages across vehicles', async () => {
  expectTypeOf<inferRouterOutputs<AppRouter>['tirePressure']['latest']['front_left_pa']>().toEqualTypeOf<
    number | null
  >();
  expect(await get('/tire-pressure/latest')).toMatchObject({
    front_left: 300_000,
    front_right_pa: 250_000,
    rear_left: null,
  });
  expect(await get('/tire-pressure?limit=1&offset=1')).toMatchObject([
    { vehicle_id: await app.vehicleId(B) },
  ]);
  expect(await get(`/tire-pressure?vehicle_id=${await app.vehicleId(A)}&offset=1`)).toMatchObject([
    { front_right: null },
  ]);
  const { data, errors } = await admin.graphql('{ vehicles { tirePressure { frontLeft } } }');
  expect(errors).toBeUndefined();
  expect(data.vehicles.flatMap((car: { tirePressure: unknown[] }) => car.tirePressure)).toHaveLength(3);
});

it('names what changed in a security event', async () => {
  expect(await get('/security')).toMatchObject([
    { event_type: 'sentry_mode', locked: true, sentry_mode: true },
    { details: 'locked: true' },
  ]);
});

it('shows nothing to a user without vehicles', async () => {
  const bob = app.as('bob');
  for (const { path } of Object.values(READINGS)) {
    expect((await bob.get(`/${path}`)).body).toEqual([]);
    expect((await bob.get(`/${path}/latest`)).status).toBe(404);
  }
  expect((await bob.get('/software-updates')).body).toEqual([]);
  expect((await bob.get('/dev-tools/env-check')).status).toBe(403);
});

it('follows software updates, and takes in a late signal', async () => {
  await app.ingest([signal(A, 7, 'Version', '2025.8.3')], admin);
  const updates = await get('/software-updates');
  expect(updates).toMatchObject([
    { version: '2025.14.1', status: 'available', completed_at: null },
    { version: '2025.8.3', status: 'installed', previous_version: '2025.2.1' },
    { version: '2025.2.1', status: 'installed', completed_at: null },
  ]);
  expect([updates[1].started_at, updates[1].completed_at].map(Date.parse)).toEqual(
    [at(5), at(7)].map(Date.parse),
  );
});

it('describes the system without the values of settings', async () => {
  expect(await get('/system/status')).toMatchObject({ status: 'ok', database: 'ok' });
  expect(await get('/system/version')).toMatchObject({ commit: null });
  expect(await get('/system/config-validation')).toMatchObject({
    valid: true,
    warnings: [expect.stringMatching(/^VENDOR_CLIENT_ID/), expect.stringMatching(/^FLEET_TELEMETRY_HOST/)],
  });
  expect(await get('/system/workers')).toContainEqual(expect.objectContaining({ name: 'vehicle-worker' }));
  expect(await get('/system/errors/catalog')).toContainEqual(
    expect.objectContaining({ code: 'READING_NOT_FOUND' }),
  );
  expect(Date.parse((await get('/telemetry')).last_ingested_at)).toBe(Date.parse(at(9)));
  expect((await get('/dev-tools/db-stats')).size_bytes).toBeGreaterThan(0);
  expect(await get('/dev-tools/migration-status')).toMatchObject({ dirty: false });
  expect(await get('/dev-tools/env-check')).toContainEqual({ name: 'OTEL_EXPORTER_OTLP_HEADERS', set: true });
  app.modules.push({ healthChecks: [{ name: 'broken', check: () => Promise.reject(new Error('down')) }] });
  expect(await get('/system/health')).toMatchObject({ status: 'degraded' });
});

it('gives the documented role the views and nothing else', async () => {
  const { db } = app.services;
  // Roles outlive a database, so the transaction is rolled back.
  const attempt = db.transaction(async (tx) => {
    await tx.query(`${GRANTS} set local role grafana;`);
    const [row] = await tx.query<{ time: string; number: number }>(
      `select time, number from reporting.signals where field = 'TpmsPressureFr'`,
    );
    expect([Date.parse(row?.time ?? ''), row?.number]).toEqual([Date.parse(at(3)), 250_000]);
    for (const view of ['vehicles', 'drives', 'charges', 'states'])
      await tx.query(`select * from reporting.${view}`);
    await tx.query('select * from users');
  });
  await expect(attempt).rejects.toThrow('permission denied for table users');
  expect(
    await db.query(
      `select table_name from information_schema.views where table_schema = 'reporting' and is_updatable = 'YES'`,
    ),
  ).toEqual([]);
});
