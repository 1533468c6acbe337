import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { formatTimestamp, MINUTE, SECOND } from '../../../../src/domain/time.js';
import { SimulatedCar } from '../../../../src/simulator/index.js';
import { ManualClock } from '../../../support/clock.js';
import { type RelayedApp, startRelayedApp } from './relayed-app.js';

const [VIN, OTHER_VIN] = ['5YJ3E1EA7KF000001', '5YJ3E1EA7KF000002'];
const clock = new ManualClock('2026-03-02T08:00:00Z');
const car = new SimulatedCar({ vin: VIN, name: 'Relayed', seed: 1, now: clock.now(), routine: 'idle' });
let relayed: RelayedApp;
let vehicleId: number;
let token: string;

const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 20_000 });
const stream = async () => (await relayed.status()).relay_stream;
const live = (field: string) => relayed.app.services.live.peek(vehicleId).get(field);
const send = (event: object) =>
  relayed.sim.teslemetry.send({ vin: VIN, createdAt: formatTimestamp(clock.now()), ...event });

/** Moves the clock through the back-off. */
const reconnected = () =>
  eventually(async () => {
    clock.advance(SECOND);
    expect(await stream()).toMatchObject({ state: 'connected' });
  });

/** Events are stored in order, so all that was sent before this one is dealt with. */
async function settled() {
  clock.advance(SECOND);
  const ts = clock.now();
  send({ data: { InsideTemp: 20 } });
  await eventually(() => expect(live('InsideTemp')?.ts).toBe(ts));
}

beforeAll(async () => {
  relayed = await startRelayedApp({ clock, cars: [car] });
  const { app, sim, linkRelay } = relayed;
  sim.configureStreaming(VIN, { Soc: { interval_seconds: 7 } });
  sim.streamTo(sim.teslemetry.passOn);
  token = await linkRelay('teslemetry');
  vehicleId = await app.vehicleId(VIN);
  await eventually(async () => expect(await stream()).toMatchObject({ state: 'connected', problem: null }));
});
afterAll(() => relayed.stop());

test('adds its fields, and leaves those that the car streams already', () => {
  const patches = relayed.sim.requests.filter(({ method }) => method === 'PATCH');
  expect(patches).toMatchObject([{ status: 200, body: { fields: { Gear: { interval_seconds: 1 } } } }]);
  expect(patches[0]?.body?.fields).not.toHaveProperty('Soc');
});

test('reconnects after a silence', async () => {
  await relayed.sim.advance();
  await settled();
  car.startDrive({ distanceKm: 5 });
  await eventually(async () => {
    clock.advance(10 * MINUTE);
    expect(await stream()).toMatchObject({ state: 'retrying', problem: 'Teslemetry sent nothing for 30 s.' });
  });
  await reconnected();
  expect(relayed.sim.teslemetry.connections).toBe(1);
});

test("stores a drive at the car's times, and not on Tesla's bill", async () => {
  const { app, sim } = relayed;
  await sim.advance();
  await settled();
  await app.services.worker.drain();
  const drives = (await app.get(`/drives?vehicle_id=${vehicleId}`)).body;
  expect(drives).toMatchObject([{ started_at: '2026-03-02T08:00:01.000Z' }]);
  expect(drives[0].distance_m).toBeCloseTo(5000, -1);
  expect((await app.services.usage.month()).spentUsd).toBe(0);
});

test("passes over other cars, remembered values and the relay's own events", async () => {
  const before = live('Soc');
  send({ vin: OTHER_VIN, data: { Soc: 11 } });
  send({ isCache: true, data: { Soc: 12 } });
  send({ state: 'online' });
  relayed.sim.teslemetry.send({ credits: { balance: 5 } });
  await settled();
  expect(live('Soc')).toEqual(before);
  expect(await relayed.app.services.registry.idOf(OTHER_VIN)).toBeUndefined();
  expect(await relayed.app.services.db.query('select * from dead_letters')).toEqual([]);
});

test('takes a remembered alert, which has its own time', async () => {
  const startedAt = '2026-03-02T08:01:00.000Z';
  send({ isCache: true, alerts: [{ name: 'UI_a002_DoorOpen', audiences: ['Customer'], startedAt }] });
  await settled();
  const fields = [...relayed.app.services.live.peek(vehicleId)];
  expect(fields.find(([field]) => field.endsWith('DoorOpen') && field.includes('a002'))?.[1]).toMatchObject({
    ts: Date.parse(startedAt) * 1000,
    value: { active: true },
  });
});

test('keeps a car online that ends its Wi-Fi connection after making a mobile one', async () => {
  send({ status: 'CONNECTED', networkInterface: 'cellular' });
  clock.advance(SECOND);
  send({ status: 'DISCONNECTED', networkInterface: 'wifi' });
  await settled();
  expect(live('Connectivity')?.value).toBe('online');
});

test('makes a dead letter of what it cannot read, and stores the rest', async () => {
  relayed.sim.teslemetry.send('{"vin":');
  send({ data: { Soc: 'plenty', OutsideTemp: '4.5' } });
  await settled();
  expect(live('OutsideTemp')?.value).toBe(4.5);
  await eventually(async () =>
    expect(await relayed.app.services.db.query('select topic, code from dead_letters order by id')).toEqual([
      { topic: 'teslemetry', code: 'malformed' },
      { topic: 'teslemetry', code: 'invalid_value' },
    ]),
  );
});

test('says why the relay refuses the stream, and tries again', async () => {
  const { sim } = relayed;
  sim.failNext('/sse', { status: 402, body: { error: 'subscription_required' } });
  sim.teslemetry.endStreams();
  await eventually(async () => {
    clock.advance(SECOND);
    expect((await stream()).problem).toContain('needs a subscription');
  });
  await reconnected();
});

test('holds the lease that keeps other replicas from reading', async () => {
  expect(await relayed.app.services.leases.list()).toContainEqual(
    expect.objectContaining({ name: 'job:relay-streams' }),
  );
});

test('counts as streaming for the poller, after a restart too', async () => {
  const { app, sim } = relayed;
  await app.restart({ POLL_ENABLED: 'true' });
  await eventually(() => expect(sim.teslemetry.connections).toBe(1));
  car.wake();
  clock.advance(20 * SECOND);
  await settled();
  await eventually(async () => {
    clock.advance(SECOND);
    send({ data: { InsideTemp: 21 } });
    await app.services.poller.tick();
    expect((await app.services.poller.status()).vehicles).toMatchObject([{ mode: 'streaming' }]);
  });
});

test('gives up a token that the relay no longer knows', async () => {
  const { sim, status } = relayed;
  sim.teslemetry.revoke(token);
  sim.teslemetry.endStreams();
  await eventually(async () => {
    clock.advance(SECOND);
    expect(await status()).toMatchObject({ state: 'link_again', relay_stream: null });
  });
});

test('hangs up when the account is unlinked', async () => {
  const { app, sim, linkRelay } = relayed;
  await linkRelay('teslemetry');
  await eventually(() => expect(sim.teslemetry.connections).toBe(1));
  await app.post('/auth/disconnect');
  await eventually(() => expect(sim.teslemetry.connections).toBe(0));
});
