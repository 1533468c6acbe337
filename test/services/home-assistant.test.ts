import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_FIELDS } from '../../src/features/connection/streaming/fields.js';
import { succeeds } from '../api/access/household.js';
import { eventually } from '../e2e/support/api.js';
import { startApp } from '../support/app.js';
import { commandsTo, joinAsHomeAssistant, logs } from '../support/home-assistant.js';
import { launch } from '../support/process.js';
import { dataFolder, findProgram, freePort } from '../support/servers.js';
import { SIMULATED_VIN, startLinkedApp } from '../support/tesla.js';

const PATH = '/integrations/home-assistant';
const ON = { controls: true, unlocking: false };

/** Mosquitto with a password file. It can be told to let anonymous clients in too, and drops nobody for that. */
async function mosquittoWithLogins() {
  const folder = dataFolder('mosquitto');
  const [passwords, settings] = [join(folder, 'passwords'), join(folder, 'mosquitto.conf')];
  writeFileSync(passwords, 'voltrail:first-secret\nhouse:second-secret\n', { mode: 0o600 });
  execFileSync(findProgram('mosquitto_passwd', 'mosquitto'), ['-U', passwords]);
  const port = await freePort();
  const configure = (anonymous: boolean) =>
    writeFileSync(
      settings,
      `listener ${port} 127.0.0.1\npassword_file ${passwords}\nallow_anonymous ${anonymous}\nuser ${userInfo().username}\n`,
    );
  configure(true);
  const program = launch(findProgram('mosquitto', 'mosquitto'), ['-c', settings]);
  onTestFinished(async () => void (await program.stop('SIGINT')));
  await program.line(/version \S+ running/);
  return {
    address: `127.0.0.1:${port}`,
    admitAnonymous(anonymous: boolean) {
      configure(anonymous);
      process.kill(program.pid, 'SIGHUP');
    },
  };
}

test("a discovery message's command topic locks the car once, and only while Mosquitto asks for a login", async () => {
  const broker = await mosquittoWithLogins();
  const tesla = await startLinkedApp({
    env: {
      HOME_ASSISTANT_ENABLED: 'true',
      HOME_ASSISTANT_MQTT_URL: `mqtt://voltrail:first-secret@${broker.address}`,
    },
  });
  onTestFinished(tesla.stop);
  const { app, sim } = tesla;
  const id = await app.vehicleId(SIMULATED_VIN);
  const sent = () => commandsTo(tesla, SIMULATED_VIN);
  sim.streamTo((signals) => app.ingest(signals));
  sim.configureStreaming(SIMULATED_VIN, DEFAULT_FIELDS);
  const home = await joinAsHomeAssistant(`mqtt://${broker.address}`, {
    username: 'house',
    password: 'second-secret',
  });
  onTestFinished(() => home.client.endAsync(true));
  const follows = (topic: string, state: string) =>
    eventually(async () => {
      await sim.advance();
      expect(home.latest.get(topic)).toBe(state);
    });

  // Voltrail has a password, and that alone proves nothing.
  expect(await app.put(PATH, ON)).toMatchObject({ status: 409, body: { code: 'CONTROLS_BLOCKED' } });
  broker.admitAnonymous(false);
  await eventually(() => succeeds(app.put(PATH, ON)));
  const lock = await home.entity('lock', id, 'lock');
  const sentry = await home.entity('switch', id, 'sentry');
  await succeeds(app.post(`/vehicles/${id}/command`, { command: 'unlock', wake: true }));
  await follows(lock.state_topic, 'UNLOCKED');

  await home.send(lock.command_topic, 'LOCK', true);
  await logs(app, 'It is retained');
  await app.restart({}, async () => {
    await home.shows(lock.availability_topic, 'offline');
    await home.send(lock.command_topic, 'LOCK');
  });
  await home.shows(lock.availability_topic, 'online');
  const other = await startApp({ env: app.env });
  onTestFinished(other.stop);
  expect(sent()).toEqual(['door_unlock']);

  await home.send(lock.command_topic, 'LOCK');
  await follows(lock.state_topic, 'LOCKED');
  expect(sent()).toEqual(['door_unlock', 'door_lock']);
  expect((await app.get(`/vehicles/${id}/commands`)).body[0]).toMatchObject({ source: 'home_assistant' });

  // Asked of the replica that does not listen, so that the other has to find out by itself.
  broker.admitAnonymous(true);
  await eventually(async () => expect((await other.get(PATH)).body.broker_has_login).toBe(false));
  await home.send(sentry.command_topic, 'ON');
  await home.until(() => home.controls().length === 0);
  expect(sent()).toEqual(['door_unlock', 'door_lock']);
  expect([...app.logLines, ...other.logLines].join()).not.toContain('first-secret');
});
