import { expect, onTestFinished, test } from 'vitest';
import { eventually, vehicleOf } from '../e2e/support/api.js';
import { useInstall } from '../e2e/support/install.js';
import { publish, range, VIN } from '../e2e/support/stream.js';
import { restClient } from '../support/app.js';
import { spawnVoltrail } from '../support/process.js';
import { startHttpReceiver, startSmtp } from '../support/receivers.js';
import { SIMULATED_VIN, startLinkedApp } from '../support/tesla.js';

type Client = ReturnType<typeof restClient>;

const LOW_BATTERY = { name: 'Low battery', type: 'battery_low', threshold: 20 };

function battery(vin: string, value: number) {
  return { vin, field: 'BatteryLevel', value, ts: new Date().toISOString() };
}

async function create(api: Client, path: string, input: object): Promise<number> {
  const { status, body } = await api.post(path, input);
  expect(status, JSON.stringify(body)).toBe(201);
  return body.id;
}

async function useReceivers() {
  const email = await startSmtp();
  const [webhook, telegram, pushover] = await Promise.all([
    startHttpReceiver(),
    startHttpReceiver(),
    startHttpReceiver(),
  ]);
  for (const receiver of [email, webhook, telegram, pushover]) onTestFinished(receiver.close);
  const env = { TELEGRAM_API_URL: telegram.url, PUSHOVER_API_URL: pushover.url };
  const configs = {
    email: { host: '127.0.0.1', port: email.port, from: 'car@example.com', to: 'owner@example.com' },
    webhook: { url: webhook.url },
    telegram: { bot_token: `123456:${'a'.repeat(35)}`, chat_id: '42' },
    pushover: { token: 'a'.repeat(30), user: 'u'.repeat(30) },
  };
  return { email, webhook, telegram, pushover, env, configs };
}

function expectSent(api: Client, total_sent: number) {
  return eventually(async () =>
    expect((await api.get('/notifications/stats')).body).toMatchObject({ total_sent }),
  );
}

test('a signal on MQTT reaches all four channels, and a failing one gets it after kill -9', async () => {
  const [install, receivers] = [await useInstall(), await useReceivers()];
  let server = await install.serve(receivers.env);
  const api = restClient(() => server.url);
  const report = (value: number) =>
    publish(`${install.env.MQTT_URL}`, install.topicBase, [battery(VIN, value)]);
  await report(60);
  const { id: vehicle_id } = await eventually(() => vehicleOf(server.url, VIN));
  for (const [type, config] of Object.entries(receivers.configs))
    await create(api, '/notifications', { name: type, type, config });
  await create(api, '/alerts/rules', { ...LOW_BATTERY, vehicle_id });

  const { email, webhook, telegram, pushover } = receivers;
  webhook.failWith(503);
  await report(13);
  await expectSent(api, 3);
  await expect.poll(() => webhook.refused.length).toBeGreaterThan(0);
  await server.kill();
  webhook.failWith(null);
  server = await install.serve(receivers.env);
  await expectSent(api, 4);

  const { body: alerts } = await api.get('/alerts');
  expect(alerts).toMatchObject([{ type: 'battery_low', message: expect.stringContaining('13') }]);
  const carriesAlert = expect.stringContaining(alerts[0].message);
  expect(email.received).toMatchObject([{ to: ['owner@example.com'], text: carriesAlert }]);
  expect(telegram.received).toMatchObject([{ json: { text: carriesAlert } }]);
  expect(pushover.received).toMatchObject([{ json: { message: carriesAlert } }]);
  expect(webhook.received).toMatchObject([{ body: carriesAlert }]);
  expect(webhook.received[0]?.json).toEqual(webhook.refused[0]?.json);
});

test('two replicas raise one alert and send one command for a low battery', async () => {
  const receivers = await useReceivers();
  const { app, sim, stop } = await startLinkedApp({ env: receivers.env });
  onTestFinished(stop);
  const second = await spawnVoltrail(app.env);
  onTestFinished(async () => void (await second.kill()));
  const other = restClient(() => second.url);
  const vehicle_id = await app.vehicleId(SIMULATED_VIN);
  await create(app, '/notifications', { name: 'Hook', type: 'webhook', config: receivers.configs.webhook });
  await create(other, '/alerts/rules', { ...LOW_BATTERY, vehicle_id, command: { command: 'flash_lights' } });
  const flashes = () =>
    sim.requests.filter(
      ({ via, path, status }) => via === 'proxy' && path.endsWith('/flash_lights') && status === 200,
    );

  /** Both replicas get every reading, and the broker hands it to one of them again. */
  async function report(value: number) {
    const signals = [battery(SIMULATED_VIN, value)];
    await Promise.all([
      app.ingest(signals),
      app.ingest(signals, other),
      publish(`${app.env.MQTT_URL}`, `${app.env.FLEET_TELEMETRY_TOPIC_BASE}`, signals),
    ]);
  }
  await report(60);
  for (const step of range(0, 8)) await report(19 - step);
  await expectSent(other, 1);
  await expect.poll(() => flashes().length).toBeGreaterThan(0);

  // A clean stop finishes what is in flight, so a duplicate would have arrived by now.
  await second.stop();
  await app.restart();
  await app.ingest([battery(SIMULATED_VIN, 10)]);
  expect((await app.get('/alerts')).body).toHaveLength(1);
  expect(receivers.webhook.received).toHaveLength(1);
  expect(flashes()).toHaveLength(1);
});
