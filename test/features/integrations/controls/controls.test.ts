import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { type TOTP, URI } from 'otpauth';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { restoreInstall } from '../../../../src/features/transfer/index.js';
import { writeBackup } from '../../../../src/platform/backup/index.js';
import { systemClock } from '../../../../src/platform/clock.js';
import { BatchWriter } from '../../../../src/signals/batching/batch-writer.js';
import { SimulatedCar } from '../../../../src/simulator/index.js';
import { HEADER, succeeds } from '../../../api/access/household.js';
import { eventually } from '../../../e2e/support/api.js';
import {
  commandsTo,
  type HomeAssistant,
  joinAsHomeAssistant,
  logs,
} from '../../../support/home-assistant.js';
import { type LinkedApp, startLinkedApp } from '../../../support/tesla.js';

const PATH = '/integrations/home-assistant';
const LOGIN = { username: 'house', password: 'a long password' };
/** Alice owns both. Bob may drive the first, and only see the second. */
const [DRIVEN, SEEN] = ['5YJ3E1EA7KF000611', '5YJ3E1EA7KF000612'] as const;

let tesla: LinkedApp;
let home: HomeAssistant;
let driven: number;
let seen: number;
let bob: number;
let skipped = 0;

const alice = () => tesla.app.as('alice');
const consent = (unlocking: boolean) =>
  succeeds(alice().put(PATH, { controls: true, unlocking, user_id: bob }));
const lock = () => home.entity('lock', driven, 'lock');
const hasSent = (...commands: string[]) =>
  eventually(async () => expect(commandsTo(tesla, DRIVEN)).toEqual(commands));
const forgetSent = () => void tesla.sim.requests.splice(0);

beforeAll(async () => {
  const clock = { ...systemClock, now: () => systemClock.now() + skipped };
  const cars = [DRIVEN, SEEN].map(
    (vin, seed) => new SimulatedCar({ vin, name: vin, seed, now: clock.now(), routine: 'idle' }),
  );
  const env = {
    FORWARD_AUTH_HEADER: HEADER,
    HOME_ASSISTANT_ENABLED: 'true',
    MQTT_URL: '',
    MQTT_USERNAME: LOGIN.username,
    MQTT_PASSWORD: LOGIN.password,
    // The cars do not stream, so their states follow by polls.
    POLL_ENABLED: 'true',
  };
  tesla = await startLinkedApp({ cars, clock, env });
  const { app } = tesla;
  [driven, seen] = [await app.vehicleId(DRIVEN), await app.vehicleId(SEEN)];
  await succeeds(alice().post(`/vehicles/${driven}/shares`, { subject: 'bob', level: 'driver' }));
  await succeeds(alice().post(`/vehicles/${seen}/shares`, { subject: 'bob', level: 'viewer' }));
  bob = (await app.services.directory.users.ensure('bob')).id;
  home = await joinAsHomeAssistant(app.mqttUrl, LOGIN);
});
afterAll(async () => {
  await home.client.endAsync(true);
  await tesla.stop();
});

test('there are no controls until an admin consents, and a command retained before then does not run', async () => {
  await home.entity('binary_sensor', driven, 'locked');
  expect(await succeeds(alice().get(PATH))).toMatchObject({
    publishing: true,
    controls: false,
    acts_as: null,
    broker_has_login: true,
    blocked: null,
  });
  expect(home.controls()).toEqual([]);
  await home.send(`voltrail/cars/${driven}/controls/sentry/set`, 'ON', true);
  await home.send(`voltrail/cars/${driven}/controls/climate/set`, 'heat_cool');

  expect(await consent(false)).toMatchObject({ controls: true, unlocking: false, acts_as: { name: 'bob' } });
  await home.entity('update', driven, 'software');
  expect(home.controls()).toHaveLength(8);
  expect(home.controls().filter((topic) => topic.includes(`voltrail_${seen}`))).toEqual([]);
  await home.send((await lock()).command_topic, 'LOCK');
  await hasSent('door_lock');
});

test('the history and the audit log name the user and Home Assistant', async () => {
  await eventually(async () => {
    expect(await succeeds(alice().get('/system/audit'))).toContainEqual(
      expect.objectContaining({
        action: 'commands.send',
        actor: 'bob',
        address: 'Home Assistant',
        outcome: 'succeeded',
      }),
    );
  });
  expect(await succeeds(alice().get(`/vehicles/${driven}/commands`))).toMatchObject([
    { command: 'lock', user_id: bob, source: 'home_assistant' },
  ]);
});

test('the gate refuses a car that the user may only see', async () => {
  await home.send(`voltrail/cars/${seen}/controls/lock/set`, 'LOCK');
  await logs(tesla.app, 'failed: You may not use this vehicle');
  expect(commandsTo(tesla, SEEN)).toEqual([]);
  expect(await succeeds(alice().get('/system/audit'))).toContainEqual(
    expect.objectContaining({ actor: 'bob', outcome: 'refused', vehicle_ids: [seen] }),
  );
});

test('what is retained, malformed or opens without consent is refused and logged', async () => {
  forgetSent();
  const { command_topic } = await lock();
  const port = await home.entity('cover', driven, 'charge_port');
  const sentry = await home.entity('switch', driven, 'sentry');
  expect(port.payload_open).toBeNull();
  await home.send(command_topic, 'UNLOCK');
  await home.send(port.command_topic, 'OPEN');
  await logs(tesla.app, 'Unlocking and opening are not allowed', 2);
  await home.send(sentry.command_topic, 'OFF', true);
  await logs(tesla.app, '"payload":"OFF","msg":"Refused a command from Home Assistant: It is retained');
  await home.send(command_topic, 'please');
  await logs(tesla.app, 'Expected LOCK or UNLOCK.');
  await home.send(`voltrail/cars/${driven}/controls/trunk/set`, 'OPEN');
  await logs(tesla.app, 'There is no such control.');
  await home.send('voltrail/cars/999/controls/lock/set', 'LOCK');
  await logs(tesla.app, 'There is no such car.');
  await home.send(sentry.command_topic, 'ON');
  await hasSent('set_sentry_mode');
});

test("a slider's burst and a message that comes twice are one command each, and the states follow", async () => {
  forgetSent();
  const limit = await home.entity('number', driven, 'charge_limit');
  const climate = await home.entity('climate', driven, 'climate');
  await Promise.all([60, 65, 70, 71].map((percent) => home.send(limit.command_topic, `${percent}`)));
  await home.send(climate.temperature_command_topic, '23.5');
  await home.send(climate.mode_command_topic, 'heat_cool');
  await home.send(climate.mode_command_topic, 'heat_cool');
  await home.shows(climate.mode_state_topic, 'heat_cool');
  await home.send(climate.mode_command_topic, 'heat_cool');
  await home.send(climate.mode_command_topic.replace('climate', 'sentry'), 'OFF');
  await hasSent('set_charge_limit', 'set_temps', 'auto_conditioning_start', 'set_sentry_mode');
  await home.shows(limit.state_topic, '71');
  await home.shows(climate.temperature_state_topic, '23.5');
});

test('the second consent unlocks, and a repeat counts again once somebody has undone the first', async () => {
  forgetSent();
  await consent(true);
  const port = `homeassistant/cover/voltrail_${driven}/charge_port/config`;
  await home.until(() => home.discovered(port).payload_open === undefined);
  const { command_topic, state_topic } = await lock();
  await home.send(command_topic, 'UNLOCK');
  await home.shows(state_topic, 'UNLOCKED');
  await succeeds(alice().post(`/vehicles/${driven}/command`, { command: 'lock' }));
  await tesla.app.services.poller.pollNow(driven, bob);
  await home.shows(state_topic, 'LOCKED');
  await home.send(command_topic, 'UNLOCK');
  await hasSent('door_unlock', 'door_lock', 'door_unlock');
});

async function listensAnew() {
  const { availability_topic } = await lock();
  await new Promise<void>((resolve) =>
    home.client.on('message', (topic, payload) => {
      if (topic === availability_topic && `${payload}` === 'offline') resolve();
    }),
  );
  await home.shows(availability_topic, 'online');
}

test('after Voltrail was held up, it listens anew', async () => {
  skipped += 20_000_000;
  await listensAnew();
  forgetSent();
  await home.send((await lock()).command_topic, 'LOCK');
  await hasSent('door_lock');
});

test('a command that waited in the broker behind telemetry never runs', async () => {
  const { command_topic, state_topic } = await home.entity('switch', driven, 'sentry');
  await home.shows((await lock()).state_topic, 'LOCKED');
  forgetSent();
  const stalled = vi.spyOn(BatchWriter.prototype, 'write');
  let release = () => {};
  stalled.mockReturnValueOnce(new Promise((resolve) => (release = resolve)));
  onTestFinished(() => stalled.mockRestore());
  const sent = home.send(command_topic, 'ON');
  // In steps, between which Voltrail itself goes on.
  for (let step = 0; step < 3; step++) {
    if (step > 0) await delay(1200);
    skipped += 10_000_000;
  }
  const listening = listensAnew();
  release();
  await sent;
  await Promise.race([listening, home.shows(state_topic, 'ON')]);
  expect(commandsTo(tesla, DRIVEN)).toEqual([]);
  await home.send((await lock()).command_topic, 'LOCK');
  await hasSent('door_lock');
});

test('turning controls off removes them and leaves the sensors, and a restore does not bring them back', async () => {
  const { services, env } = tesla.app;
  const backup = join(`${env.DATA_DIR}`, 'controls-on');
  await writeBackup(services.db, backup, { now: services.clock.now() });
  await succeeds(alice().put(PATH, { controls: false, unlocking: true }));
  await home.until(() => !home.latest.has(`voltrail/cars/${driven}/controls`));
  expect(home.controls()).toEqual([]);
  expect(home.latest.get('voltrail/controls/status')).toBe('offline');
  await home.entity('binary_sensor', driven, 'locked');

  await restoreInstall(services, backup, { force: true });
  expect(await succeeds(alice().get(PATH))).toMatchObject({ controls: false, unlocking: false });
});

test('a viewer cannot be named, and turning controls on needs the second factor while off does not', async () => {
  await succeeds(alice().put(PATH, { controls: false, unlocking: false }));
  await succeeds(alice().put(`/admin/users/${bob}`, { role: 'viewer' }));
  const refused = await alice().put(PATH, { controls: true, unlocking: false, user_id: bob });
  expect([refused.status, JSON.stringify(refused.body)]).toEqual([400, expect.stringContaining('viewer')]);

  const { otpauth_url } = await succeeds(alice().post('/auth/totp/enroll', {}));
  const code = (URI.parse(otpauth_url) as TOTP).generate({
    timestamp: tesla.app.services.clock.now() / 1000,
  });
  await succeeds(alice().post('/auth/totp/verify', { code }));
  expect((await alice().put(PATH, { controls: true, unlocking: false })).body.code).toBe('SUDO_REQUIRED');
  await succeeds(alice().put(PATH, { controls: false, unlocking: false }));
});
