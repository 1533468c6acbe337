import { afterAll, beforeAll, expect, test } from 'vitest';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { CommutingCar, capacityWhAt, HOME, type TrueCharge } from '../../support/year.js';

const car = new CommutingCar('5YJ3E1EA7KF000365', 365);
const SESSION_FEE = 0.25;
const PRICING = {
  currency: 'EUR',
  cost_per_kwh: 0.41,
  session_fee: SESSION_FEE,
  tariffs: [
    { cost_per_kwh: 0.17, start_time: '23:00', end_time: '04:00', valid_to: '2025-06-30' },
    { cost_per_kwh: 0.23, start_time: '23:00', end_time: '04:00', valid_from: '2025-07-01' },
  ],
};

/** The same prices, minute by minute, with Berlin's offsets written out: no code is shared with the product. */
function trueCost({ startMs, drawnWh }: TrueCharge): number {
  return drawnWh.reduce((cost, wh, minute) => {
    const ms = startMs + minute * 60_000;
    const summer = ms >= Date.UTC(2025, 2, 30, 1) && ms < Date.UTC(2025, 9, 26, 1);
    const local = new Date(ms + (summer ? 2 : 1) * 3_600_000);
    const nightPrice = local.getUTCMonth() < 6 && local.getUTCFullYear() === 2025 ? 0.17 : 0.23;
    return cost + (wh / 1000) * (local.getUTCHours() >= 23 || local.getUTCHours() < 4 ? nightPrice : 0.41);
  }, SESSION_FEE);
}

const sum = <Row>(rows: Row[], of: (row: Row) => number) => rows.reduce((total, row) => total + of(row), 0);
const expectWithin = (percent: number, actual: number, truth: number) =>
  expect(Math.abs((100 * actual) / truth - 100), `${actual} against ${truth}`).toBeLessThan(percent);

let app: TestApp;
let id: number;

async function read(path: string) {
  const { status, body } = await app.get(path);
  expect(status, JSON.stringify(body)).toBe(200);
  return body;
}

beforeAll(async () => {
  app = await startApp({ clock: new ManualClock('2026-01-01T12:00:00Z') });
  await app.put('/settings', { timezone: 'Europe/Berlin', currency: 'EUR' });
  const home = await app.post('/geofences', { name: 'Home', ...HOME, radius: 100, ...PRICING });
  expect(home.status).toBe(201);
  await app.ingest(car.signals);
  id = await app.vehicleId(car.vin);
});
afterAll(() => app.stop());

test('drives add up to the true distance and energy within 0.5 %', async () => {
  const drives: { distance_m: number; energy_used_wh: number }[] = await read('/drives?limit=1000');
  expect(drives).toHaveLength(365);
  expectWithin(
    0.5,
    sum(drives, (drive) => drive.distance_m),
    sum(car.drives, (drive) => drive.distanceM),
  );
  expectWithin(
    0.5,
    sum(drives, (drive) => drive.energy_used_wh),
    sum(car.drives, (drive) => drive.energyWh),
  );
});

test('each month has its true mileage', async () => {
  const months = await read(`/mileage/monthly?vehicle_id=${id}&start_date=2025-01-01&end_date=2025-12-31`);
  expect(months).toHaveLength(12);
  for (const { month, distance_km, drive_count } of months) {
    const drives = car.drives.filter(({ startMs }) => new Date(startMs).toISOString().startsWith(month));
    expect(drive_count).toBe(drives.length);
    expectWithin(
      0.5,
      distance_km * 1000,
      sum(drives, (drive) => drive.distanceM),
    );
  }
});

test('every charge costs the true amount to the cent, across a tariff change and both clock changes', async () => {
  const spans = (ms: number) =>
    car.charges.some(({ startMs, drawnWh }) => startMs < ms && ms < startMs + drawnWh.length * 60_000);
  const changes = [Date.UTC(2025, 2, 30, 1), Date.UTC(2025, 5, 30, 22), Date.UTC(2025, 9, 26, 1)];
  expect(changes.map(spans)).toEqual([true, true, true]);

  const charges = (await read('/charging?limit=1000')).toReversed();
  expect(charges).toHaveLength(car.charges.length);
  for (const [index, truth] of car.charges.entries()) {
    const charge = charges[index];
    expect(charge).toMatchObject({ place: 'Home', currency: 'EUR' });
    expectWithin(0.5, charge.energy_added_wh, truth.addedWh);
    expect(Math.abs(charge.cost - trueCost(truth)), charge.started_at).toBeLessThan(0.00501);
  }
});

test('the battery capacity is within 2 % of the truth', async () => {
  const report = await read(`/vehicles/${id}/battery`);
  expectWithin(2, report.current_capacity_wh, capacityWhAt(Date.UTC(2026, 0, 1)));
});

test('the capacity of each month follows the true loss within 2 %', async () => {
  const months = await read(`/vehicles/${id}/battery/history?start_date=2025-01-01&end_date=2025-12-31`);
  expect(months).toHaveLength(12);
  for (const { month, capacity_wh } of months)
    expectWithin(2, capacity_wh, capacityWhAt(Date.parse(`${month}-15`)));
});

test("the vehicle's energy is within 0.5 % of the truth", async () => {
  const energy = await read(`/vehicles/${id}/energy`);
  expectWithin(
    0.5,
    energy.total_energy_used_wh,
    sum(car.drives, (drive) => drive.energyWh),
  );
  expectWithin(
    0.5,
    energy.total_distance_m,
    sum(car.drives, (drive) => drive.distanceM),
  );
});
