import { afterAll, beforeAll, expect, test } from 'vitest';
import { startApp, type TestApp } from '../../support/app.js';
import { newVin } from '../../support/scenarios.js';

const USES = ['stored_change', 'driving', 'climate', 'sentry', 'standby', 'exported', 'unexplained'].map(
  (use) => `${use}_wh`,
);
const DAYS = 'from=2026-01-12T00:00:00Z&to=2026-01-14T00:00:00Z';
const gauges = (kwh: number) => ({ EnergyRemaining: kwh, RatedRange: kwh * 4, BatteryLevel: kwh / 0.75 });
const STORY: [time: string, kwh: number, values: object][] = [
  [
    '12T15:00',
    40,
    {
      SentryMode: 'Off',
      HvacPower: 'Off',
      Odometer: 1000,
      DetailedChargeState: 'Charging',
      ACChargingPower: 11,
      DCChargingEnergyIn: 0,
      ACChargingEnergyIn: 0,
    },
  ],
  [
    '12T16:00',
    50,
    {
      DetailedChargeState: 'Disconnected',
      ACChargingPower: 0,
      DCChargingEnergyIn: 10,
      ACChargingEnergyIn: 11,
    },
  ],
  ['12T16:10', 50, { Gear: 'D', Odometer: 1000 }],
  ['12T16:20', 49, { Gear: 'P', Odometer: 1004, SentryMode: 'Armed' }],
  ['12T18:20', 48.5, { Gear: 'D', Odometer: 1004, SentryMode: 'Off' }],
  ['12T18:30', 47.5, { Gear: 'P', Odometer: 1008 }],
  ['13T06:30', 47.2, { HvacPower: 'Precondition' }],
  ['13T07:00', 44.7, { Gear: 'D', Odometer: 1008 }],
  ['13T07:10', 43.7, { Gear: 'P', Odometer: 1012, HvacPower: 'Off' }],
];

let app: TestApp;
let alice: ReturnType<TestApp['as']>;
const cars: number[] = [];
const ledger = async (query: string) => (await alice.get(`/vehicles/${cars[0]}/energy-ledger?${query}`)).body;

beforeAll(async () => {
  app = await startApp({ env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User', RATE_LIMIT_PER_MIN: '0' } });
  alice = app.as('alice');
  for (const vin of [newVin(), newVin(), newVin()]) {
    const signals = STORY.flatMap(([time, kwh, values]) =>
      Object.entries({ ...gauges(kwh), ...values }).map(([field, value]) => ({
        vin,
        field,
        value,
        ts: `2026-01-${time}:00Z`,
      })),
    );
    await app.ingest(signals, alice);
    cars.push(await app.vehicleId(vin));
  }
  const [charge] = (await alice.get(`/charging?vehicle_id=${cars[0]}`)).body;
  await alice.put(`/charging/${charge.id}`, { cost: 3, currency: 'EUR' });
});
afterAll(() => app.stop());

test('every watt-hour has its cause and its cost', async () => {
  const euros = (amount: number) => [{ currency: 'EUR', amount }];
  const expected = {
    added_wh: 10_000,
    stored_change_wh: 3700,
    driving_wh: 3000,
    climate_wh: 2500,
    sentry_wh: 500,
    standby_wh: 300,
    exported_wh: 0,
    unexplained_wh: 0,
    charging_loss_wh: 1000,
    range_lost_m: 21_243,
    cost: 3,
    driving_costs: euros(0.9),
    climate_costs: euros(0.75),
    sentry_costs: euros(0.15),
    unpriced_wh: 0,
    periods: [],
  };
  expect(await ledger(DAYS)).toMatchObject(expected);
  expect(await ledger('')).toMatchObject(expected);
});

test.each(['UTC', 'Asia/Kathmandu', 'Asia/Singapore', 'Australia/Eucla'])(
  'days in %s balance and add up',
  async (zone) => {
    const { periods, ...total } = await ledger(`${DAYS}&by=day&timezone=${zone}`);
    expect(await ledger(DAYS)).toMatchObject(total);
    for (const period of periods) {
      expect(USES.reduce((sum, use) => sum + period[use], 0)).toBe(period.added_wh);
      expect(Math.abs(period.unexplained_wh)).toBeLessThan(3);
    }
    for (const figure of ['added_wh', ...USES])
      expect(periods.reduce((sum, period) => sum + period[figure], 0)).toBe(total[figure]);
  },
);

test('a period inside a stay has its share of it', async () => {
  expect(await ledger('from=2026-01-12T20:00:00Z&to=2026-01-13T00:00:00Z')).toMatchObject({
    standby_wh: 100,
    stored_change_wh: -100,
    driving_wh: 0,
  });
});

test("a group's ledger holds its own cars, for those who may see them", async () => {
  const { id } = (await alice.post('/groups', { name: 'Two', vehicle_ids: cars.slice(0, 2) })).body;
  expect((await alice.get(`/groups/${id}/energy-ledger?${DAYS}&by=month`)).body).toMatchObject({
    added_wh: 20_000,
    unpriced_wh: 6300,
    periods: [{ date: '2026-01-01', climate_wh: 5000 }],
  });
  expect((await app.as('bob').get(`/groups/${id}/energy-ledger`)).status).toBe(403);
  expect((await alice.get('/groups/999/energy-ledger')).status).toBe(404);
});

test('the drain has a rate for each cause, and says what it leaves out', async () => {
  const stats = async (query = '') =>
    (await alice.get(`/vampire-drain/stats?vehicle_id=${cars[0]}${query}`)).body;
  expect(await stats()).toMatchObject({
    total_energy_lost_wh: 2800,
    idle_drain_rate_w: expect.closeTo(25),
    climate_drain_rate_w: expect.closeTo(5000),
    sentry_drain_rate_w: null,
    short_events: 2,
    short_energy_lost_wh: 500,
  });
  expect(await stats('&min_hours=1')).toMatchObject({
    sentry_drain_rate_w: expect.closeTo(250),
    short_events: 1,
  });
});

test.each(['from=0100-01-01T00:00:00Z', 'from=2000-01-01T00:00:00Z', 'to=9999-12-31T00:00:00Z'])(
  'refuses the days of %s',
  async (period) => expect(await ledger(`${period}&by=day`)).toMatchObject({ code: 'BAD_REQUEST' }),
);
