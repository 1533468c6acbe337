import { createHash } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MINUTE } from '../../../src/domain/time.js';
import { digestOf, pricesFor } from '../../../src/features/costs/charging/prices.js';
import { writeColumns } from '../../../src/features/history/index.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { at, HOME, newOwner, OWNERS, ok } from '../../support/priced-charges.js';

const clock = new ManualClock('2026-11-10T00:00:00Z');
let app: TestApp;

beforeAll(async () => {
  app = await startApp({ clock, env: OWNERS });
  await ok(app.as('admin').get('/settings'));
});
afterAll(() => app.stop());

const tamper = (vehicleId: number, id: number) =>
  writeColumns(app.services.db, 'charge', vehicleId, [{ id, cost: 99 }]);

test('a feed prices energy along the curve, in its currency, and the fees add', async () => {
  const { push, charge, place, charges, feedId, api } = await newOwner(app, { currency: 'USD' });
  await push(0, [0.3, -0.2, 0.1]);
  await place({ price_feed_id: feedId, session_fee: 1, cost_per_minute: 0.01 });
  await charge(0, [2, 10, 4]);
  expect(await charges()).toMatchObject([
    { cost: 1.8, currency: 'EUR', cost_source: 'geofence', cost_note: null },
  ]);
  await ok(api.patch(`/price-feeds/${feedId}`, { surcharge_per_kwh: 0.1, tax_rate: 0.5 }));
  expect(await charges()).toMatchObject([{ cost: 3.7 }]);
});

test('the hour that a clock change repeats has two prices, and its surcharge twice', async () => {
  const { push, charge, place, costs, newFeed } = await newOwner(app);
  const id = await newFeed({ surcharges: [{ cost_per_kwh: 1, start_time: '02:00', end_time: '03:00' }] });
  await place({ price_feed_id: id });
  await charge(95, [1, 2, 3, 4]);
  await push(95, [0.1, 0.2, 0.3, 0.4], id);
  expect(await costs()).toEqual([8]);
});

test('a charge in a hole has no cost, and says so until it is filled or a cost is typed', async () => {
  const { push, charge, place, charges, feedId, api } = await newOwner(app);
  await place({ price_feed_id: feedId, cost_per_kwh: 0.5 });
  await push(0, [0.1, null, 0.1]);
  await charge(0, [2, 2, 2]);
  const missing = { cost: null, currency: null, cost_source: null, cost_note: 'prices_missing' };
  const [{ id, ...waiting }] = await charges();
  expect(waiting).toMatchObject(missing);
  expect(await ok(api.put(`/charging/${id}`, { cost: 5 }))).toMatchObject({ cost: 5, cost_note: null });
  expect(await ok(api.put(`/charging/${id}`, { cost: null }))).toMatchObject(missing);
  await push(1, [0.4]);
  expect(await charges()).toMatchObject([{ cost: 1.2, cost_note: null }]);
});

const CHARGING = { DetailedChargeState: 'DetailedChargeStateCharging' };
const UNPLUGGED = { DetailedChargeState: 'DetailedChargeStateDisconnected' };
const meter = (kwh: number) => ({ ACChargingEnergyIn: kwh });
const power = (kw: number) => ({ ACChargingPower: kw });

test.each<[string, (number | null)[], [number, object][], number]>([
  [
    'a pause between two readings takes no energy, so a hole there does not count',
    [0.1, null, 0.3],
    [
      [0, { ...CHARGING, ...power(10), ...meter(0) }],
      [1, { ...power(0), ...meter(10) }],
      [2, power(10)],
      [3, { ...UNPLUGGED, ...power(0), ...meter(20) }],
    ],
    1 + 3,
  ],
  [
    'a counter that falls silent gives way to the power, by which 27 kWh were added',
    [0.1, 0.2, 0.6],
    [
      [0, { ...CHARGING, ...power(10), ...meter(0) }],
      [0.125, meter(1.25)],
      [0.25, meter(2.5)],
      [3, { ...UNPLUGGED, ...power(0) }],
    ],
    8.1,
  ],
  [
    'a late first reading counts from the start',
    [0.1, 0.2, 0.6],
    [
      [0, { ...CHARGING, ...power(10) }],
      [1, meter(8)],
      [2, meter(19)],
      [3, { ...UNPLUGGED, ...power(0), ...meter(30) }],
    ],
    9.6,
  ],
  [
    'a late first reading that no power bears out is only where counting starts',
    [0.1, 0.2, 0.6],
    [
      [0, CHARGING],
      [1, meter(5)],
      [2, meter(15)],
      [3, { ...UNPLUGGED, ...meter(25) }],
    ],
    2 + 6,
  ],
])('with sparse readings, %s', async (_, prices, frames, cost) => {
  const { push, send, place, costs, feedId } = await newOwner(app);
  await push(0, prices);
  await place({ price_feed_id: feedId });
  await send(frames);
  expect(await costs()).toEqual([cost]);
});

test('a charge before the first price keeps its cost, through edits, a recomputation and a second feed', async () => {
  const { push, charge, place, costs, feedId, newFeed, api, vehicleId } = await newOwner(app);
  const path = `/geofences/${await place({ cost_per_kwh: 0.5 })}`;
  for (const hour of [0, 24, 48]) await charge(hour, [10]);
  await ok(api.put(path, { price_feed_id: feedId, cost_per_kwh: null, session_fee: 1 }));
  expect(await costs()).toEqual([5, 5, 5]);
  await push(24, Array(25).fill(0.1));
  expect(await costs()).toEqual([5, 2, 2]);

  const next = await newFeed();
  await push(48, [0.2], next);
  await ok(api.put(path, { price_feed_id: next }));
  await ok(api.post(`/data-repair/recompute`, { vehicle_id: vehicleId }));
  await charge(-24, [10]);
  expect(await costs()).toEqual([5, 5, 2, 3]);
  await ok(api.put(path, { cost_per_kwh: 0.6, session_fee: null }));
  expect(await costs()).toEqual([6, 6, 2, 2]);
  await ok(api.delete(`/price-feeds/${next}`));
  expect(await ok(api.get(path))).toMatchObject({ price_feed_id: null });
  expect(await costs()).toEqual([6, 6, 6, 6]);
});

test("so does one at the owner's price, until the feed's history reaches past it", async () => {
  const { push, charge, place, charges, feedId } = await newOwner(app, { electricity_price: 0.3 });
  await charge(24, [10]);
  await push(48, [0.1]);
  await place({ price_feed_id: feedId, session_fee: 1 });
  expect(await charges()).toMatchObject([{ cost: 3, cost_source: 'default_price' }]);
  await push(0, [0.1]);
  expect(await charges()).toMatchObject([{ cost: null, cost_note: 'prices_missing' }]);
});

test('new prices reach only their own charges, and once more when a pass may have raced them', async () => {
  const { push, charge, place, charges, costs, feedId, vehicleId } = await newOwner(app);
  await push(0, Array(26).fill(0.1));
  await place({ price_feed_id: feedId });
  for (const hour of [1, 24]) await charge(hour, [10]);
  const [first, second] = await charges();
  await app.runJob('charging-costs');
  await tamper(vehicleId, first.id);
  await push(24, [0.2]);
  expect(await costs()).toEqual([99, 2]);
  await tamper(vehicleId, second.id);
  clock.advance(2 * MINUTE);
  await expect.poll(costs, { timeout: 10_000 }).toEqual([99, 2]);
});

test("a place takes only its owner's feed", async () => {
  const [one, other] = [await newOwner(app), await newOwner(app)];
  const path = `/geofences/${await one.place({})}`;
  const foreign = { price_feed_id: other.feedId };
  expect((await one.api.put(path, foreign)).status).toBe(403);
  expect((await one.api.post('/geofences', { name: 'Home', ...HOME, radius: 1, ...foreign })).status).toBe(
    403,
  );
  expect((await one.api.put(path, { price_feed_id: 999_999 })).status).toBe(404);
  expect(await ok(one.api.put(path, { price_feed_id: one.feedId }))).toMatchObject({
    price_feed_id: one.feedId,
  });
  expect(await ok(one.api.put(path, { price_feed_id: null }))).toMatchObject({ price_feed_id: null });
});

test('solar energy has its own price, however often it is reported', async () => {
  const { charge, place, costs, vehicleId, api } = await newOwner(app, { electricity_price: 0.3 });
  const id = await place({ solar_cost_per_kwh: 0.08 });
  await charge(10, [5, 5]);
  const { db, addSolar } = app.services;
  for (const wh of [1000, 4000, 4000])
    await db.transaction((tx) => addSolar(tx, vehicleId, { from: at(10), to: at(11), wh }));
  await expect.poll(costs, { timeout: 10_000 }).toEqual([2.12]);
  await ok(api.put(`/geofences/${id}`, { solar_cost_per_kwh: null }));
  expect(await costs()).toEqual([3]);
});

test("a place's prices are its feed's, else its own, else those around it, else the owner's", async () => {
  const { push, place, feedId, api } = await newOwner(app, { electricity_price: 0.3 });
  const id = await place({});
  const { pricesAt, priceEnergy } = app.services;
  const prices = async () => (await pricesAt(id, at(0), at(2))).periods.map(({ perKwh }) => perKwh);
  expect(await prices()).toEqual([0.3]);
  await place({ radius: 500, cost_per_kwh: 0.4 });
  expect(await prices()).toEqual([0.4]);
  await ok(api.put(`/geofences/${id}`, { cost_per_kwh: 0.5 }));
  expect(await prices()).toEqual([0.5]);
  await push(1, [0.1]);
  await ok(api.put(`/geofences/${id}`, { price_feed_id: feedId }));
  expect(await prices()).toEqual([null, 0.1]);
  const cost = (hour: number) => priceEnergy(id, [{ from: at(hour), to: at(hour + 1), wh: 10_000 }]);
  expect([await cost(0), await cost(1), await cost(2)]).toEqual([5, 1, null]);
});

test('without a feed, prices have the digest that earlier releases stored, so an upgrade reprices nothing', async () => {
  const { place, vehicleId } = await newOwner(app);
  await place({ name: 'Unpriced' });
  const id = await place({ session_fee: 1, cost_per_kwh: 0.3 });
  const pricing = { cost_per_kwh: 0.3, cost_per_minute: null, session_fee: 1, currency: null, tariffs: null };
  const places = [{ id, ...HOME, radius: 100, pricing }];
  const stored = JSON.stringify({ zone: 'Europe/Berlin', currency: 'EUR', defaultPrice: null, places });
  expect(digestOf(await pricesFor(app.services, vehicleId))).toBe(
    createHash('sha1').update(stored).digest('base64url'),
  );
});
