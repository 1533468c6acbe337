import { afterAll, beforeAll, expect, test } from 'vitest';
import { accessChanged } from '../../../src/features/accounts/access/cache.js';
import { Totals } from '../../../src/features/history/index.js';
import { startApp, type TestApp } from '../../support/app.js';

let app: TestApp;
const get = async (path: string) => (await app.as('alice').get(path)).body;
const OCTOBER = '/statistics?date=2025-10-15&timezone=Europe/London';

beforeAll(async () => {
  app = await startApp({ env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User', RATE_LIMIT_PER_MIN: '0' } });
  await app.as('alice').get('/vehicles');
  await app.services.db.query(`
    with cars as (
      insert into vehicles (id, vin, owner_id)
      select n, '5YJ3E1EA7KF00000' || n, users.id from generate_series(1, 2) n, users where subject = 'alice'),
    driven as (
      insert into drives (vehicle_id, digest, started_at, ended_at, duration_s, distance_m, energy_used_wh, max_speed_mps)
      select car, '', at::timestamptz, at::timestamptz + interval '20 minutes', 1200, metres, wh, speed from (values
        (1, '2025-09-30T22:30Z', 900000, 9000, 50), (1, '2025-09-30T23:30Z', 100000, 15000, 30),
        (1, '2025-10-05T10:00Z', 2000, 20, 40), (1, '2025-10-26T23:30Z', 178000, null, null),
        (2, '2025-10-27T00:30Z', 120000, 12000, 20)
      ) v (car, at, metres, wh, speed))
    insert into charges (vehicle_id, digest, started_at, ended_at, duration_s, inferred, charger_type,
      energy_added_wh, manual_cost, manual_currency)
    select car, '', at::timestamptz, at::timestamptz + interval '10 minutes', 600, false, type, wh, cost, currency
    from (values
      (1, '2025-10-02T00:00Z', 'ac', 20000, 4, 'GBP'), (1, '2025-10-03T00:00Z', 'ac', 20000, 0, 'GBP'),
      (1, '2025-10-04T00:00Z', 'dc', 10000, 6, 'EUR'), (1, '2025-10-06T00:00Z', 'dc', null, 9, 'EUR'),
      (2, '2025-10-07T00:00Z', null, 30000, null, null)
    ) v (car, at, type, wh, cost, currency)`);
  await app.services.bus.publish(accessChanged);
});
afterAll(() => app.stop());

test.each([
  ['week', '2025-10-26', 'Europe/London', '2025-10-20', '2025-10-26', 7],
  ['month', '2025-10-15', 'Europe/London', '2025-10-01', '2025-10-31', 31],
  ['month', '2025-09-01', 'America/Los_Angeles', '2025-09-01', '2025-09-30', 30],
  ['year', '2025-12-31', 'Asia/Kolkata', '2025-01-01', '2025-12-31', 12],
])('a %s around %s in %s has the figures of the other routes', async (by, date, zone, first, last, parts) => {
  for (const car of ['', '&vehicle_id=1']) {
    const stats = await get(`/statistics?by=${by}&date=${date}&timezone=${zone}${car}`);
    const dates = `start_date=${first}&end_date=${last}&timezone=${zone}`;
    expect(stats).toMatchObject({ start_date: first, end_date: last });
    expect(stats.drive_count).toBeGreaterThan(0);
    expect(Totals.parse(stats)).toEqual(Totals.parse(await get(`/analytics/fleet?${dates}${car}`)));

    const busy = stats.periods.filter((part) => part.drive_count + part.charge_count > 0);
    const buckets = await get(`/mileage/${by === 'year' ? 'monthly' : 'daily'}?${dates}${car}`);
    expect(stats.periods).toHaveLength(parts);
    expect(busy.map((part) => Totals.parse(part))).toEqual(buckets.map((part) => Totals.parse(part)));
    if (car)
      expect({ ...stats.ledger, periods: [] }).toEqual(await get(`/vehicles/1/energy-ledger?${dates}`));
  }
});

test('prices are by currency, over the charges with a cost and an energy, free ones too', async () => {
  const { prices, costs, unpriced_charge_count, chargers } = await get(OCTOBER);
  expect(costs).toEqual([
    { currency: 'EUR', amount: 15 },
    { currency: 'GBP', amount: 4 },
  ]);
  expect(unpriced_charge_count).toBe(1);
  // Of 80 kWh and 400 km, the euros bought an eighth and the pounds a half.
  expect(prices).toMatchObject([
    { currency: 'EUR', charge_count: 1, cost_per_kwh: 0.6, cost_per_100km: expect.closeTo(12) },
    { currency: 'GBP', charge_count: 2, cost_per_kwh: 0.1, cost_per_100km: expect.closeTo(2) },
  ]);
  expect(chargers).toEqual([
    { charger_type: 'ac', charge_count: 2, energy_added_wh: 40000, duration_s: 1200 },
    { charger_type: 'dc', charge_count: 2, energy_added_wh: 10000, duration_s: 1200 },
    { charger_type: null, charge_count: 1, energy_added_wh: 30000, duration_s: 600 },
  ]);
});

test("records are the period's own, and a short drive is not ranked by consumption", async () => {
  const { records } = await get(OCTOBER);
  expect(records).toMatchObject({
    longest_drive: { distance_m: 178000 },
    fastest_drive: { max_speed_mps: 40 },
    most_efficient_drive: { vehicle_id: 2 },
    biggest_charge: { energy_added_wh: 30000 },
    fastest_charge: null,
  });
  expect(records.longest_drive).toEqual(await get(`/drives/${records.longest_drive.id}`));
});

test('an empty period has no rates, and a year out of reach is refused', async () => {
  expect(await get('/statistics?date=2024-02-29')).toMatchObject({
    end_date: '2024-02-29',
    distance_m: 0,
    efficiency_wh_per_km: null,
    prices: [],
    top_destinations: [],
  });
  expect((await app.as('alice').get('/statistics?by=year&date=9999-01-01')).status).toBe(400);
});
