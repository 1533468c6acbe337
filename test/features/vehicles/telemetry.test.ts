import { afterAll, beforeAll, expect, it } from 'vitest';
import { formatTimestamp, MINUTE, SECOND, toMicros } from '../../../src/domain/time.js';
import { startApp, type TestApp } from '../../support/app.js';
import { newVin, scenario } from '../../support/scenarios.js';

let app: TestApp;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const ts = '2026-03-02T06:00:00.123456789Z';
const live = async (vin: string) =>
  (await app.get(`/vehicles/${await app.vehicleId(vin)}/live`)).body.signals;

it('keeps the good signals of a batch, and names and buries the bad ones', async () => {
  const vin = newVin();
  const { status, body } = await app.post('/telemetry/ingest', {
    signals: [
      { vin, field: 'Odometer', value: '10', ts },
      { vin, field: 'VehicleName', value: 'a\0b', ts },
      { vin, field: 'Soc', value: 'NaN', ts },
      { vin, field: 'Soc', value: 50, ts: '2026-02-30T00:00:00Z' },
      { vin: 'short', field: 'Soc', value: 50, ts },
      7,
      { vin, field: 'Novelty', value: { quote: '"\\{,}', list: [1, null] }, ts },
    ],
  });
  expect(status).toBe(200);
  expect(body).toMatchObject({ accepted: 2, duplicates: 0 });
  expect(body.rejected.map(({ index }) => index)).toEqual([1, 2, 3, 4, 5]);
  expect((await app.get(`/telemetry/dead-letters?vin=${vin}`)).body.map(({ code }) => code)).toEqual([
    'invalid_ts',
    'invalid_value',
    'invalid_value',
  ]);
  expect((await app.get(`/vehicles/${await app.vehicleId(vin)}/signals/Novelty`)).body).toEqual([
    { ts: '2026-03-02T06:00:00.123456Z', value: { quote: '"\\{,}', list: [1, null] } },
  ]);
  expect((await live(vin)).Odometer.value).toBeCloseTo(16_093.44);
});

it('rejects only the signal that meets a damaged chunk, and fails whole when the schema is at fault', async () => {
  const { db, intake } = app.services;
  const vin = newVin();
  await intake.append([{ vin, field: 'Soc', value: 1, ts: toMicros('2024-01-01T00:00:00Z') }], {
    importId: 1,
  });
  await db.query("update signal_chunks set data = '' where vehicle_id = $1", [await app.vehicleId(vin)]);
  const signals = [
    { vin, field: 'Soc', value: 2, ts: '2024-01-01T00:00:00Z' },
    { vin: newVin(), field: 'Soc', value: 3, ts },
  ];
  const { status, body } = await app.post('/telemetry/ingest', { signals });
  expect([status, body.rejected]).toEqual([200, [{ index: 0, reason: expect.stringContaining('damaged') }]]);
  expect((await live(signals[1]?.vin as string)).Soc.value).toBe(3);

  await db.query('alter table signals rename column source to origin');
  const failed = await app.post('/telemetry/ingest', { signals });
  await db.query('alter table signals rename column origin to source');
  expect(failed.status).toBe(500);
  expect((await app.get(`/telemetry/dead-letters?vin=${vin}`)).body).toHaveLength(1);
  await app.services.registry.delete(await app.vehicleId(vin));
});

it('keeps the first of two values for one instant, and counts the other', async () => {
  const vin = newVin();
  const signal = (value: number) => ({ vin, field: 'Soc', value, ts });
  expect(await app.ingest([signal(50), signal(51)])).toMatchObject({ accepted: 1, duplicates: 1 });
  expect(await app.ingest([signal(52), signal(50)])).toMatchObject({ accepted: 0, duplicates: 2 });
  expect((await live(vin)).Soc.value).toBe(50);
  expect(await app.services.metrics.metrics()).toContain('voltrail_signals_total{outcome="conflict"} 2');
});

it('shows the newest value, which a stamp in the future does not block, also after a restart', async () => {
  const vin = newVin();
  const now = app.services.clock.now();
  const at = (offset: number, field: string, value: number) => ({
    vin,
    field,
    value,
    ts: formatTimestamp(now + offset),
  });
  await app.ingest([at(0, 'Soc', 60), at(-MINUTE, 'Soc', 61), at(50 * MINUTE, 'InsideTemp', 99)]);
  await app.ingest([at(SECOND, 'InsideTemp', 21)]);
  const before = await live(vin);
  expect(before).toMatchObject({ Soc: { value: 60 }, InsideTemp: { value: 21 } });
  await app.restart();
  await app.ingest([at(-2 * MINUTE, 'Soc', 62)]);
  expect(await live(vin)).toEqual(before);
});

it('thins a long history and keeps its extremes', async () => {
  const vin = newVin();
  const start = app.services.clock.now() - 3000 * SECOND;
  const valueAt = (index: number) => ({ 777: 45, 2001: -12 })[index] ?? 20 + (index % 3);
  await app.ingest(
    Array.from({ length: 3000 }, (_, index) => ({
      vin,
      field: 'InsideTemp',
      value: valueAt(index),
      ts: formatTimestamp(start + index * SECOND),
    })),
  );
  const path = `/vehicles/${await app.vehicleId(vin)}/signals/InsideTemp`;
  const values = (await app.get(`${path}?points=20`)).body.map(({ value }) => value);
  expect(values).toHaveLength(20);
  expect(values).toEqual(expect.arrayContaining([45, -12]));
  expect((await app.get(`${path}?limit=10000`)).body).toHaveLength(3000);
});

it('deletes a vehicle with all its data, and it stays deleted', async () => {
  const vin = newVin();
  await app.ingest(scenario('commute', vin));
  await app.post('/telemetry/ingest', { signals: [{ vin, field: 'Soc', value: 1 }] });
  const id = await app.vehicleId(vin);
  expect((await app.get(`/vehicles/${id}`)).body).toMatchObject({ vin, model: 'Model 3' });
  expect(await app.delete(`/vehicles/${id}`)).toMatchObject({
    status: 200,
    body: { message: expect.any(String) },
  });

  const { body } = await app.post('/telemetry/ingest', {
    signals: [{ vin, field: 'Soc', value: 1, ts }, { vin }],
  });
  expect(body.rejected[0]).toEqual({ index: 0, reason: 'This vehicle was deleted.' });
  expect((await app.get('/vehicles')).body.map((vehicle) => vehicle.vin)).not.toContain(vin);
  expect((await app.get(`/vehicles/${id}/live`)).status).toBe(404);
  expect((await app.get(`/telemetry/dead-letters?vin=${vin}`)).body).toEqual([]);

  const { db } = app.services;
  const tables = await db.query<{ name: string }>(
    // What the vendor billed outlives the vehicle, and so do the ids that the change feed reports as gone.
    `select table_name as name from information_schema.columns
     where column_name = 'vehicle_id' and table_schema = 'public' and table_name not in ('api_usage', 'changes', 'pending_changes')`,
  );
  expect(tables.length).toBeGreaterThan(5);
  for (const { name } of tables)
    expect(await db.query(`select from ${name} where vehicle_id = ${id}`), name).toEqual([]);
});

it('refuses one absurdly nested value and keeps its neighbour', async () => {
  const signal = (field: string, value: string) =>
    `{"vin":"${newVin()}","field":"${field}","ts":"${ts}","value":${value}}`;
  const body = `{"signals":[${signal('Deep', '['.repeat(100_000) + ']'.repeat(100_000))},${signal('Soc', '5')}]}`;
  const reply = await fetch(`${app.url}/api/v1/telemetry/ingest`, { method: 'POST', body });
  expect(await reply.json()).toMatchObject({ accepted: 1, rejected: [{ index: 0 }] });
});

it('refuses a body of millions of brackets before parsing it', async () => {
  const response = await fetch(`${app.url}/api/v1/telemetry/ingest`, {
    method: 'POST',
    body: '['.repeat(5e6),
  });
  expect([response.status, (await response.json()).error]).toEqual([
    413,
    'The request body holds over 2000000 JSON values.',
  ]);
});
