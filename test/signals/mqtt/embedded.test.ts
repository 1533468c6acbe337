import { once } from 'node:events';
import { createConnection, createServer, type Socket } from 'node:net';
import { Aedes } from 'aedes';
import { expect, onTestFinished, test } from 'vitest';
import { OperatorError } from '../../../src/domain/errors.js';
import { MAX_MESSAGE_BYTES } from '../../../src/domain/signals/index.js';
import { Translator } from '../../../src/signals/bridge/translator.js';
import { MAX_HELD_MESSAGES, MqttBatcher } from '../../../src/signals/mqtt/batcher.js';
import { brokerAccess } from '../../../src/signals/mqtt/embedded/access.js';
import { Connection } from '../../../src/signals/mqtt/embedded/connection.js';
import { listen } from '../../../src/signals/mqtt/embedded/listen.js';
import { Mqtt } from '../../../src/signals/mqtt/index.js';
import { ManualClock } from '../../support/clock.js';
import { collect, connect, FakeIntake, fakePlatform, range, reading, serve, VIN } from './support.js';

const LOGIN = { MQTT_USERNAME: 'car', MQTT_PASSWORD: 'hunter2' };

async function start(env: Record<string, string> = {}) {
  const fake = fakePlatform(env);
  const intake = new FakeIntake();
  const link = await new Mqtt(fake.platform, intake).start();
  onTestFinished(() => link.stop());
  return { ...fake, intake, link };
}

test('PUBACK follows the commit, even when Voltrail is told to stop in between', async () => {
  const { link, intake, topic } = await start();
  const release = intake.hold();
  const client = await connect(link.url);
  let acknowledged = false;
  const published = client.publishAsync(topic, reading(0), { qos: 1 }).then(() => {
    acknowledged = true;
  });
  await expect.poll(() => intake.attempts).toBe(1);
  // A round trip on the same connection: an early PUBACK would have come before its answer.
  await client.subscribeAsync('anything');
  expect(acknowledged).toBe(false);
  await link.check();

  const stopped = link.stop();
  release();
  await Promise.all([published, stopped]);
  expect(intake.values).toEqual([0]);
  await expect(link.check()).rejects.toThrow('stopped');
  await expect(link.publish(topic, reading(1))).rejects.toThrow('stopped');
});

test.each([0, 1, 2] as const)(
  'a burst at QoS %i is stored in order, though its sender leaves',
  async (qos) => {
    const { link, intake, topic } = await start();
    const client = await connect(link.url);
    const sent = range(0, qos === 2 ? 500 : 6000);
    await Promise.all(sent.map((n) => client.publishAsync(topic, reading(n), { qos })));
    await client.endAsync();
    await expect.poll(() => intake.values.length).toBe(sent.length);
    expect(intake.values).toEqual(sent);
    expect(intake.batches.length).toBeLessThan(sent.length / 10);
  },
);

test('a bad message is kept as a dead letter, announced and acknowledged', async () => {
  const { link, intake, topic, base } = await start();
  const announced = await collect(link.url, `${base}/dlq/#`);
  const client = await connect(link.url);
  await client.publishAsync(topic, '{"value":1}', { qos: 1 });
  await client.publishAsync(`${base}/no-vin/v/Soc`, reading(0), { qos: 1 });
  expect(intake.letters.map(({ refusal }) => refusal.code)).toEqual(['missing_ts', 'invalid_vin']);
  await expect
    .poll(() => announced.map((m) => m.topic))
    .toEqual([`${base}/dlq/${VIN}`, `${base}/dlq/unknown`]);
  expect(JSON.parse(announced[0]?.body ?? '')).toEqual({
    reason: expect.stringContaining('voltrail bridge'),
    code: 'missing_ts',
    vin: VIN,
    topic,
    payload: btoa('{"value":1}'),
    truncated: false,
    timestamp: expect.stringMatching(/^\d{4}-.*Z$/),
  });
});

test('a huge message is cut, kept as a dead letter and not forwarded, and the stream goes on', async () => {
  const { link, intake, topic } = await start();
  const forwarded = await collect(link.url, topic);
  const client = await connect(link.url);
  await Promise.all([
    client.publishAsync(topic, Buffer.alloc(20 * 1024 * 1024, 'x'), { qos: 1, retain: true }),
    client.publishAsync(topic, reading(1), { qos: 1 }),
  ]);
  expect(intake.values).toEqual([1]);
  expect(intake.letters.map(({ refusal }) => refusal.code)).toEqual(['too_large']);
  expect(intake.letters[0]?.payload.length).toBeLessThan(330 * 1024);
  await expect.poll(() => forwarded.map(({ body }) => body)).toEqual([reading(1)]);
});

test("the bridge's oversized record is kept as a dead letter and acknowledged", async () => {
  const { link, intake, base } = await start();
  const client = await connect(link.url);
  const record = Buffer.alloc(2 * MAX_MESSAGE_BYTES, 'x');
  for (const { topic, payload } of new Translator(base).translate(`fleet_V_{${VIN}}`, record)) {
    await client.publishAsync(topic, payload, { qos: 1 });
  }
  expect(intake.letters).toMatchObject([
    { topic: `${base}/${VIN}/v/$record`, refusal: { code: 'too_large', vin: VIN } },
  ]);
  expect(intake.letters[0]?.payload.length).toBe(MAX_MESSAGE_BYTES + 1);
});

test.each(['57014', '55P03', '40001', '25006', '58030'])(
  'a good signal outlasts SQLSTATE %s and is no dead letter',
  async (code) => {
    const { link, intake, topic } = await start();
    intake.beforeAppend = () => intake.attempts === 1 && Promise.reject(Object.assign(new Error(), { code }));
    await (await connect(link.url)).publishAsync(topic, reading(3), { qos: 1 });
    expect(intake.values).toEqual([3]);
    expect(intake.letters).toEqual([]);
  },
);

test("the link's check fails while its messages cannot be stored", async () => {
  const clock = new ManualClock('2025-01-01T00:00:00Z');
  const { platform, topic } = fakePlatform({}, { clock });
  const intake = new FakeIntake();
  const link = await new Mqtt(platform, intake).start();
  onTestFinished(() => link.stop());
  intake.failWith(Object.assign(new Error('no such column'), { code: '42703' }));
  (await connect(link.url)).publish(topic, reading(3), { qos: 1 });
  await expect.poll(() => intake.attempts).toBe(1);
  clock.advance(5_000_000);
  await expect(link.check()).rejects.toThrow('no such column');
});

test('a socket is not read while the batcher is full', async () => {
  const { platform, topic } = fakePlatform();
  const intake = new FakeIntake();
  const release = intake.hold();
  const batcher = new MqttBatcher(platform, intake, () => {});
  const accepted: Socket[] = [];
  const sender = createConnection(await serve((socket) => accepted.push(socket)), '127.0.0.1');
  await expect.poll(() => accepted.length).toBe(1);
  const socket = accepted[0] as Socket;
  const connection = new Connection(socket, {
    broker: new Aedes(),
    batcher,
    subscribers: new Set(),
  }).resume();

  for (const n of range(0, MAX_HELD_MESSAGES)) batcher.take(topic, Buffer.from(reading(n)), () => {});
  sender.write(Buffer.from([0xc0, 0]));
  const read = once(connection, 'data');
  await expect.poll(() => socket.isPaused()).toBe(true);
  release();
  expect(await read).toEqual([Buffer.from([0xc0, 0])]);
  await expect.poll(() => socket.isPaused()).toBe(false);
  connection.destroy();
  await batcher.stop();
});

test("the link's own publishes are ingested and can be retained", async () => {
  const { link, intake, topic } = await start();
  await link.publish(topic, reading(7));
  await link.publish('house/car', 'parked', { retain: true });
  expect(intake.values).toEqual([7]);
  const retained = await collect(link.url, 'house/#');
  await expect.poll(() => retained).toEqual([{ topic: 'house/car', body: 'parked' }]);
});

test('with credentials set, only they get in', async () => {
  const { link, warnings } = await start(LOGIN);
  for (const login of [
    {},
    { username: 'car', password: 'wrong' },
    { username: 'van', password: 'hunter2' },
  ]) {
    await expect(connect(link.url, login)).rejects.toThrow('Not authorized');
  }
  expect((await connect(link.url, { username: 'car', password: 'hunter2' })).connected).toBe(true);
  expect(link.url + warnings.join()).not.toContain('hunter2');
});

test('a wide HOST opens the broker only with credentials', async () => {
  const { link, warnings } = await start({ HOST: '0.0.0.0' });
  expect(link.url).toMatch(/^mqtt:\/\/127\.0\.0\.1:\d+$/);
  expect(warnings).toEqual([expect.stringContaining('MQTT_USERNAME and MQTT_PASSWORD')]);
  expect(brokerAccess(fakePlatform({ HOST: '0.0.0.0', ...LOGIN }).platform).host).toBe('0.0.0.0');
  await expect(start({ MQTT_USERNAME: 'car' })).rejects.toThrow(OperatorError);
});

test('a taken port stops the start only when it was asked for', async () => {
  const taken = await serve();
  await expect(start({ MQTT_PORT: `${taken}` })).rejects.toMatchObject({
    name: 'OperatorError',
    message: expect.stringContaining(`${taken} is taken. Set MQTT_PORT`),
  });

  const { platform, warnings } = fakePlatform({ MQTT_PORT: '' });
  const server = createServer();
  const url = await listen(platform, server, '127.0.0.1', taken);
  server.close();
  expect(new URL(url).port).not.toBe(`${taken}`);
  expect(warnings).toEqual([expect.stringContaining(url)]);
});
