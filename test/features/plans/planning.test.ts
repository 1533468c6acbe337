import { afterAll, beforeAll, expect, test } from 'vitest';
import { formatTimestamp, HOUR, toMicros } from '../../../src/domain/time.js';
import { PlanRunEntity } from '../../../src/features/plans/index.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';

const NOW = '2026-03-10T20:00:00Z';
/** Hours from now. */
const at = (hour) => formatTimestamp(toMicros(NOW) + hour * HOUR);
const window = (start, end) => ({ start: at(start), end: at(end) });
const NIGHT_RATE = {
  cost_per_kwh: 0.4,
  currency: 'EUR',
  tariffs: [{ cost_per_kwh: 0.1, start_time: '00:00', end_time: '05:00' }],
};
let app: TestApp;
let places = 0;

beforeAll(async () => {
  app = await startApp({ clock: new ManualClock(NOW) });
});
afterAll(() => app.stop());

async function addPlace(pricing = {}) {
  const place = { name: `Place ${++places}`, latitude: 40 + places, longitude: 8, radius: 100, ...pricing };
  const { status, body } = await app.post('/geofences', place);
  expect(status).toBe(201);
  return body;
}

const preview = (place, more = {}) =>
  app.post('/charge-plans/preview', {
    geofence_id: place.id,
    energy_wh: 20_000,
    power_w: 10_000,
    ready_by: at(11),
    ...more,
  });

/** Two hours at 10 kW, which add 18 kWh and 30 points. */
function charge(vin, { latitude, longitude }, start) {
  const rows = [
    [0, 'Location', { latitude, longitude }],
    [0, 'DetailedChargeState', 'Charging'],
    [0, 'ACChargingPower', 10],
    ...Array.from({ length: 25 }, (_, step) => [
      [step / 12, 'BatteryLevel', 20 + (30 * step) / 24],
      [step / 12, 'ACChargingEnergyIn', (20 * step) / 24],
      [step / 12, 'DCChargingEnergyIn', (18 * step) / 24],
    ]).flat(),
    [2, 'ACChargingPower', 0],
    [2, 'DetailedChargeState', 'Complete'],
    [3, 'DetailedChargeState', 'Disconnected'],
  ];
  const ts = (hour) => formatTimestamp(toMicros(at(start)) + Math.round(hour * HOUR));
  return app.ingest(rows.map(([hour, field, value]) => ({ vin, field, value, ts: ts(hour) })));
}

test('a preview follows a tariff, a fixed price, or none', async () => {
  expect(await preview(await addPlace(NIGHT_RATE))).toMatchObject({
    status: 200,
    body: {
      windows: [window(4, 6)],
      cost: 2,
      cost_if_immediate: 8,
      fees: 0,
      currency: 'EUR',
      reachable: true,
    },
  });
  const fixed = await preview(await addPlace({ cost_per_kwh: 0.3 }), { ready_by: at(1) });
  expect(fixed.body).toMatchObject({ windows: [window(0, 2)], cost: 6, reachable: false });
  const unpriced = await preview(await addPlace(), { from: at(1) });
  expect(unpriced.body).toMatchObject({ windows: [window(1, 3)], cost: null, cost_if_immediate: null });
});

test("over a feed it weighs the owner's fee, and a setting that is no fee counts as the default", async () => {
  const feed = (await app.post('/price-feeds', { name: 'Spot', source: 'push', currency: 'SEK' })).body;
  const prices = [3, -0.1, 0.5, 0.1, 3].map((price_per_kwh, hour) => ({
    ...window(hour, hour + 1),
    price_per_kwh,
  }));
  await app.put(`/price-feeds/${feed.id}/prices`, { prices });
  const place = await addPlace({ price_feed_id: feed.id });
  const split = { windows: [window(1, 2), window(3, 4)], cost: 0, fees: 0.02, currency: 'SEK' };
  expect((await preview(place)).body).toMatchObject(split);
  await app.put('/settings', { charge_window_fee: 5 });
  expect((await preview(place)).body).toMatchObject({ windows: [window(1, 3)], cost: 4, fees: 0 });
  expect((await preview(place, { window_fee: 0.02 })).body).toMatchObject(split);
  for (const charge_window_fee of ['dear', -1, null]) {
    expect((await app.put('/settings', { charge_window_fee })).status).toBe(200);
    expect((await preview(place)).body).toMatchObject(split);
  }
});

test('a preview refuses nonsense, and names the cause', async () => {
  const place = await addPlace(NIGHT_RATE);
  for (const [input, cause] of [
    [{ from: at(12) }, 'ready_by must be after from'],
    [{ ready_by: at(-1) }, 'ready_by must be after now'],
    [{ ready_by: at(2000) }, 'within 8 days'],
    [{ from: '9999-01-01T00:00:00Z', ready_by: '9999-01-02T00:00:00Z' }, 'a year from 2000'],
    [{ power_w: 0 }, 'power_w'],
    [{ power_w: 11 }, 'power in W'],
    [{ power_w: undefined }, 'or a vehicle_id'],
    [{ target_level: 80 }, 'not both'],
  ]) {
    const { status, body } = await preview(place, input);
    expect([status, JSON.stringify(body)]).toEqual([400, expect.stringContaining(cause)]);
  }
  expect((await preview({ id: 9999 })).status).toBe(404);
});

test('with a car, it takes the power and losses that the car has shown at that place', async () => {
  const vin = '5YJ3E1EA7KF000001';
  const place = await addPlace(NIGHT_RATE);
  await charge(vin, place, -20);
  const learned = {
    vehicle_id: await app.vehicleId(vin),
    energy_wh: undefined,
    power_w: undefined,
    target_level: 65,
  };
  expect((await preview(place, learned)).body).toMatchObject({ energy_wh: 10_000, windows: [window(4, 5)] });
  const given = { ...learned, target_level: undefined, energy_wh: 5000 };
  expect((await preview(place, given)).body).toMatchObject({ energy_wh: 5000, windows: [window(4, 4.5)] });
  expect((await preview(place, { ...learned, target_level: 50 })).body.windows).toEqual([]);
  const [elsewhere] = (await preview(await addPlace(NIGHT_RATE), learned)).body.windows;
  expect(toMicros(elsewhere.end) - toMicros(elsewhere.start)).toBeGreaterThan(4 * HOUR);
});

test("the month's saving sets its ended runs against charging at once, less Tesla's fees", async () => {
  const vin = '5YJ3E1EA7KF000002';
  const place = await addPlace({ ...NIGHT_RATE, solar_cost_per_kwh: 0.02 });
  // Plugged in at 20:00 and charged from midnight: once in February, and then on three nights of March.
  const [february, first, sunny, open] = [-20, -4, -3, -2].map((days) => days * 24);
  for (const hour of [february, first, sunny, open]) await charge(vin, place, hour + 4);
  const vehicle_id = await app.vehicleId(vin);
  const { db } = app.services;
  const run = (hour, more = {}) =>
    db.insert(PlanRunEntity, {
      vehicle_id,
      geofence_id: place.id,
      started_at: at(hour),
      ended_at: at(hour + 7),
      ready_by: at(hour + 11),
      power_w: 10_000,
      fees_usd: 0.11,
      ...more,
    });
  for (const hour of [february, first, sunny]) await run(hour);
  await run(open, { ended_at: null });
  await run(-24, { geofence_id: null });
  const sun = { from: toMicros(at(sunny + 4)), to: toMicros(at(sunny + 5)), wh: 5000 };
  await db.transaction((tx) => app.services.addSolar(tx, vehicle_id, sun));

  const savings = async (query = '') =>
    (await app.get(`/charge-plans/savings?vehicle_id=${vehicle_id}${query}`)).body;
  expect(await savings()).toEqual([
    expect.objectContaining({ currency: 'USD', runs: 0, runs_left_out: 1, saving: -0.1 }),
    {
      currency: 'EUR',
      runs: 2,
      runs_left_out: 0,
      energy_wh: 40_000,
      solar_wh: 5000,
      cost: 3.6,
      cost_if_immediate: 16,
      fees: 0.2,
      saving: 12.2,
    },
  ]);
  expect(await savings('&to=2026-03-01T00:00:00Z')).toMatchObject([{ runs: 1, saving: 5.9 }]);
  expect(await savings('&to=2026-02-01T00:00:00Z')).toEqual([]);
});
