import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { HOUR, MINUTE, SECOND } from '../../../../src/domain/time.js';
import { Commands } from '../../../../src/features/connection/commands/commands.js';
import { SimulatedCar } from '../../../../src/simulator/car/index.js';
import { ManualClock } from '../../../support/clock.js';
import { DOMAIN, type LinkedApp, startLinkedApp } from '../../../support/tesla.js';
import { CURRENT, LEGACY_SCHEDULES, PIN } from './expected.js';

const NEW = '5YJ3E1EA7PF000001';
/** From before replies were encrypted. */
const PLAIN = '5YJ3E1EA7PF000002';
const OLD = '5YJSA1E26HF000003';
const MISLABELLED = '5YJ3E1EA7PF000004';
const OLD_UNLABELLED = '5YJSA1E26HF000005';

const clock = new ManualClock('2026-03-02T12:00:00Z');
const car = (vin: string, firmware: string, signingRequired: boolean) =>
  new SimulatedCar({
    vin,
    name: 'Car',
    seed: 1,
    now: clock.now(),
    routine: 'idle',
    firmware,
    signingRequired,
  });
const cars = [
  car(NEW, '2025.44.1', true),
  car(PLAIN, '2024.20.9', true),
  car(OLD, '2024.8.9', false),
  car(MISLABELLED, '2025.44.1', true),
  car(OLD_UNLABELLED, '2024.8.9', false),
];
const valuesOf = (vin: string) => cars.find((one) => one.vin === vin)?.save().values;

let linked: LinkedApp;

/** The reply, the calls that it took as `name status`, and how many signed commands the car ran. */
async function send(command: string, params?: object, { vin = NEW, wake = false } = {}) {
  const { sim, app } = linked;
  const [requests, ran] = [sim.requests.length, sim.receiverOf(vin).ran];
  const { status, body } = await app.post(`/vehicles/${vin}/command`, { command, params, wake });
  const calls = sim.requests
    .slice(requests)
    .filter(({ path }) => /command|wake_up/.test(path))
    .map(({ path, status }) => `${path.split('/').at(-1)} ${status}`);
  return { status, body, calls, ran: sim.receiverOf(vin).ran - ran };
}

const signed = (count: number) => Array(count).fill('signed_command 200');

async function whileTimePasses<Result>(work: Promise<Result>) {
  const ticking = setInterval(() => clock.advance(SECOND), 10);
  return work.finally(() => clearInterval(ticking));
}

beforeAll(async () => {
  const env = { RATE_LIMIT_PER_MIN: '0', RATE_LIMIT_COMMANDS_PER_MIN: '0' };
  linked = await startLinkedApp({ cars, clock, env, direct: true });
});
afterAll(() => linked?.stop());
// Keeps the cars awake, and within Tesla's 30 commands a minute.
beforeEach(() => {
  for (const one of cars) {
    one.advanceTo(clock.now());
    one.wake();
  }
  clock.advance(61 * SECOND);
});

describe('with no proxy', () => {
  it('shakes hands once with each domain, and only with the one it needs', async () => {
    expect(await send('unlock')).toMatchObject({ status: 200, calls: signed(2), ran: 1 });
    expect(valuesOf(NEW)?.Locked).toBe(false);
    expect(await send('lock')).toMatchObject({ status: 200, calls: signed(1), ran: 1 });
    expect(valuesOf(NEW)?.Locked).toBe(true);
    expect(await send('climate_on')).toMatchObject({ status: 200, calls: signed(2), ran: 1 });
    expect(valuesOf(NEW)?.HvacPower).toBe('HvacPowerStateOn');
  });

  it('bills each call as a command, as the simulator does', async () => {
    await linked.app.services.usage.flush();
    const { body } = await linked.app.get('/api-logs?limit=1000');
    const calls = body.filter(({ path }: { path: string }) => path.endsWith('signed_command'));
    expect(calls).toMatchObject(Array(5).fill({ billing: 'command', via: 'api' }));
    expect(linked.sim.bill().command).toBe(5);
  });

  it('logs the name of a command that has a parameter called command', async () => {
    await send('vent_windows');
    await linked.app.services.usage.flush();
    expect(JSON.stringify((await linked.app.get('/api-logs?limit=1000')).body)).toContain('window_control');
  });

  it.each(CURRENT.filter(({ via }) => via === 'proxy'))('has the car run $name', async ({ name, params }) => {
    expect((await send(name, params)).ran).toBe(1);
  });

  it.each(LEGACY_SCHEDULES)('has an older car run $name, with a plain reply', async ({ name, params }) => {
    expect(await send(name, params, { vin: PLAIN })).toMatchObject({ status: 200, ran: 1 });
  });

  it.each([NEW, OLD])('sets the very levels that were asked for in %s', async (vin) => {
    await send('seat_cooler', { seat_position: 2, seat_cooler_level: 3 }, { vin });
    await send('set_cop_temp', { cop_temp: 0 }, { vin });
    await send('seat_heater', { heater: 4, level: 2 }, { vin });
    expect(valuesOf(vin)).toMatchObject({
      ClimateSeatCoolingFrontRight: 3,
      CabinOverheatProtectionTemperatureLimit: 'ClimateOverheatProtectionTempLimitLow',
      SeatHeaterRearCenter: 2,
    });
  });

  it("reads the car's refusals", async () => {
    expect((await send('charge_start')).body).toMatchObject({
      code: 'COMMAND_REFUSED',
      details: { reason: 'disconnected' },
    });
    expect((await send('charge_stop')).body.message).toMatch(/already done/);
  });

  it.each(['charge_standard', 'charge_max_range'])('takes a second %s as done', async (command) => {
    await send(command);
    expect(await send(command)).toMatchObject({
      status: 200,
      body: { message: expect.stringContaining('already done') },
    });
  });

  it('opens the trunk once for two trunk_open, and shuts it for actuate_trunk', async () => {
    const replies = await Promise.all([send('trunk_open'), send('trunk_open')]);
    expect(replies.map(({ body }) => body.message).sort()).toEqual([
      'Nothing to do for trunk_open: already done.',
      'Sent trunk_open.',
    ]);
    expect(valuesOf(NEW)?.DoorState).toMatchObject({ TrunkRear: true });
    await send('actuate_trunk');
    expect(valuesOf(NEW)?.DoorState).toMatchObject({ TrunkRear: false });
  });

  it('does not move a trunk that it could not look at', async () => {
    linked.sim.failNext('vehicle_data', { status: 504 });
    expect(await send('trunk_open')).toMatchObject({ body: { details: { may_have_run: false } }, calls: [] });
  });

  it('sends one command at a time', async () => {
    const before = linked.sim.requests.length;
    const replies = await Promise.all(Array.from({ length: 8 }, () => send('lock')));
    expect(replies.map(({ status }) => status)).toEqual(Array(8).fill(200));
    expect(linked.sim.requests.length - before).toBe(8);
  });
});

describe('schedules', () => {
  const list = async (vin = NEW) => linked.app.get(`/vehicles/${await linked.app.vehicleId(vin)}/schedules`);

  it('are listed with the ids that remove them', async () => {
    const place = { latitude: 52.5, longitude: 13.4, enabled: true, one_time: false, name: null };
    const id = expect.any(Number);
    const { charge, precondition } = (await list()).body;
    expect(charge).toEqual([{ ...place, id, days: ['Monday', 'Friday'], start_time: 0, end_time: null }]);
    const days = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday'];
    expect(precondition).toEqual([{ ...place, id, days, precondition_time: 420 }]);
    await send('remove_charge_schedule', { id: charge[0].id });
    await send('remove_precondition_schedule', { id: precondition[0].id });
    expect((await list()).body).toEqual({ charge: [], precondition: [] });
  });

  it('are unknown where the car reports none, or nonsense', async () => {
    const response = { charge_schedule_data: { charge_schedules: [null, { id: 7, days_of_week: 'x' }] } };
    linked.sim.failNext('vehicle_data', { status: 200, body: { response } });
    expect((await list()).body).toMatchObject({ charge: [{ id: 7, days: null }], precondition: null });
  });

  it('cost nothing to ask of a sleeping car', async () => {
    clock.advance(HOUR);
    const { data } = linked.sim.bill();
    expect([(await list()).body.code, linked.sim.bill().data]).toEqual(['VEHICLE_ASLEEP', data]);
  });
});

describe('recovery', () => {
  it('takes the new session from the refusal after a restart of the car', async () => {
    linked.sim.receiverOf(NEW).restart(clock.now());
    for (const command of ['lock', 'flash'])
      expect(await send(command)).toMatchObject({ status: 200, calls: signed(2), ran: 1 });
  });

  it('catches up with the counter of another replica', async () => {
    const { services } = linked.app;
    const replica = new Commands(services);
    const caller = await services.directory.callerFor(1);
    await replica.send({
      caller,
      vehicleId: await linked.app.vehicleId(NEW),
      command: 'lock',
      source: 'api',
    });
    expect(await send('unlock')).toMatchObject({ status: 200, calls: signed(2), ran: 1 });
  });

  it('waits for a busy car', async () => {
    linked.sim.receiverOf(NEW).faults.push(1, 11);
    expect(await whileTimePasses(send('flash'))).toMatchObject({ status: 200, calls: signed(3), ran: 1 });
  });

  it('gives up on a car that keeps refusing the signature', async () => {
    linked.sim.receiverOf(NEW).faults.push(5, 5, 5, 5, 5);
    const body = { code: 'COMMAND_REJECTED', details: { fault: 5, may_have_run: false } };
    expect(await send('flash')).toMatchObject({ body, calls: signed(5), ran: 0 });
    // The session is dropped, so a handshake comes first.
    expect(await send('flash')).toMatchObject({ status: 200, calls: signed(2), ran: 1 });
  });

  it('names a fault that no retry cures', async () => {
    linked.sim.receiverOf(NEW).faults.push(21);
    const { status, body, calls } = await send('flash');
    expect([status, calls]).toEqual([409, signed(1)]);
    expect(body.error).toContain('mobile access is switched off');
  });

  it('asks for pairing, with a session and without', async () => {
    linked.sim.unpair(NEW);
    for (const reply of [await send('lock'), await send('lock')])
      expect(reply).toMatchObject({ body: { code: 'VEHICLE_KEY_NOT_PAIRED' }, calls: signed(1), ran: 0 });
    linked.sim.pair(NEW);
    expect((await send('lock')).status).toBe(200);
  });

  it('wakes a sleeping car only when asked', async () => {
    clock.advance(HOUR);
    expect((await send('lock')).body).toMatchObject({
      code: 'VEHICLE_ASLEEP',
      details: { may_have_run: false },
    });
    expect(await whileTimePasses(send('lock', {}, { wake: true }))).toMatchObject({ status: 200, ran: 1 });
    clock.advance(MINUTE);
  });
});

describe('an unknown outcome', () => {
  const unknown = { code: 'COMMAND_OUTCOME_UNKNOWN', details: { may_have_run: true } };

  it.each([
    { status: 503, body: { error: 'vehicle unavailable' } },
    { status: 500, body: { error: 'vehicle unavailable: vehicle is offline or asleep' } },
    { status: 504 },
    { status: 540 },
    { status: 408, body: { error: 'timeout' } },
    { status: 200, body: '<html>' },
    { status: 200, body: { response: '' } },
    { status: 200, body: { response: '/////w==' } },
  ])('is never signed again after %j', async (answer) => {
    await send('lock');
    linked.sim.failNext('signed_command', { ...answer, afterRunning: true });
    const { body, calls, ran } = await send('actuate_trunk', {}, { wake: true });
    expect([body, calls.length, ran]).toMatchObject([unknown, 1, 1]);
    expect((await linked.app.get('/commands/history?limit=1')).body[0].status).toBe('unknown');
  });

  it.each([2, 25])('is what fault %i leaves', async (fault) => {
    await send('lock');
    linked.sim.receiverOf(NEW).faults.push(fault);
    expect(await send('actuate_trunk')).toMatchObject({ body: unknown, calls: signed(1) });
  });

  it.each([503, 504])('is not what a handshake that gets %i leaves', async (status) => {
    linked.sim.failNext('signed_command', { status });
    expect((await send('lock', {}, { vin: PLAIN })).body.details.may_have_run).toBe(false);
  });
});

describe('the choice of route', () => {
  const label = (vin: string, required: boolean | undefined) => {
    const vehicle_info = { [vin]: { vehicle_command_protocol_required: required } };
    const response = { key_paired_vins: [vin], vehicle_info };
    linked.sim.failNext('fleet_status', { status: 200, body: { response } });
  };

  it('is plain REST for a car that needs no signature', async () => {
    expect((await send('lock', {}, { vin: OLD })).calls).toEqual(['door_lock 200']);
  });

  it('turns to signing when Tesla demands it, and remembers', async () => {
    label(MISLABELLED, false);
    expect((await send('lock', {}, { vin: MISLABELLED })).calls).toEqual(['door_lock 403', ...signed(2)]);
    expect((await send('lock', {}, { vin: MISLABELLED })).calls).toEqual(signed(1));
  });

  it('turns to REST, with its own levels, for a car that cannot verify', async () => {
    label(OLD_UNLABELLED, undefined);
    const cool = () =>
      send('seat_cooler', { seat_position: 1, seat_cooler_level: 2 }, { vin: OLD_UNLABELLED });
    expect((await cool()).calls).toEqual(['signed_command 422', 'remote_seat_cooler_request 200']);
    expect(valuesOf(OLD_UNLABELLED)?.ClimateSeatCoolingFrontLeft).toBe(2);
    expect((await cool()).calls).toEqual(['remote_seat_cooler_request 200']);
  });
});

it('signs with a new key at once, which the car must then be given', async () => {
  const { app } = linked;
  expect((await app.post('/devtools/generate-keypair', { overwrite: true })).status).toBe(200);
  expect((await send('lock')).body.code).toBe('VEHICLE_KEY_NOT_PAIRED');
  await app.post('/devtools/register-partner', { domain: DOMAIN });
  expect(await send('lock')).toMatchObject({ status: 200, calls: signed(2), ran: 1 });
});

it('keeps PINs, and the messages that hold them, out of logs and replies', async () => {
  const { app, sim } = linked;
  await send('flash');
  sim.failNext('signed_command', { status: 400, body: { error: `invalid pin ${PIN}` } });
  const { body } = await send('parental_controls_activate', { pin: PIN });
  expect(body.error).toContain('invalid pin ****');
  const message = String(sim.requests.at(-1)?.body?.routable_message);
  expect(Buffer.from(message, 'base64').includes(PIN)).toBe(true);

  await app.services.usage.flush();
  const log = (await app.get('/api-logs?limit=1000')).body;
  const text = JSON.stringify([log, (await app.get('/commands/history?limit=1000')).body, app.logLines]);
  expect(text).toContain('parental_controls_activate');
  expect(text).not.toMatch(new RegExp(`(?<![\\w.]|pid\\W{2,4})${PIN}(?!\\d)`));
  expect(text).not.toContain(message);
});
