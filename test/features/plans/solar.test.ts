import { afterAll, beforeAll, expect, test } from 'vitest';
import { MINUTE } from '../../../src/domain/time.js';
import type { SimulatedCar } from '../../../src/simulator/car/index.js';
import { type ChargingWorld, startChargingWorld, succeeded } from '../../support/planned-charging.js';

const VOLTS = 240;
const PRICES = { cost_per_kwh: 0.3, solar_cost_per_kwh: 0.05, currency: 'USD' };

// One car's day, from 10:00 in California: each test goes on where the last one ended.
let world: ChargingWorld;
let car: SimulatedCar;
let place: number;
let plan: string;
/** What the house's meter has seen of the car's energy. */
const metered = { solarWh: 0, gridWh: 0 };

const amps = () => (car.charging ? Number(car.reading('ChargeCurrentRequest')) : 0);
const status = () => succeeded(world.app.get(`${plan}/status`));
const report = (surplusW: number) =>
  succeeded(world.app.put(`/geofences/${place}/solar`, { export_power_w: surplusW - amps() * VOLTS }));

/** The house has this much to spare, and reports each minute. */
async function shine(surplusW: number, minutes: number) {
  for (let minute = 0; minute < minutes; minute++) {
    await world.runFor(MINUTE - 1000);
    const solarW = Math.max(0, Math.min(surplusW, amps() * VOLTS));
    metered.solarWh += solarW / 60;
    metered.gridWh += (amps() * VOLTS - solarW) / 60;
    await report(surplusW);
    await world.runFor(1000);
  }
}

beforeAll(async () => {
  world = await startChargingWorld({
    start: '2026-06-15T17:00:00Z',
    cars: [{ batteryPercent: 65 }],
    gatherFor: MINUTE,
  });
  car = world.cars[0] as SimulatedCar;
  place = await world.addPlace(PRICES);
  const vehicle_id = await world.app.vehicleId(car.vin);
  const goal = { vehicle_id, geofence_id: place, target_level: 80, ready_by: '07:00', solar: true };
  plan = `/charge-plans/${(await succeeded(world.app.post('/charge-plans', goal))).id}`;
});
afterAll(() => world.stop());

test('follows the surplus up and down, and pauses when it is gone', async () => {
  await report(2400);
  car.plugIn();
  await shine(2400, 3);
  expect(amps()).toBe(10);
  expect(await status()).toMatchObject({ phase: 'solar', held_by_car: true, problem: null });
  await shine(6000, 12);
  expect(amps()).toBe(25);
  await shine(3600, 10);
  expect(amps()).toBe(15);
  await shine(-300, 24);
  expect(amps()).toBe(0);
  expect(await status()).toMatchObject({ phase: 'waiting', held_by_car: true, problem: null });
});

test("the charge's cost has the solar price for the sun's part, and the grid's for the rest", async () => {
  await world.runFor(15 * MINUTE);
  const [charge] = await succeeded(world.app.get('/charging'));
  const { solarWh, gridWh } = metered;
  expect(solarWh).toBeGreaterThan(2 * gridWh);
  expect(gridWh).toBeGreaterThan(300);
  expect(charge.cost).toBeCloseTo(
    (solarWh * PRICES.solar_cost_per_kwh + gridWh * PRICES.cost_per_kwh) / 1000,
    1,
  );
});

test('starts when the sun is back, and returns to the plan when the readings stop', async () => {
  await shine(2400, 3);
  expect(amps()).toBe(10);
  await world.runFor(6 * MINUTE);
  expect([car.charging, car.reading('ChargeCurrentRequest')]).toEqual([false, 32]);
  expect(await status()).toMatchObject({ phase: 'waiting', held_by_car: true, problem: null });
});

test('a near deadline gets the full current, whatever the sun gives', async () => {
  await succeeded(world.app.patch(plan, { ready_by: '12:30' }));
  await shine(1500, 2);
  expect(amps()).toBe(32);
  expect(await status()).toMatchObject({ phase: 'charging' });
});

test('meets the target though the server dies at a lowered current, and the charge is then cut', async () => {
  await succeeded(world.app.patch(plan, { ready_by: '07:00' }));
  await shine(1450, 3);
  expect(amps()).toBe(6);
  await world.whileDown(async () => {
    car.command('charge_stop');
    await world.runUntil('2026-06-16T14:00:00Z');
    expect(car.reading('ChargeCurrentRequest')).toBe(6);
    expect(car.level).toBeGreaterThan(79.5);
  });
  car.wake();
  await world.runFor(2 * MINUTE);
  car.unplug();
  await world.runFor(MINUTE);
  expect(car.reading('ChargeCurrentRequest')).toBe(32);
});
