import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { DAY, toMicros } from '../../../../src/domain/time.js';
import { Meter } from '../../../../src/features/connection/usage/meter.js';
import type { LoggedCall } from '../../../../src/features/connection/usage/usage.sql.js';
import { startApp, type TestApp } from '../../../support/app.js';
import { ManualClock } from '../../../support/clock.js';
import { billed } from '../../../support/usage.js';

const VIN = '5YJ3E1EA7KF000001';
const clock = new ManualClock('2026-04-01T23:00:00Z');
let app: TestApp;
let alice: ReturnType<TestApp['as']>;
let bob: ReturnType<TestApp['as']>;

beforeAll(async () => {
  app = await startApp({ clock, env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User', RATE_LIMIT_PER_MIN: '0' } });
  [alice, bob] = [app.as('alice'), app.as('bob')];
  await alice.get('/settings');
  await bob.get('/settings');
});
afterAll(() => app.stop());

describe('settings', () => {
  it('merges free-form keys, per user, and removes them with null', async () => {
    await bob.put('/settings', { theme: { dark: true }, 'a,"b': 1, units: 'imperial' });
    await bob.put('/settings', { timezone: 'Europe/Oslo', 'a,"b': null });
    const { body } = await bob.get('/settings');
    expect(body).toMatchObject({ theme: { dark: true }, units: 'imperial', timezone: 'Europe/Oslo' });
    expect(Object.keys(body)).not.toContain('a,"b');
    expect((await alice.get('/settings')).body).toMatchObject({ units: 'metric', timezone: 'UTC' });
    expect((await bob.put('/settings', body)).status).toBe(200);
  });

  it.each([
    ['timezone', 'Mars/Base'],
    ['units', 'cubits'],
    ['electricity_price', -1],
    ['monthly_budget_usd', 'ten'],
    ['currency', null],
    ['large', 'x'.repeat(300_000)],
  ])('refuses a bad %s and saves nothing', async (key, value) => {
    expect((await alice.put('/settings', { [key]: value, other: 1 })).status).toBe(400);
    expect((await alice.get('/settings')).body.other).toBeUndefined();
  });

  it('leaves the budget and the suspension to admins', async () => {
    expect((await bob.put('/settings', { monthly_budget_usd: 99 })).status).toBe(403);
    expect((await bob.post('/settings/suspend-api')).status).toBe(403);
    await alice.put('/settings', { monthly_budget_usd: 5 });
    expect((await alice.post('/settings/suspend-api')).body).toEqual({ suspended: true });
    expect((await alice.post('/settings/suspend-api', { suspended: true })).body.suspended).toBe(true);
    expect((await bob.get('/settings')).body).toMatchObject({ monthly_budget_usd: 5, api_suspended: true });
    expect((await alice.post('/settings/suspend-api')).body).toEqual({ suspended: false });
  });
});

describe('usage', () => {
  let vehicleId: number;
  const record = (call: Partial<LoggedCall>) =>
    app.services.usage.record({
      vehicle_id: vehicleId,
      user_id: 1,
      method: 'GET',
      path: '/x',
      via: 'api',
      status_code: 200,
      duration_ms: 10,
      billing: null,
      error: null,
      ...call,
    });

  it('counts streamed signals once, and no polled ones', async () => {
    const signals = [1, 2, 3].map((n) => ({
      vin: VIN,
      field: 'Soc',
      value: n,
      ts: `2026-04-01T22:3${n}:00Z`,
    }));
    await app.ingest(signals, alice);
    await app.ingest(signals, alice);
    await app.services.intake.append([{ vin: VIN, field: 'Soc', value: 9, ts: clock.now() }], 'poll');
    vehicleId = await app.vehicleId(VIN);
    expect((await billed(app.services, 'signals')).count).toBe(3);
  });

  it('prices calls, sums replicas, survives a restart and forecasts', async () => {
    record({ billing: 'data', status_code: 408 });
    record({ billing: 'command', method: 'POST', request_body: '{"percent":80}' });
    record({ vehicle_id: null, user_id: 2, status_code: null, error: 'timed\0out', duration_ms: 40 });
    const replica = new Meter(app.services);
    replica.add(vehicleId, 'wake', 10, clock.now());
    await replica.flush();
    await app.restart();
    const { body } = await alice.get('/system/api-usage');
    expect(body).toMatchObject({
      total_calls: 13,
      calls_today: 13,
      wakes: 10,
      estimated_usd: 0.20302,
      over_budget: true,
    });
    expect(body.forecast_usd).toBeCloseTo(0.20302 * (30 + 1 / 24), 4);
    expect(body.vehicles).toMatchObject([{ vehicle_id: vehicleId, commands: 1, data_requests: 1 }]);
    expect((await bob.get('/system/api-usage')).body).toMatchObject({ estimated_usd: 0, vehicles: [] });
    await alice.put('/settings', { monthly_budget_usd: 10 });
    expect((await alice.get('/system/api-usage')).body.over_budget).toBe(false);
  });

  it('buckets the history in a time zone', async () => {
    const history = (query: string) => alice.get(`/system/api-usage/history?${query}`);
    expect((await history('')).body).toMatchObject([
      { start: '2026-04-01T00:00:00.000Z', signals: 3, wakes: 10 },
    ]);
    expect((await history('timezone=Europe/London')).body).toMatchObject([
      { start: '2026-03-31T23:00:00.000Z', signals: 3, wakes: 0 },
      { start: '2026-04-01T23:00:00.000Z', signals: 0, wakes: 10 },
    ]);
    expect((await history('start=2027-01-01T00:00:00Z')).status).toBe(400);
  });

  it('shows users their own calls', async () => {
    expect((await alice.get('/api-logs')).body).toMatchObject([
      { request_body: '{"percent":80}' },
      { status_code: 408 },
    ]);
    expect((await alice.get('/api-logs?method=post')).body).toHaveLength(1);
    expect((await bob.get('/api-logs')).body).toMatchObject([{ status_code: null, duration_ms: 40 }]);
    expect((await alice.get('/api-logs/stats')).body).toMatchObject({
      total_calls: 2,
      error_rate: 0.5,
      avg_duration_ms: 10,
    });
  });

  it('starts each month at nothing, and forgets old calls', async () => {
    clock.advance(31 * DAY);
    expect(await app.services.usage.month()).toMatchObject({
      spentUsd: 0,
      monthStart: toMicros('2026-05-01T00:00:00Z'),
    });
    await app.runJob('api-log-retention');
    expect((await alice.get('/api-logs/stats')).body).toMatchObject({ total_calls: 0, error_rate: null });
  });
});
