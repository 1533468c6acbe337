import { afterAll, beforeAll, expect, test } from 'vitest';
import type { SignalValue } from '../../../src/domain/signals/types.js';
import { MINUTE, SECOND } from '../../../src/domain/time.js';
import { restored } from '../../../src/platform/bus/index.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';

const clock = new ManualClock('2026-03-02T12:00:00Z');
let app: TestApp;

const north = (metres: number) => ({ Location: { latitude: 48 + metres / 111_195, longitude: 11 } });
const after = (metres: number) => ({ ...north(metres), Odometer: 1e6 + metres });
const WILD = { ...north(400_000), Odometer: 1e6 + 60_000 };

async function report(seconds: number, values: Record<string, SignalValue> = {}) {
  clock.advance(seconds * SECOND);
  const base = { vin: '5YJ3E1EA7KF000001', ts: clock.now() };
  await app.services.intake.append(
    Object.entries(values).map(([field, value]) => ({ ...base, field, value })),
    'stream',
  );
  await app.services.worker.drain();
  await app.runJob('alert-nudges');
  await app.services.worker.drain();
}

const get = async (path: string) => (await app.get(path)).body;
const alerts = async (type: string) => (await get('/alerts')).filter((alert) => alert.type === type);

beforeAll(async () => {
  app = await startApp({ clock });
  await app.services.scheduler.stop();
  await report(0, { Gear: 'P', ...after(0) });
  await app.post('/geofences', { name: 'Town', latitude: 48, longitude: 11, radius: 3000 });
  for (const type of ['geofence_exit', 'drive_ended'])
    expect((await app.post('/alerts/rules', { name: type, vehicle_id: 1, type })).status).toBe(201);
  await report(1, after(0));
});
afterAll(() => app.stop());

test('a drive with wild readings and a short stop tells once, when it can no longer reopen', async () => {
  await report(30_000, { Gear: 'D', VehicleSpeed: 10, ...WILD });
  await report(10, after(100));
  await report(10, WILD);
  await report(10, WILD);
  await report(10, { Gear: 'P', ...after(400) });
  await report(11, { Gear: 'D' });
  await report(20, { Gear: 'P', ...after(600) });
  await report(1, WILD);
  expect(await alerts('drive_ended')).toEqual([]);
  await report(60);
  expect(await alerts('drive_ended')).toMatchObject([{ data: { distance_m: 600 } }]);
});

test('they are in no route, position or place alert, but stay in the log', async () => {
  const [drive] = await get('/drives');
  for (const path of [`/drives/${drive.id}/positions`, '/vehicles/1/positions']) {
    const positions = await get(path);
    expect(Math.max(...positions.map(({ latitude }) => latitude))).toBe(north(600).Location.latitude);
    expect(Math.max(...positions.map(({ odometer_m }) => odometer_m))).toBe(1e6 + 600);
  }
  expect(await alerts('geofence_exit')).toEqual([]);
  expect((await get('/vehicles/1/signals/Location'))[0].value).toEqual(WILD.Location);
});

test('nor are they in live state, even once it is read from the log again', async () => {
  const parked = { odometer_m: 1e6 + 600, ...north(600).Location };
  expect(await get('/vehicles/1')).toMatchObject(parked);
  app.services.bus.publish(restored);
  expect(await get('/vehicles/1')).toMatchObject(parked);
});

test('a car that was carried off during a silence is shown at once, and has left within a minute', async () => {
  await report(7200, north(-90_000));
  expect(await get('/vehicles/1')).toMatchObject(north(-90_000).Location);
  await report(45);
  expect(await alerts('geofence_exit')).toHaveLength(1);
});

test.each([
  ['leaves out a wild fix that is the first ever heard', [400_000, 1800, 3600, 5400, 7200], 7200],
  ['keeps the fix that follows a tunnel', [0, 1800, 1800, 1800, 1800, 1800, 1800, 12_600], 12_600],
])('a route %s', async (_, fixes, furthest) => {
  const vin = `5YJ3E1EA7KF00010${fixes.length}`;
  const signals = fixes.flatMap((metres, minute) =>
    Object.entries({
      Gear: minute < fixes.length - 1 ? 'D' : 'P',
      VehicleSpeed: minute < fixes.length - 1 ? 30 : 0,
      ...after(1800 * minute),
      ...north(metres),
    }).map(([field, value]) => ({ vin, field, value, ts: clock.now() + (minute - 60) * MINUTE })),
  );
  await app.services.intake.append(signals, 'stream');
  await app.services.worker.drain();
  const [drive] = await get(`/drives?vehicle_id=${await app.vehicleId(vin)}`);
  const positions = await get(`/drives/${drive.id}/positions`);
  expect(Math.max(...positions.map(({ latitude }) => latitude))).toBe(north(furthest).Location.latitude);
});
