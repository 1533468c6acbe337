import { afterAll, beforeAll, expect, test } from 'vitest';
import { MINUTE } from '../../../../src/domain/time.js';
import { JumpingClock } from '../../../support/jumping-clock.js';
import { type LinkedApp, SIMULATED_VIN, startLinkedApp } from '../../../support/tesla.js';

// The tests follow one car through its day, in order.

const clock = new JumpingClock('2026-03-10T08:00:00Z');
let linked: LinkedApp;

beforeAll(async () => {
  linked = await startLinkedApp({ clock, env: { POLL_ENABLED: 'true' } });
});
afterAll(() => linked?.stop());

function car() {
  const [first] = linked.cars;
  if (!first) throw new Error('The simulator has no car.');
  return first;
}
const calls = (ending: string) => linked.sim.requests.filter(({ path }) => path.endsWith(ending)).length;
const status = async () => (await linked.app.get('/polling/status')).body;

async function pass(minutes: number) {
  for (let minute = 0; minute < minutes; minute++) {
    clock.jump(MINUTE);
    await linked.sim.advance();
    await linked.app.services.poller.tick();
  }
}

test('an idle car is left to fall asleep, and then costs nothing', async () => {
  await pass(25);
  const before = calls('/vehicle_data');
  await pass(10);
  expect(car().state).toBe('asleep');
  expect(calls('/vehicle_data')).toBe(before);
  expect((await status()).vehicles).toMatchObject([{ mode: 'asleep', next_poll_at: null }]);
  await linked.app.services.worker.drain();
  expect((await linked.app.get('/vehicles')).body).toMatchObject([{ state: 'asleep' }]);
});

test("the polls recorded the energy left, the modules' temperatures and who was in the car", async () => {
  const { app } = linked;
  const held = app.services.live.peek(await app.vehicleId(SIMULATED_VIN));
  const [energy, coldest, warmest, present] = [
    'EnergyRemaining',
    'ModuleTempMin',
    'ModuleTempMax',
    'DriverSeatOccupied',
  ].map((field) => held.get(field)?.value);
  expect(energy).toBeCloseTo(Number(car().save().values.EnergyRemaining) * 1000, -3);
  expect(warmest - coldest).toBe(2);
  expect(present).toBe(false);
});

test('a restart and a 401 between two polls in D leave one drive', async () => {
  car().startDrive({ distanceKm: 15 });
  await pass(5);
  await linked.app.restart();
  expect((await status()).vehicles).toMatchObject([{ mode: 'driving', last_streamed_at: null }]);
  await pass(2);
  linked.sim.expireTokens();
  await pass(60);
  await linked.app.services.worker.drain();
  expect((await linked.app.get('/drives')).body).toHaveLength(1);
});

test('a parked car that alternates offline and online and gives 408 is left alone, and never woken', async () => {
  const before = calls('/vehicle_data');
  linked.sim.failNext('/vehicle_data', { status: 408, body: { error: 'vehicle unavailable' } });
  for (let minute = 0; minute < 20; minute++) {
    const response = [{ id: 1, id_s: '1', vin: SIMULATED_VIN, state: minute % 2 ? 'offline' : 'online' }];
    linked.sim.failNext(/\/vehicles$/, { status: 200, body: { response, count: 1 } });
    await pass(1);
    if (minute === 18) {
      expect((await status()).vehicles).toMatchObject([{ mode: 'settling', last_error: expect.any(String) }]);
    }
  }
  expect(calls('/vehicle_data') - before).toBe(1);
  expect(calls('/wake_up')).toBe(0);
});

test('a spent budget stops data calls, and the status says so', async () => {
  expect((await linked.app.put('/settings', { monthly_budget_usd: 0.01 })).status).toBe(200);
  const before = calls('/vehicle_data');
  car().startDrive({ distanceKm: 15 });
  await pass(5);
  expect(calls('/vehicle_data')).toBe(before);
  expect(await status()).toMatchObject({
    outgrown_budget: true,
    vehicles: [{ mode: 'paused', reason: expect.stringContaining('budget') }],
  });
});

test('suspending stops the vehicle list too', async () => {
  expect((await linked.app.post('/settings/suspend-api', { suspended: true })).status).toBe(200);
  const before = linked.sim.requests.length;
  await pass(2);
  expect(linked.sim.requests).toHaveLength(before);
  expect(await status()).toMatchObject({ running: false });
});

test("a user's own read of the state is not taken for a stream", async () => {
  await linked.app.services.settings.suspend(false);
  car().wake();
  await pass(2);
  clock.jump(MINUTE);
  const id = await linked.app.vehicleId(SIMULATED_VIN);
  expect((await linked.app.get(`/vehicles/${id}/state`)).status).toBe(200);
  await pass(1);
  expect((await status()).vehicles).toMatchObject([{ last_streamed_at: null }]);
});
