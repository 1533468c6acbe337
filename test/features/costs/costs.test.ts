import { afterAll, beforeAll, expect, test } from 'vitest';
import { formatTimestamp, MINUTE, toMicros } from '../../../src/domain/time.js';
import { fetchDueBills } from '../../../src/features/costs/charging/bills.js';
import { mergeListeners } from '../../../src/features/history/timeline/hooks.js';
import { ManualClock } from '../../support/clock.js';
import { type LinkedApp, startLinkedApp, SIMULATED_VIN as vin } from '../../support/tesla.js';

const START = toMicros('2026-03-02T21:00:00+01:00');
const at = (minute: number) => START + minute * MINUTE;
let linked: LinkedApp;

const signals = (minute: number, values: object) =>
  Object.entries(values).map(([field, value]) => ({ vin, field, value, ts: formatTimestamp(at(minute)) }));
const state = (name: string) => ({ DetailedChargeState: `DetailedChargeState${name}` });
const charges = async () => (await linked.app.get('/charging')).body.toReversed();

beforeAll(async () => {
  linked = await startLinkedApp({ clock: new ManualClock('2026-03-04T00:00:00Z'), pageSize: 1 });
  await linked.app.ingest([
    ...signals(0, {
      Location: { latitude: 52.5, longitude: 13.4 },
      ...state('Charging'),
      ACChargingPower: 10,
    }),
    ...signals(60, { ACChargingPower: 2 }),
    ...signals(120, { ...state('Complete'), ACChargingPower: 0 }),
    ...signals(600, {
      Location: { latitude: 50, longitude: 10 },
      ...state('Charging'),
      DCChargingPower: 100,
    }),
    ...signals(600, { FastChargerPresent: true }),
    ...signals(610, state('Stopped')),
    ...signals(620, state('Charging')),
    ...signals(640, { ...state('Complete'), DCChargingPower: 0 }),
  ]);
});
afterAll(() => linked.stop());

test("the owner's price reaches past AC charges only", async () => {
  expect(await charges()).toMatchObject([{ cost: null }, { cost: null }, { cost: null }]);
  await linked.app.put('/settings', { electricity_price: 0.3, currency: 'EUR', timezone: 'Europe/Berlin' });
  await expect
    .poll(charges, { timeout: 10_000 })
    .toMatchObject([
      { cost: 3.6, currency: 'EUR', cost_source: 'default_price' },
      { cost: null },
      { cost: null },
    ]);
});

test("a geofence's tariffs follow the curve", async () => {
  const tariffs = [{ cost_per_kwh: 0.1, start_time: '22:00', end_time: '06:00' }];
  await linked.app.post('/geofences', {
    name: 'Home',
    latitude: 52.5,
    longitude: 13.4,
    radius: 100,
    cost_per_kwh: 0.4,
    tariffs,
  });
  expect((await charges())[0]).toMatchObject({ cost: 4.2, cost_source: 'geofence' });
});

test('a bill goes to one charge, in the background or on request', async () => {
  const bill = { vin, site: 'Supercharger', energyKwh: 50, currency: 'CHF' };
  linked.sim.addBilledCharge({ ...bill, from: at(-900), to: at(-880), totalDue: 9 });
  linked.sim.addBilledCharge({ ...bill, from: at(599), to: at(641), totalDue: 21.37 });
  await fetchDueBills(linked.app.services, new AbortController().signal);
  expect((await charges()).slice(1)).toMatchObject([
    { cost: null },
    { cost: 21.37, currency: 'CHF', cost_source: 'vendor' },
  ]);
  const reply = await linked.app.post(`/vehicles/${await linked.app.vehicleId(vin)}/charging-history/sync`);
  expect(reply.body).toEqual({ fetched: 2, matched: 1 });
});

test('a typed cost wins, survives a merge, and can be cleared', async () => {
  const { app } = linked;
  const [home, first, second] = await charges();
  expect((await app.put(`/charging/${home.id}`, { cost: 1, currency: 'euro' })).status).toBe(400);
  expect((await app.put(`/charging/${home.id}`, { cost: 0 })).body).toMatchObject({
    cost: 0,
    currency: 'EUR',
  });
  await app.put(`/charging/${first.id}`, { cost: 0.1, currency: 'CHF' });
  await app.put(`/charging/${second.id}`, { cost: 0.2 });
  await app.services.db.transaction(async (tx) => {
    const merge = {
      kind: 'charge',
      vehicleId: home.vehicle_id,
      fromId: first.id,
      intoId: second.id,
    } as const;
    for (const listener of app.services.offers.of(mergeListeners)) await listener(tx, merge);
  });
  await app.ingest([...signals(90, { ACChargingPower: 4 }), ...signals(630, { DCChargingPower: 50 })]);
  expect(await charges()).toMatchObject([
    { cost: 0, energy_drawn_wh: 13_000 },
    {},
    { cost: 0.3, cost_source: 'manual' },
  ]);
  expect((await app.patch(`/charging/${home.id}`, { cost: null })).body.cost).toBe(4.3);
  expect((await app.patch(`/charging/${second.id}`, { cost: null })).body.cost).toBe(21.37);
});
