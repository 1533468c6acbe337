import { expect, onTestFinished, test } from 'vitest';
import { groupBy } from '../../src/domain/group-by.js';
import { HOUR, MINUTE, SECOND, toMicros } from '../../src/domain/time.js';
import { systemClock } from '../../src/platform/clock.js';
import { setUpTesla, teslaSettings } from '../../src/simulator/demo/index.js';
import { SimulatedCar, startTeslaSimulator } from '../../src/simulator/index.js';
import { restClient } from '../support/app.js';
import { ManualClock } from '../support/clock.js';
import { freePort } from '../support/servers.js';
import { eventually, get, historyOf, vehicleOf } from './support/api.js';
import { useInstall } from './support/install.js';

const VIN = '5YJ3E1EA7KF000001';
const FRAMES_BEFORE_THE_KILL = 50;

/** Each field's stored times are exactly those of these signals, or with `atLeast`, include them. */
async function expectStored(url, signals, { atLeast = false } = {}) {
  const { id } = await vehicleOf(url, VIN);
  for (const [field, own] of groupBy(signals, ({ field }) => field)) {
    const readings = await get(url, `/vehicles/${id}/signals/${field}?limit=10000`);
    const sent = own.map(({ ts }) => toMicros(ts));
    const stored = readings.map(({ ts }) => toMicros(ts)).reverse();
    expect(atLeast ? stored.filter((ts) => sent.includes(ts)) : stored, field).toEqual(sent);
  }
}

test('alone, Voltrail pairs a car, commands it and takes its drive, and a kill loses no acknowledged frame', async () => {
  // The car's hour lies in the past, so that it can pass as fast as the test likes.
  const clock = new ManualClock(systemClock.now() - HOUR);
  const car = new SimulatedCar({ vin: VIN, name: 'Test car', seed: 1, now: clock.now(), routine: 'idle' });
  const sim = await startTeslaSimulator({ clock, cars: [car] });
  onTestFinished(() => sim.close());
  const port = await freePort();
  const settings = {
    ...teslaSettings(sim),
    FLEET_TELEMETRY_LISTEN: `127.0.0.1:${port}`,
    VENDOR_REDIRECT_URI: 'http://localhost/api/v1/auth/callback',
    POLL_ENABLED: 'false',
    MQTT_URL: '',
    REDIS_URL: '',
  };
  const install = await useInstall();
  const first = await install.serve(settings);

  const frames = [];
  let killed: Promise<unknown> | undefined;
  const sockets = await sim.dialIn({
    port: () => port,
    onAcknowledged(signals) {
      if (frames.push(signals) === FRAMES_BEFORE_THE_KILL) killed = first.kill();
    },
  });
  const socket = sockets.get(VIN);
  await setUpTesla(sim, first.url, [VIN]);
  const { id } = await vehicleOf(first.url, VIN);

  clock.advance(SECOND);
  const reply = await restClient(() => first.url).post(`/vehicles/${id}/command`, { command: 'unlock' });
  expect(reply).toMatchObject({ status: 200, body: { result: { result: true } } });
  expect(sim.requests.filter(({ via }) => via === 'proxy')).toEqual([]);
  expect(sim.requests.at(-1)?.path).toBe(`/api/1/vehicles/${VIN}/signed_command`);
  await sim.advance();
  await eventually(async () => {
    expect((await get(first.url, `/vehicles/${id}/live`)).signals.Locked?.value, socket.fault).toBe(false);
  });

  // Frames are always on their way, so the kill meets some that are stored and some that are not.
  clock.advance(SECOND);
  await sim.advance();
  car.startDrive({ distanceKm: 25 });
  while (!killed && car.truth.drives.length === 0) {
    clock.advance(30 * SECOND);
    await sim.advance();
    await expect.poll(() => killed !== undefined || socket.unacknowledged < 10, { interval: 1 }).toBe(true);
  }
  expect([car.driving, frames.length >= FRAMES_BEFORE_THE_KILL]).toEqual([true, true]);
  await killed;
  clock.advance(45 * MINUTE);
  await sim.advance();

  // With the port shut the car can send nothing again, so what is there was there before the kill.
  const shut = await install.serve({ ...settings, FLEET_TELEMETRY_LISTEN: '' });
  expect(socket.unacknowledged).toBeGreaterThan(0);
  await expectStored(shut.url, frames.flat(), { atLeast: true });
  await shut.stop();

  const last = await install.serve(settings);
  await expect.poll(() => socket.unacknowledged).toBe(0);
  await expectStored(last.url, frames.flat());
  const [truth] = car.truth.drives;
  await eventually(async () => {
    const { drives, gaps } = await historyOf(last.url, VIN);
    expect(drives).toMatchObject([{ distance_m: expect.closeTo(truth.distanceM, -0.5) }]);
    expect([toMicros(drives[0].started_at), gaps]).toEqual([truth.from, []]);
  });
}, 240_000);
