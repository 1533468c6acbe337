import { afterAll, beforeAll, expect, test } from 'vitest';
import { daysBetween, localDate } from '../../../src/domain/calendar.js';
import { accessChanged } from '../../../src/features/accounts/access/cache.js';
import { startApp, type TestApp } from '../../support/app.js';

let app: TestApp;
const get = async (path: string) => (await app.as('alice').get(path)).body;

beforeAll(async () => {
  app = await startApp({ env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User', RATE_LIMIT_PER_MIN: '0' } });
  await app.as('alice').get('/vehicles');
  await app.services.db.query(`
    with cars as (
      insert into vehicles (id, vin, owner_id)
      select n, '5YJ3E1EA7KF00000' || n, users.id from generate_series(1, 2) n, users where subject = 'alice'),
    driven as (
      insert into drives (vehicle_id, digest, started_at, ended_at, duration_s, distance_m, energy_used_wh)
      select 1, '', at::timestamptz, at::timestamptz + interval '20 minutes', 1200, metres, wh from (values
        ('2025-07-31T15:30Z', 10000, 1500), ('2025-09-30T23:30Z', 20000, 3000), ('2025-10-01T01:00Z', 30000, null)
      ) v (at, metres, wh)),
    charged as (
      insert into charges (vehicle_id, digest, started_at, duration_s, inferred, energy_added_wh, manual_cost, manual_currency)
      values (1, '', '2025-10-01T00:00Z', 600, false, 9000, 4.1, 'GBP'), (1, '', '2025-08-05T00:00Z', 600, false, 5000, 2, 'EUR'))
    insert into states (vehicle_id, digest, started_at, ended_at, state) values
      (1, '', '2025-03-01T00:00Z', '2025-10-26T12:00Z', 'asleep'), (1, '', '2025-10-26T12:00Z', null, 'parked')`);
  await app.services.bus.publish(accessChanged);
});
afterAll(() => app.stop());

test('a drive counts in its local month and day', async () => {
  expect(await get('/mileage/monthly?timezone=Europe/London')).toMatchObject([
    { month: '2025-07', distance_km: 10 },
    { month: '2025-08', drive_count: 0, cost: 2 },
    { month: '2025-10', distance_km: 50, drive_count: 2, cost: 4.1 },
  ]);
  expect(
    await get('/mileage/daily?timezone=Asia/Shanghai&start_date=2025-07-31&end_date=2025-08-01'),
  ).toMatchObject([{ date: '2025-07-31', distance_km: 10 }]);
  expect(await get('/mileage/daily?timezone=UTC')).toMatchObject([
    { date: '2025-09-30' },
    { date: '2025-10-01', energy_used_wh: null },
  ]);
  expect(await get('/mileage/stats?timezone=UTC&start_date=2025-09-30&end_date=2025-10-01')).toMatchObject({
    days: 2,
    avg_daily_km: 25,
  });
});

test('averages count the idle days of the asked period, but none that are still to come', async () => {
  const stats = (query: string) => get(`/mileage/stats?timezone=Europe/London&${query}`);
  expect(await stats('start_date=2025-10-01&end_date=2025-10-31')).toMatchObject({
    days: 31,
    avg_monthly_km: 50,
  });
  expect(await stats('start_date=2025-11-01&end_date=2025-11-30')).toMatchObject({
    days: 30,
    avg_daily_km: 0,
  });
  expect(await stats('end_date=2025-08-09')).toMatchObject({ days: 10, avg_daily_km: 1 });
  expect(await stats('start_date=2199-01-01')).toMatchObject({ days: 0, avg_daily_km: null });
  expect(await stats('')).toMatchObject({ days: 63 });
  const days = daysBetween('2025-10-01', localDate(app.services.clock.now(), 'Europe/London')) + 1;
  for (const end of ['', '&end_date=2199-01-01'])
    expect((await stats(`start_date=2025-10-01${end}`)).days - days).toBeOneOf([0, 1]);
});

test('states fill days of 23 and 25 hours', async () => {
  expect(await get('/states/daily?timezone=Europe/London&date=2025-03-30')).toMatchObject([
    { state: 'asleep', duration_minutes: 23 * 60 },
  ]);
  expect(
    await get('/states/summary?timezone=Europe/London&start_date=2025-10-26&end_date=2025-10-26'),
  ).toMatchObject({ sleeping_minutes: 13 * 60, idle_minutes: 12 * 60 });
  expect(await get('/states/timeline')).toMatchObject([{ duration_s: 30 * 86_400 }, { ongoing: true }]);
});

test('fleet totals keep currencies apart and unknown energy out of the efficiency', async () => {
  expect(await get('/analytics/fleet')).toMatchObject({
    total_vehicles: 2,
    total_distance_km: 60,
    efficiency_wh_per_km: 150,
    total_charging_cost: null,
    costs: [
      { currency: 'EUR', amount: 2 },
      { currency: 'GBP', amount: 4.1 },
    ],
    vehicles: [
      { vehicle_id: 1, drive_count: 3 },
      { vehicle_id: 2, efficiency_wh_per_km: null },
    ],
  });
});

test('drives with a short stop between them are one trip', async () => {
  expect(await get('/trips')).toMatchObject([
    { drive_count: 2, charge_count: 1, total_cost: 4.1, ended_at: '2025-10-01T01:20:00.000Z' },
    { total_distance_m: 10_000 },
  ]);
  expect(await get('/trips?limit=1&offset=1')).toMatchObject([{ total_distance_m: 10_000 }]);
});

test('a trip is saved, changed and deleted', async () => {
  const alice = app.as('alice');
  const { body } = await alice.post('/trips', {
    vehicle_id: 1,
    name: 'Summer',
    start_date: '2025-07-01',
    end_date: '2025-08-31',
  });
  expect(body).toMatchObject({ kind: 'saved', drive_count: 1, total_cost: 2 });
  expect((await alice.patch(`/trips/${body.id}`, { end_date: '2025-06-01' })).status).toBe(400);
  await alice.patch(`/trips/${body.id}`, { end_date: '2025-10-01' });
  expect(await get('/trips?kind=saved')).toMatchObject([{ name: 'Summer', drive_count: 3 }]);
  await alice.delete(`/trips/${body.id}`);
  expect((await alice.get(`/trips/${body.id}`)).status).toBe(404);
});

test.each(['/mileage/daily', '/states/timeline', '/trips'])(
  '%s is empty without data or access',
  async (path) => {
    expect(await get(`${path}?vehicle_id=2`)).toEqual([]);
    expect((await app.as('bob').get(path)).body).toEqual([]);
  },
);

test.each(['start_date=2025-02-30', 'timezone=Mars/Olympus', 'end_date=2025-01-01&start_date=2025-01-02'])(
  'refuses %s',
  async (query) => {
    const { status, body } = await app.as('alice').get(`/mileage/daily?${query}`);
    expect(status).toBe(400);
    expect(JSON.stringify(body)).toContain(query.split('=')[0]);
  },
);
