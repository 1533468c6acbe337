import { afterAll, beforeAll, expect, test } from 'vitest';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { at, newOwner, OWNERS, ok, time } from '../../support/priced-charges.js';

let app: TestApp;
const PATH = '/charge-plans/what-if';
/** In Berlin's summer, these are the hours 22 to 26. */
const NIGHTS = {
  cost_per_kwh: 0.4,
  tariffs: [{ cost_per_kwh: 0.1, start_time: '00:00', end_time: '04:00' }],
};

beforeAll(async () => {
  app = await startApp({ clock: new ManualClock('2026-11-10T00:00:00Z'), env: OWNERS });
  await ok(app.as('admin').get('/settings'));
});
afterAll(() => app.stop());

const driveAt = (hour: number): [number, object][] => [
  [hour, { Gear: 'D', VehicleSpeed: 60, Odometer: 1000 }],
  [hour + 1 / 64, { VehicleSpeed: 61, Odometer: 1001 }],
  [hour + 2 / 64, { Gear: 'P', VehicleSpeed: 0, Odometer: 1002 }],
];

test('a tariff prices charges as they were and as planned until the next drive, and changes nothing', async () => {
  const { api, charge, send, place, charges } = await newOwner(app);
  await place({ cost_per_kwh: 0.3 });
  await charge(16, [10, 10]);
  await send(driveAt(23.25));
  await charge(24 * 12 + 16, [5]);
  const before = await charges();
  expect(await ok(api.post(PATH, { pricing: NIGHTS }))).toMatchObject({
    currency: 'EUR',
    charges: 2,
    charges_left_out: 0,
    energy_wh: 25_000,
    cost_paid: 7.5,
    cost_as_charged: 10,
    cost_if_planned: 5.5,
    fees_if_planned: 0,
    months: [
      { month: '2026-10', cost_paid: 6, cost_as_charged: 8, cost_if_planned: 5 },
      { month: '2026-11', cost_paid: 1.5, cost_as_charged: 2, cost_if_planned: 0.5 },
    ],
  });
  expect(await ok(api.post(PATH, { pricing: NIGHTS, from: time(24) }))).toMatchObject({ charges: 1 });
  const elsewhere = { pricing: NIGHTS, geofence_id: await place({ latitude: 10 }) };
  expect(await ok(api.post(PATH, elsewhere))).toMatchObject({ charges: 0, cost_as_charged: null });
  expect(await charges()).toEqual(before);
});

test('the bursts of one plug-in do not both take the cheapest hour', async () => {
  const { api, send, push, feedId } = await newOwner(app);
  const state = (name: string, kw: number) => ({
    DetailedChargeState: `DetailedChargeState${name}`,
    ACChargingPower: kw,
  });
  await send([
    [0, state('Charging', 10)],
    [1, state('Stopped', 0)],
    [3, state('Charging', 10)],
    [4, state('Complete', 0)],
  ]);
  await push(0, [0.5, 0.5, 0.5, 0.5, -0.1, 0.2, 0.5]);
  expect(await ok(api.post(PATH, { price_feed_id: feedId }))).toMatchObject({
    charges: 2,
    cost_paid: null,
    cost_as_charged: 10,
    cost_if_planned: 1,
  });
});

test('a charge of unknown kind is compared if it was slow, and else counted as left out', async () => {
  const { api, send } = await newOwner(app);
  const state = (name: string, kwh: number) => ({
    DetailedChargeState: `DetailedChargeState${name}`,
    EnergyRemaining: kwh,
  });
  await send([
    [0, state('Charging', 10)],
    [2, state('Disconnected', 30)],
    [4, state('Charging', 30)],
    [4.5, state('Disconnected', 60)],
  ]);
  expect(await ok(api.post(PATH, { pricing: { cost_per_kwh: 0.1 } }))).toMatchObject({
    charges: 1,
    charges_left_out: 1,
    cost_as_charged: 2,
  });
});

test('every total leaves out a charge in a hole, in another currency, or with solar energy', async () => {
  const { api, charge, push, place, charges, feedId, vehicleId } = await newOwner(app);
  await place({ cost_per_kwh: 0.3 });
  for (const hour of [0, 4, 8, 12]) await charge(hour, [10]);
  await push(0, Array(10).fill(0.2));
  await ok(api.put(`/charging/${(await charges())[1].id}`, { cost: 7, currency: 'CHF' }));
  await app.services.restoreSolar(vehicleId, [{ from: at(8), to: at(9), wh: 1000 }]);
  expect(await ok(api.post(PATH, { price_feed_id: feedId }))).toMatchObject({
    charges: 1,
    charges_left_out: 3,
    cost_paid: 3,
    cost_as_charged: 2,
    cost_if_planned: 2,
  });

  for (const body of [
    {},
    { pricing: {} },
    { pricing: NIGHTS, price_feed_id: feedId },
    { pricing: { cost: 1 } },
  ])
    expect((await api.post(PATH, body)).status).toBe(400);
  const stranger = app.as('stranger');
  expect((await stranger.post(PATH, { price_feed_id: feedId })).status).toBe(403);
  expect(await ok(stranger.post(PATH, { pricing: NIGHTS }))).toMatchObject({
    charges: 0,
    charges_left_out: 0,
  });
});
