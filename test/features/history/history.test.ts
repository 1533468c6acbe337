import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startApp, type TestApp } from '../../support/app.js';
import { newVin, scenario } from '../../support/scenarios.js';

let app: TestApp;
let commuter: number;
let traveller: number;

beforeAll(async () => {
  app = await startApp();
  const [first, second] = [newVin(), newVin()];
  await app.ingest([...scenario('commute', first), ...scenario('road-trip', second)]);
  [commuter, traveller] = [await app.vehicleId(first), await app.vehicleId(second)];
});
afterAll(() => app.stop());

const starts = (records) => records.map(({ started_at }) => started_at.slice(0, 13));

describe('drives', () => {
  it('lists newest first, by vehicle, page and period', async () => {
    expect(starts((await app.get('/drives')).body)).toEqual([
      '2026-04-11T08',
      '2026-04-11T07',
      '2026-03-02T15',
      '2026-03-02T06',
    ]);
    expect(starts((await app.get(`/drives?vehicle_id=${commuter}&limit=1&offset=1`)).body)).toEqual([
      '2026-03-02T06',
    ]);
    const period = 'from=2026-03-02T13:00:00%2B01:00&to=2026-04-11T08:00:00Z';
    expect(starts((await app.get(`/drives?${period}`)).body)).toEqual(['2026-04-11T07', '2026-03-02T15']);
    expect((await app.get('/drives?vehicle_id=999')).body).toEqual([]);
  });

  it('pages by time', async () => {
    const first = (await app.get(`/vehicles/${commuter}/drives?limit=1`)).body;
    expect(starts(first.drives)).toEqual(['2026-03-02T15']);
    const second = (await app.get(`/vehicles/${commuter}/drives?limit=1&before=${first.next_before}`)).body;
    expect(starts(second.drives)).toEqual(['2026-03-02T06']);
    expect(second).not.toHaveProperty('next_before');
  });

  it('gives the route and readings from start to end, and thins them without losing the top speed', async () => {
    const [drive] = (await app.get(`/drives?vehicle_id=${commuter}`)).body;
    expect((await app.get(`/drives/${drive.id}`)).body).toEqual(drive);
    const route = (await app.get(`/drives/${drive.id}/positions`)).body;
    expect(route[0]).toMatchObject({ timestamp: drive.started_at, latitude: drive.start_latitude });
    expect(route.at(-1).latitude).toBeCloseTo(drive.end_latitude, 4);

    const readings = (await app.get(`/drives/${drive.id}/telemetry?points=10`)).body;
    expect(readings.length).toBeLessThanOrEqual(10);
    expect(Math.max(...readings.map(({ speed }) => speed))).toBeCloseTo(drive.max_speed_mps, 1);
  });

  it.each([
    ['/drives?limit=0', 400, 'BAD_REQUEST', 'limit'],
    ['/drives?limit=1001', 400, 'BAD_REQUEST', 'limit'],
    ['/drives?from=2026-02-30T00:00:00Z', 400, 'BAD_REQUEST', 'from'],
    ['/drives/abc', 400, 'BAD_REQUEST', 'drive_id'],
    ['/drives/999', 404, 'drive_not_found', 'drive'],
    ['/charging/999/telemetry', 404, 'charging_session_not_found', 'charging session'],
    ['/vehicles/999/gaps', 404, 'vehicle_not_found', 'vehicle'],
  ])('refuses %s', async (path, status, code, named) => {
    expect(await app.get(path)).toMatchObject({
      status,
      body: { code, error: expect.stringContaining(named) },
    });
  });
});

it('gives a charge and its curve', async () => {
  const [charge] = (await app.get(`/charging?vehicle_id=${traveller}`)).body;
  expect(charge).toMatchObject({ charger_type: 'dc', cost: null, inferred: false });
  const curve = (await app.get(`/charging/${charge.id}/telemetry`)).body;
  expect(Math.max(...curve.map(({ charger_power }) => charger_power))).toBeCloseTo(charge.max_power_w, -1);
  expect(curve.at(-1).battery_level).toBeGreaterThan(curve[0].battery_level + 40);
});

it('pages positions newest first', async () => {
  const all = (await app.get(`/vehicles/${commuter}/positions?limit=30`)).body;
  expect(all).toHaveLength(30);
  expect(all.map(({ id }) => id)).toEqual(all.map(({ id }) => id).sort((a, b) => b - a));
  expect((await app.get(`/vehicles/${commuter}/positions?limit=10&offset=20`)).body).toEqual(all.slice(20));
});

it('is one graph in GraphQL', async () => {
  const { data } = await app.graphql('{ vehicles { id drives(limit: 1) { distanceM vehicle { id } } } }');
  expect(data.vehicles).toEqual([
    { id: commuter, drives: [{ distanceM: expect.closeTo(13_100, -1), vehicle: { id: commuter } }] },
    { id: traveller, drives: [{ distanceM: expect.closeTo(9_000, -1), vehicle: { id: traveller } }] },
  ]);
});
