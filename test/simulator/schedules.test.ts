import { describe, expect, it, onTestFinished } from 'vitest';
import { formatTimestamp, HOUR, toMicros } from '../../src/domain/time.js';
import { type CarOptions, SimulatedCar } from '../../src/simulator/car/index.js';
import { PLACES } from '../../src/simulator/car/roads.js';
import { startChargingWorld } from '../support/planned-charging.js';

const { latitude: lat, longitude: lon } = PLACES.sunnyvale;
/** A Monday. */
const NOON = toMicros('2026-01-05T12:00:00Z');
const hour = (hours: number) => NOON + (hours - 12) * HOUR;

function newCar(options: Partial<CarOptions> = {}) {
  const usual = { name: 'Car', seed: 1, now: NOON, batteryPercent: 20, timezone: 'UTC' };
  return new SimulatedCar({ vin: '5YJ3E1EA7KF000001', routine: 'idle', ...usual, ...options });
}

const schedule = (id: number, start: number, end: number | null, rest = {}) => ({
  ...{ id, lat, lon, days_of_week: 'All', enabled: true, one_time: true },
  ...{ start_enabled: true, start_time: start * 60, end_enabled: end !== null, end_time: (end ?? 0) * 60 },
  ...rest,
});

const hoursCharged = (car: SimulatedCar) =>
  car.truth.charges.map(({ from, to }) => [from, to].map((at) => Math.round((at - hour(0)) / HOUR)));

describe("a simulated car's charge schedules", () => {
  it('start it from sleep after a stop, end it, and are then disabled but listed', () => {
    const car = newCar();
    car.plugIn();
    car.command('add_charge_schedule', schedule(1, 23, 1, { days_of_week: 'Monday' }));
    car.command('add_charge_schedule', schedule(2, 3, null, { days_of_week: 'Tuesday' }));
    car.advanceTo(hour(13));
    car.command('charge_stop');
    car.advanceTo(hour(22));
    expect([car.state, car.reading('ScheduledChargingStartTime')]).toEqual(['asleep', hour(23) / 1e6]);
    car.advanceTo(hour(36));
    expect(hoursCharged(car).flat()).toEqual([12, 13, 23, 25, 27, 30]);
    expect(car.chargeSchedules).toMatchObject([{ enabled: false }, { enabled: false }]);
  });

  it.each([
    ['waits for a start within 18 hours', schedule(1, 5, null), false],
    ['does not wait longer', schedule(1, 7, 8), true],
    ['makes up for a start within 6 hours', schedule(1, 7, null), true],
    ['does not wait on another day', schedule(1, 14, null, { days_of_week: 'Friday' }), true],
    ['ignores one that is disabled', schedule(1, 14, null, { enabled: false }), true],
    ['ignores one 200 m away', schedule(1, 14, null, { lat: lat + 0.0018 }), true],
  ])('at the plug-in, it %s', (_, params, charging) => {
    const car = newCar();
    car.command('add_charge_schedule', params);
    car.plugIn();
    expect(car.charging).toBe(charging);
    car.command('charge_start');
    expect(car.charging).toBe(true);
  });

  it.each([
    [11, false],
    [13, true],
  ])('with a later start, and a window from 10 to %i, charging at a plug-in at 12 is %s', (end, charging) => {
    const car = newCar();
    car.command('add_charge_schedule', schedule(1, 10, end));
    car.command('add_charge_schedule', schedule(2, 20, null));
    car.plugIn();
    expect(car.charging).toBe(charging);
  });

  it.each([
    ['2026-03-08T06:00:00Z', 3, ['2026-03-08T10:00:00.000Z']],
    ['2026-03-08T06:00:00Z', 2.5, []],
    ['2026-11-01T06:00:00Z', 1.5, ['2026-11-01T08:30:00.000Z']],
  ])('follow the local clock as it changes after %s, with a start at hour %d', (now, start, expected) => {
    const car = newCar({ now: toMicros(now), timezone: 'America/Los_Angeles' });
    car.plugIn();
    car.command('charge_stop');
    car.command('add_charge_schedule', schedule(1, start, null));
    car.advanceTo(car.now + 20 * HOUR);
    expect(car.truth.charges.map(({ from }) => formatTimestamp(from))).toEqual(expected);
  });
});

it('a car that tapers takes longer over the last tenth', () => {
  const [plain, tapering] = [false, true].map((acTaper) => {
    const car = newCar({ batteryPercent: 90, acTaper });
    car.command('set_charge_limit', { percent: 100 });
    car.plugIn();
    car.advanceTo(hour(18));
    return car.truth.charges[0].to - NOON;
  });
  expect(tapering).toBeGreaterThan(1.3 * plain);
});

it('a car that the app woke and scheduled charges while the app is down, which it learns later', async () => {
  const world = await startChargingWorld({ start: NOON, cars: [{ timezone: 'UTC' }] });
  onTestFinished(world.stop);
  const { app, cars, runUntil } = world;
  const [car] = cars;
  const id = await app.vehicleId(car.vin);
  await runUntil(hour(19));
  expect(car.state).toBe('asleep');
  const sent = await app.post(`/vehicles/${id}/command`, {
    command: 'add_charge_schedule',
    params: schedule(1, 22, 23),
    wake: true,
  });
  expect(sent).toMatchObject({ status: 200 });
  car.plugIn();
  await world.whileDown(() => runUntil(hour(24)));
  expect((await app.get('/charging')).body).toMatchObject([
    { started_at: formatTimestamp(hour(22)), ended_at: formatTimestamp(hour(23)) },
  ]);
});
