import { afterAll, beforeAll, expect, it } from 'vitest';
import { MINUTE } from '../../../src/domain/time.js';
import { SimulatedCar } from '../../../src/simulator/index.js';
import { ManualClock } from '../../support/clock.js';
import { type LinkedApp, startLinkedApp } from '../../support/tesla.js';

const clock = new ManualClock('2026-03-02T09:00:00Z');
const VINS = ['5YJ3E1EA7KF000001', '5YJ3E1EA7KF000002'];
let world: LinkedApp;
const alice = () => world.app.as('alice');

beforeAll(async () => {
  const cars = VINS.map(
    (vin) => new SimulatedCar({ vin, name: 'Car', seed: 1, now: clock.now(), routine: 'idle' }),
  );
  const env = { FORWARD_AUTH_HEADER: 'X-Forwarded-User', RATE_LIMIT_COMMANDS_PER_MIN: '0' };
  world = await startLinkedApp({ clock, cars, env });
});
afterAll(() => world.stop());

async function claim(idempotency_key: string | null) {
  const [{ vehicleId, userId }] = await world.app.services.tesla.linkedVehicles();
  const order = { command: 'honk', params: {}, wake: false, source: 'api', idempotency_key };
  return world.app.services.commands.history.claim({ ...order, vehicle_id: vehicleId, user_id: userId });
}

async function statuses(query = '') {
  return (await alice().get(`/commands/history${query}`)).body.map(({ status }) => status);
}

it('gives a key to one of many claims, and takes its command for unknown once it is abandoned', async () => {
  const claims = await Promise.allSettled([1, 2, 3, 4].map(() => claim('once')));
  expect(claims.map((one) => one.reason?.code).sort()).toEqual([
    ...Array(3).fill('COMMAND_IN_PROGRESS'),
    undefined,
  ]);
  expect([await statuses('?status=pending'), await statuses('?status=unknown')]).toEqual([['pending'], []]);
  clock.advance(11 * MINUTE);
  expect([await statuses('?status=pending'), await statuses('?status=unknown')]).toEqual([[], ['unknown']]);
  expect(await claim('once')).toMatchObject({ status: 'unknown' });
});

it('takes a pending command for unknown after a restore', async () => {
  const { db, offers } = world.app.services;
  await claim(null);
  expect(await statuses()).toEqual(['pending', 'unknown']);
  await db.transaction((tx) => offers.settleRestored(tx, 'Restored'));
  expect(await statuses()).toEqual(['unknown', 'unknown']);
});

it("shows a user without vehicles nothing of another's", async () => {
  world.sim.addTelemetryError(VINS[0], 'stream', 'It broke');
  for (const path of [
    '/commands/history',
    '/devtools/fleet-telemetry-config',
    '/vendor/fleet-telemetry/errors',
  ]) {
    expect((await alice().get(path)).body.length).toBeGreaterThan(0);
    expect((await world.app.as('carol').get(path)).body).toEqual([]);
  }
});

it('keeps the refresh token when Tesla sends no new one', async () => {
  const { tesla } = world.app.services;
  const [{ userId }] = await tesla.linkedVehicles();
  const before = await tesla.links.find(userId);
  const access_token = (await tesla.links.credential(userId)).token;
  world.sim.failNext('/oauth2/v3/token', { status: 200, body: { access_token } });
  await tesla.links.refresh(userId);
  const after = await tesla.links.find(userId);
  expect(after.revision).not.toBe(before.revision);
  expect(after.refresh_token).toBe(before.refresh_token);
});

it('takes only the cars that have left the account for unhealthy', async () => {
  const health = async () => (await alice().get('/vehicles')).body.map(({ healthy }) => healthy);
  expect(await health()).toEqual([true, true]);
  world.sim.failNext('/api/1/vehicles', { status: 200, body: { response: [{ vin: VINS[0] }] } });
  await alice().post('/vehicles/sync');
  expect(await health()).toEqual([true, false]);
  world.sim.failNext('/api/1/vehicles', { status: 200, body: { response: [] } });
  await alice().post('/vehicles/sync');
  expect(await health()).toEqual([false, false]);
  expect(await world.app.services.tesla.linkedVehicles()).toEqual([]);
});
