import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Run } from '../../../src/domain/planning/control/index.js';
import { DAY, formatTimestamp, HOUR, MINUTE, toMicros } from '../../../src/domain/time.js';
import { PlanRunEntity } from '../../../src/features/plans/index.js';
import { doubtRuns } from '../../../src/features/plans/runs/runs.js';
import { restored } from '../../../src/platform/bus/index.js';
import { type ChargingWorld, startChargingWorld, succeeded } from '../../support/planned-charging.js';
import { OWNERS } from '../../support/priced-charges.js';
import { type HttpReceiver, startHttpReceiver } from '../../support/receivers.js';

const START = toMicros('2026-02-02T22:00:00Z');
const CHEAP_AT_NIGHT = {
  cost_per_kwh: 0.4,
  tariffs: [{ start_time: '01:00', end_time: '05:00', cost_per_kwh: 0.1 }],
};
const PAUSE = ['set_charge_limit', 'add_charge_schedule', 'charge_stop'];
const RELEASE = ['set_charge_limit', 'charge_start', 'remove_charge_schedule'];
const [CURRENT, OLD] = [0, 1];

let world: ChargingWorld;
let hooks: HttpReceiver;
let home: number;
const as = (name: string) => world.app.with({ 'X-Forwarded-User': name });
const alice = () => as('alice');

beforeAll(async () => {
  const cars = [{ batteryPercent: 60 }, { batteryPercent: 60, firmware: '2024.20.9' }];
  const env = { ...OWNERS, ADMIN_USERS: 'alice' };
  // The owner keeps the default zone, eight hours from the cars' clocks.
  world = await startChargingWorld({ start: START, timezone: 'UTC', cars, env, upkeepEvery: 30 * DAY });
  hooks = await startHttpReceiver();
  home = await world.addPlace(CHEAP_AT_NIGHT);
  await succeeded(
    alice().post('/notifications', { name: 'Phone', type: 'webhook', config: { url: hooks.url } }),
  );
});
afterAll(async () => {
  await world.stop();
  await hooks.close();
});

/** A car that is awake and unplugged, under a new plan and no other. */
async function planned(fields = {}, { index = CURRENT, user = 'alice' } = {}) {
  const { app, sim } = world;
  const car = world.cars[index] as ChargingWorld['cars'][number];
  const vehicle_id = await app.vehicleId(car.vin);
  const client = as(user);
  const act = async (action: () => unknown) => {
    car.wake();
    if (car.state !== 'online') await world.runFor(MINUTE);
    const from = sim.requests.length;
    await action();
    await app.services.scheduler.settled('charge-plan-review');
    await world.runFor(MINUTE / 3);
    const commands = sim.requests.slice(from).filter(({ path }) => path.includes(`${car.vin}/command/`));
    return commands.map(({ path }) => path.split('/').at(-1));
  };
  for (const { id } of await succeeded(alice().get(`/charge-plans?vehicle_id=${vehicle_id}`)))
    await succeeded(alice().delete(`/charge-plans/${id}`));
  await world.settle();
  await act(() => car.unplug());
  hooks.received.length = 0;
  const input = { vehicle_id, geofence_id: home, target_level: 78, ready_by: '07:00', ...fields };
  const { id } = await succeeded(client.post('/charge-plans', input));
  const path = `/charge-plans/${id}`;
  const status = () => succeeded(client.get(`${path}/status`));
  return { car, vehicle_id, id, path, act, status, plugIn: () => act(() => car.plugIn()) };
}

const told = () => hooks.received.map(({ json }) => json);

test('charges now when asked, goes back to the plan, and lets go when it is turned off', async () => {
  const { car, path, act, plugIn, status } = await planned();
  expect((await alice().post(`${path}/override`, { mode: 'now' })).body.code).toBe('CHARGE_PLAN_NOT_RUNNING');
  await plugIn();
  expect(await act(() => succeeded(alice().post(`${path}/override`, { mode: 'now' })))).toEqual([
    'charge_start',
  ]);
  expect((await status()).phase).toBe('overridden');
  expect(await act(() => alice().post(`${path}/override`, { mode: 'plan' }))).toEqual(['charge_stop']);
  expect(await act(() => car.command('charge_start'))).toEqual([]);
  expect((await status()).summary).toContain("started from Tesla's app");
  await act(() => alice().post(`${path}/override`, { mode: 'plan' }));
  expect(await act(() => alice().patch(path, { enabled: false }))).toEqual(RELEASE);
  expect(await status()).toMatchObject({ phase: 'off', windows: [], problem: null });
});

test('sends nothing twice after a crash, and nothing while another replica holds the car', async () => {
  const { vehicle_id, path, act, plugIn } = await planned();
  const { db, queue } = world.app.services;
  const open = { vehicle_id, ended_at: null };
  const memory = async () => (await db.em().findOneOrFail(PlanRunEntity, open)).memory as Run;
  const crashWith = async (change: Partial<Run>) => {
    await db.update(PlanRunEntity, open, { memory: { ...(await memory()), ...change } });
    await queue.add(db, 'charge-plans', [vehicle_id]);
  };
  await plugIn();
  expect(await act(() => crashWith({ pending: { kind: 'stop' }, paused: false }))).toEqual([]);
  expect(await memory()).toMatchObject({ pending: null, paused: true });
  expect(await act(() => crashWith({ pending: { kind: 'start' }, sent: 9 }))).toEqual([]);

  const whileHeld = async () => {
    const before = world.sim.requests.length;
    await alice().patch(path, { enabled: false });
    await world.app.services.scheduler.settled('queue');
    expect(world.sim.requests.length).toBe(before);
  };
  expect(await act(() => queue.whileHolding('charge-plans', vehicle_id, whileHeld))).toEqual(RELEASE);
});

test('does not stop a car whose schedule may not have arrived', async () => {
  const { car, plugIn, status } = await planned();
  world.sim.failNext('add_charge_schedule', { status: 504, afterRunning: true });
  expect(await plugIn()).toEqual(['set_charge_limit', 'add_charge_schedule']);
  expect(await status()).toMatchObject({
    phase: 'charging',
    held_by_car: false,
    problem: { code: 'no_schedule' },
  });
  await world.runFor(2 * MINUTE);
  expect(car.charging).toBe(false);
  expect(car.chargeSchedules).toHaveLength(1);
});

test('clears what it may have set since a backup, and gives the car its plan again', async () => {
  const { car, act, plugIn, status } = await planned();
  const { db, bus } = world.app.services;
  await plugIn();
  const [held] = car.chargeSchedules;
  const since = { id: 86_000_004, days_of_week: 'All', enabled: true, end_enabled: true, end_time: 90 };
  await act(async () => {
    car.command('add_charge_schedule', since);
    await db.transaction(doubtRuns);
    bus.publish(restored);
  });
  expect(car.chargeSchedules).toMatchObject([{ start_time: held?.start_time, end_enabled: false }]);
  expect(await status()).toMatchObject({ phase: 'waiting', held_by_car: true });
});

test('removes its schedule from a car that is unplugged just as the plan lets go', async () => {
  const { car, path, act, plugIn } = await planned();
  await plugIn();
  world.sim.failNext('charge_start', {
    status: 200,
    body: { response: { result: false, reason: 'disconnected' } },
  });
  expect(await act(() => alice().delete(path))).toEqual(['set_charge_limit', 'charge_start']);
  await act(() => car.unplug());
  await world.runFor(3 * MINUTE);
  expect(car.chargeSchedules).toEqual([]);
});

test('follows new prices', async () => {
  const from = world.clock.now() - (world.clock.now() % HOUR);
  const price_feed_id = await world.addFeed(from, [
    0.4,
    0.4,
    0.4,
    0.4,
    0.4,
    0.4,
    0.1,
    0.1,
    0.1,
    ...Array(20).fill(0.4),
  ]);
  const { act, plugIn, status } = await planned({ geofence_id: await world.addPlace({ price_feed_id }) });
  await plugIn();
  const [start, end] = [2, 5].map((hours) => formatTimestamp(from + hours * HOUR));
  const prices = [{ start, end, price_per_kwh: -0.1 }];
  expect(await act(() => alice().put(`/price-feeds/${price_feed_id}/prices`, { prices }))).toEqual([
    'add_charge_schedule',
  ]);
  expect(await status()).toMatchObject({ next_at: start, held_by_car: true });
});

test('leaves a car alone at another place, and at a fast charger', async () => {
  const elsewhere = await planned({ geofence_id: await world.addPlace({ ...CHEAP_AT_NIGHT, latitude: 48 }) });
  expect(await elsewhere.plugIn()).toEqual([]);
  expect((await elsewhere.status()).phase).toBe('away');
  const { car, act } = await planned();
  expect(await act(() => car.plugIn('dc'))).toEqual([]);
  expect(car.charging).toBe(true);
});

test('tells the owner once that the target is out of reach', async () => {
  const ready_by = formatTimestamp(world.clock.now() + 20 * MINUTE).slice(11, 16);
  const { id, act, path, plugIn } = await planned({ ready_by });
  await plugIn();
  await world.runFor(3 * MINUTE);
  await act(() => alice().post(`${path}/override`, { mode: 'plan' }));
  expect(told()).toMatchObject([
    {
      event: 'charge_plan',
      title: 'Car 1 will not be ready in time',
      data: { charge_plan_id: id, problem: 'at_risk' },
    },
  ]);
});

test('is switched off and undone when its place is deleted', async () => {
  const place = await world.addPlace(CHEAP_AT_NIGHT);
  const { path, act, plugIn } = await planned({ geofence_id: place });
  await plugIn();
  expect((await alice().get(`/dependants?geofence_id=${place}`)).body).toMatchObject([
    { type: 'charge_plan', name: '78% by 07:00', fate: 'switched_off' },
  ]);
  expect(await act(() => alice().delete(`/geofences/${place}`))).toEqual(RELEASE);
  expect((await alice().get(path)).body).toMatchObject({ enabled: false, geofence_id: null });
  expect((await alice().patch(path, { enabled: true })).status).toBe(400);
  expect((await alice().get(`${path}/status`)).body.phase).toBe('off');
});

test("needs the right to command, and is undone as the car's owner once that is lost", async () => {
  const bob = as('bob');
  const { latitude, longitude } = await succeeded(alice().get(`/geofences/${home}`));
  const place = { name: 'Home', latitude, longitude, radius: 150, ...CHEAP_AT_NIGHT };
  const { id: geofence_id } = await succeeded(bob.post('/geofences', place));
  const vehicle_id = await world.app.vehicleId(world.cars[CURRENT]?.vin ?? '');
  const share = (level: string) =>
    succeeded(alice().post(`/vehicles/${vehicle_id}/shares`, { subject: 'bob', level }));
  await share('viewer');
  const input = { vehicle_id, geofence_id, target_level: 80, ready_by: '07:00' };
  expect((await bob.post('/charge-plans', input)).status).toBe(403);

  await share('driver');
  const { act, plugIn, status } = await planned({ geofence_id }, { user: 'bob' });
  expect(await plugIn()).toEqual(PAUSE);
  expect(await act(() => share('viewer'))).toEqual(RELEASE);
  expect(await status()).toMatchObject({ phase: 'off', problem: { code: 'no_right' } });
});

test('refuses a second plan at a place, and a minimum above the target', async () => {
  const { vehicle_id, path } = await planned();
  const again = { vehicle_id, geofence_id: home, target_level: 80, ready_by: '07:00' };
  expect((await alice().post('/charge-plans', again)).body.code).toBe('CHARGE_PLAN_EXISTS');
  const refused = await alice().patch(path, { min_level: 79 });
  expect([refused.status, JSON.stringify(refused.body)]).toEqual([400, expect.stringContaining('min_level')]);
});

test('undoes its work before the car is deleted', async () => {
  const { vehicle_id, act, plugIn, status } = await planned({}, { index: OLD });
  expect(await plugIn()).toEqual(['set_charge_limit']);
  expect(await status()).toMatchObject({ phase: 'charging', problem: { code: 'no_schedule' } });
  expect(await act(() => succeeded(alice().delete(`/vehicles/${vehicle_id}`)))).toEqual(['set_charge_limit']);
});

test("charges in the cheap hours by the car's own schedule, and leaves the car as it found it", async () => {
  const { car, vehicle_id, id, act, plugIn, status } = await planned({ target_level: 68 });
  await succeeded(alice().post('/alerts/rules', { name: 'Stopped', type: 'charge_interrupted', vehicle_id }));
  car.command('add_charge_schedule', {
    id: 1_770_000_000,
    days_of_week: 'Saturday',
    enabled: true,
    start_enabled: true,
    start_time: 600,
    lat: 0,
    lon: 0,
  });
  const [own] = car.chargeSchedules;
  const [level, billed] = [car.level, world.sim.bill()];
  expect(await status()).toMatchObject({
    phase: 'unplugged',
    windows: [expect.anything()],
    held_by_car: false,
  });

  expect(await plugIn()).toEqual(PAUSE);
  expect(await status()).toMatchObject({
    phase: 'waiting',
    next_at: '2026-02-03T01:00:00.000Z',
    held_by_car: true,
    problem: null,
    summary: 'Charging starts at 01:00, to reach 68% by 07:00.',
  });
  await world.runUntil(START + 3 * HOUR - MINUTE);
  expect(car.level).toBeLessThan(level + 1);
  await world.whileDown(() => world.runUntil(START + 5 * HOUR));
  expect(car.level).toBeCloseTo(68, 0);

  expect(await act(() => car.unplug())).toEqual(['set_charge_limit', 'remove_charge_schedule']);
  expect(car.reading('ChargeLimitSoc')).toBe(80);
  expect(car.chargeSchedules).toEqual([own]);
  expect(told()).toEqual([]);
  const [run] = await succeeded(alice().get(`/charge-plans/runs?charge_plan_id=${id}`));
  expect(run).toMatchObject({
    target_level: 68,
    start_level: expect.closeTo(level, 0),
    end_level: expect.closeTo(68, 0),
    ended_at: expect.any(String),
  });
  const bill = world.sim.bill();
  // After the restart it asks the car once, unless the car's backlog arrives first.
  const asked = bill.data - billed.data;
  expect(asked).toBeLessThanOrEqual(1);
  expect([bill.command - billed.command, bill.wake - billed.wake]).toEqual([5, asked]);
  expect(run.fees_usd).toBeCloseTo(0.005 + asked * 0.022, 6);
});

test('sends nothing for signals that come late, or by an import', async () => {
  const { vehicle_id, id } = await planned();
  const { intake } = world.app.services;
  const vin = world.cars[CURRENT]?.vin ?? '';
  await world.runFor(30 * MINUTE);
  const before = world.sim.requests.length;
  const charging = { vin, field: 'DetailedChargeState', value: 'Charging' };
  await intake.append([{ ...charging, ts: world.clock.now() - 10 * MINUTE }], 'stream');
  await world.settle();
  expect((await world.app.services.live.of(vehicle_id)).get('DetailedChargeState')?.value).toBe('Charging');
  await intake.append([{ ...charging, ts: world.clock.now() }], { importId: 1 });
  await world.settle();
  expect(world.sim.requests.length).toBe(before);
  expect((await alice().get(`/charge-plans/runs?charge_plan_id=${id}`)).body).toEqual([]);
});

test('leaves a car alone that has driven since it last gave its position', async () => {
  const { vehicle_id, status } = await planned();
  const { intake, live } = world.app.services;
  await world.runFor(30 * MINUTE);
  const before = world.sim.requests.length;
  const odometer = Number((await live.of(vehicle_id)).get('Odometer')?.value);
  const signal = { vin: world.cars[CURRENT]?.vin ?? '', ts: world.clock.now() };
  await intake.append(
    [
      { ...signal, field: 'Odometer', value: odometer + 5000 },
      { ...signal, field: 'DetailedChargeState', value: 'Charging' },
    ],
    'stream',
  );
  await world.settle();
  expect((await status()).phase).toBe('away');
  expect(world.sim.requests.length).toBe(before);
});
