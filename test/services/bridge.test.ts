import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Aedes } from 'aedes';
import { Redis } from 'ioredis';
import { connectAsync } from 'mqtt';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { decodeMessage, type Refusal, type Signal } from '../../src/domain/signals/index.js';
import { formatTimestamp, toMicros } from '../../src/domain/time.js';
import { systemClock } from '../../src/platform/clock.js';
import { parseConfig } from '../../src/platform/config/index.js';
import { startBridge } from '../../src/signals/bridge/index.js';
import { readFrames } from '../../src/signals/bridge/segment.js';
import { launch } from '../support/process.js';
import { freePort, startMosquitto, startRedis } from '../support/servers.js';

const START = toMicros('2026-03-02T06:30:00Z');
const range = (from: number, to: number) => Array.from({ length: to - from }, (_, i) => from + i);

/** A car, a Redis of its own so that no other test's records arrive, and a broker that is not yet up. */
async function setUp() {
  const vin = `5YJ3E1EA7KF${randomInt(100_000, 999_999)}`;
  const [redisServer, port] = await Promise.all([startRedis(), freePort()]);
  const redis = new Redis(redisServer.url).on('error', () => {});
  const DATA_DIR = mkdtempSync(join(tmpdir(), 'voltrail-bridge-'));
  const folder = join(DATA_DIR, 'bridge');
  onTestFinished(async () => {
    redis.disconnect();
    await redisServer.stop();
    rmSync(DATA_DIR, { recursive: true, force: true });
  });
  const env = {
    DATA_DIR,
    FLEET_TELEMETRY_REDIS_URL: redisServer.url,
    MQTT_PORT: `${port}`,
    MQTT_USERNAME: 'bridge',
    MQTT_PASSWORD: 'hunter2',
  };
  const logged: string[] = [];
  const received: (Signal | Refusal)[] = [];
  const segments = () => readdirSync(folder).filter((name) => name.endsWith('.spool'));
  const send = (type: string, body: object, n = 0) =>
    redis.publish(
      `my_fleet_${type}_{${vin}}`,
      JSON.stringify({ vin, createdAt: formatTimestamp(START + n), ...body }),
    );

  return {
    vin,
    env,
    redis,
    redisServer,
    logged,
    received,
    segments,
    send,
    stream: (numbers: number[]) =>
      Promise.all(numbers.map((n) => send('V', { data: [{ key: 'Soc', value: { intValue: 50 } }] }, n))),
    numbers: () => received.map((signal) => ('ts' in signal ? signal.ts - START : signal)),
    spooled: () => segments().flatMap((name) => readFrames(readFileSync(join(folder, name))).messages).length,

    async bridge(settings = {}) {
      const log = pino({}, { write: (line) => logged.push(line) });
      const bridge = await startBridge({
        config: parseConfig({ ...env, ...settings }),
        log,
        clock: systemClock,
      });
      onTestFinished(bridge.stop);
      return bridge;
    },

    /** Takes `capacity` messages. It withholds the PUBACK of any more, as when its database is away. */
    async broker(capacity = Number.POSITIVE_INFINITY) {
      const aedes = await Aedes.createBroker({
        authenticate: (_client, user, password, done) =>
          done(null, `${user}:${password}` === 'bridge:hunter2'),
        authorizePublish: (_client, { topic, payload, qos }, done) => {
          if (qos !== 1 || received.length >= capacity) return;
          received.push(decodeMessage(topic, Buffer.from(payload), 'telemetry', START));
          done(null);
        },
      });
      const server = createServer(aedes.handle).listen(port, '127.0.0.1');
      await once(server, 'listening');
      const stop = async () => {
        if (!server.listening) return;
        aedes.close();
        await once(server.close(), 'close');
      };
      onTestFinished(stop);
      return { stop };
    },
  };
}

test('carries every kind of record, and passes on what it cannot decode', async () => {
  const rig = await setUp();
  await rig.broker();
  await rig.bridge();
  await rig.send('connectivity', { status: 'CONNECTED', connectionId: 'a' });
  await rig.send('V', { data: [{ key: 'Odometer', value: { doubleValue: 1 } }] });
  await rig.send('alerts', { alerts: [{ name: 'Low' }] });
  await rig.send('errors', { errors: [{ name: 'Bad', body: 'text' }] });
  await rig.redis.publish(`tesla_V_{${rig.vin}}`, Buffer.from([0x0a, 0xff]));
  await expect
    .poll(() => rig.received)
    .toMatchObject([
      { field: 'Connectivity', value: 'online' },
      { vin: rig.vin, field: 'Odometer', value: 1609.344, ts: START },
      { field: 'Alert:Low', value: { active: true } },
      { field: 'Error:Bad', value: { body: 'text' } },
      { vin: rig.vin, code: 'malformed' },
    ]);
  await expect.poll(rig.segments).toEqual([]);
  expect(rig.logged.join()).not.toContain('hunter2');
});

test('loses nothing when the broker stalls, goes down and comes back', async () => {
  const rig = await setUp();
  const stalling = await rig.broker(500);
  await rig.bridge();
  await rig.stream(range(0, 3000));
  await expect.poll(() => rig.received.length).toBe(500);
  await stalling.stop();
  await rig.stream(range(3000, 15_000));
  await rig.broker();
  await expect.poll(() => new Set(rig.numbers()).size).toBe(15_000);
  expect([...new Set(rig.numbers())]).toEqual(range(0, 15_000));
  await expect.poll(rig.segments).toEqual([]);
});

test('sends after a kill -9 what it had spooled', async () => {
  const rig = await setUp();
  const script = `
    import { pino } from 'pino';
    import { systemClock as clock } from './dist/platform/clock.js';
    import { parseConfig } from './dist/platform/config/index.js';
    import { startBridge } from './dist/signals/bridge/index.js';
    await startBridge({ config: parseConfig(process.env), log: pino(), clock });`;
  const doomed = launch(process.execPath, ['--input-type=module', '-e', script], { env: rig.env });
  await doomed.line(/Bridge is listening/);
  await expect(rig.bridge()).rejects.toThrow('Another bridge');
  await rig.stream(range(0, 2000));
  await expect.poll(rig.spooled).toBe(2000);
  await doomed.kill();
  await rig.broker();
  await rig.bridge();
  await expect.poll(rig.numbers).toEqual(range(0, 2000));
});

test('a stop spools the records that were on their way', async () => {
  const rig = await setUp();
  const bridge = await rig.bridge();
  await rig.stream(range(0, 2000));
  await bridge.stop();
  expect(rig.spooled()).toBe(2000);
});

test('subscribes again when Redis restarts', async () => {
  const rig = await setUp();
  await rig.broker();
  await rig.bridge();
  await rig.redisServer.stop();
  await rig.redisServer.start();
  await expect.poll(() => rig.logged.filter((line) => line.includes('Bridge is listening')).length).toBe(2);
  await rig.stream([1]);
  await expect.poll(rig.numbers).toEqual([1]);
});

test('names a broker that refuses its password', async () => {
  const rig = await setUp();
  await rig.broker();
  await rig.bridge({ MQTT_PASSWORD: 'wrong' });
  await expect.poll(() => rig.logged.join()).toContain('Not authorized');
});

test('a missing or unreachable Redis stops the start, and frees the spool', async () => {
  const rig = await setUp();
  const refusal = (pattern: RegExp) => ({ name: 'OperatorError', message: expect.stringMatching(pattern) });
  await expect(rig.bridge({ FLEET_TELEMETRY_REDIS_URL: '' })).rejects.toMatchObject(
    refusal(/^Set FLEET_TELEMETRY_REDIS_URL/),
  );
  await rig.redisServer.stop();
  const withPassword = rig.redisServer.url.replace('//', '//:secret@');
  await expect(rig.bridge({ FLEET_TELEMETRY_REDIS_URL: withPassword })).rejects.toMatchObject(
    refusal(/at redis:\/\/127.+ECONNREFUSED/),
  );
  await rig.redisServer.start();
  await rig.bridge();
  expect(rig.logged.join()).toContain('Bridge is listening');
});

test('delivers through Mosquitto, in order', async () => {
  const [rig, mosquitto] = await Promise.all([setUp(), startMosquitto()]);
  onTestFinished(mosquitto.stop);
  const subscriber = await connectAsync(mosquitto.url);
  onTestFinished(() => subscriber.endAsync(true));
  subscriber.on('message', (topic, payload) =>
    rig.received.push(decodeMessage(topic, payload, 'cars', START)),
  );
  await subscriber.subscribeAsync('cars/+/v/+', { qos: 1 });
  await rig.bridge({ MQTT_URL: mosquitto.url, FLEET_TELEMETRY_TOPIC_BASE: 'cars' });
  await rig.stream(range(0, 3000));
  await expect.poll(rig.numbers).toEqual(range(0, 3000));
});

test('keeps what Mosquitto acknowledges with nobody subscribed, as after its restart', async () => {
  const rig = await setUp();
  const broker = await startMosquitto();
  onTestFinished(() => broker.stop());
  await rig.bridge({ MQTT_URL: broker.url });
  await rig.stream(range(0, 50));
  await expect.poll(() => rig.logged.join()).toContain('No Voltrail is subscribed');

  const replica = await connectAsync(broker.url);
  onTestFinished(() => replica.endAsync(true));
  replica.on('message', (topic, payload) =>
    rig.received.push(decodeMessage(topic, payload, 'telemetry', START)),
  );
  await replica.subscribeAsync('$share/replicas/telemetry/#', { qos: 1 });
  await expect.poll(() => new Set(rig.numbers()).size).toBe(50);
  await expect.poll(rig.segments).toEqual([]);
});
