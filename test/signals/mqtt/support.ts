import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import mqtt, { type IClientOptions } from 'mqtt';
import { pino } from 'pino';
import { Registry } from 'prom-client';
import { onTestFinished } from 'vitest';
import type { Signal } from '../../../src/domain/signals/index.js';
import { systemClock } from '../../../src/platform/clock.js';
import { parseConfig } from '../../../src/platform/config/index.js';
import type { Platform } from '../../../src/platform/platform.js';
import type { DeadLetter } from '../../../src/signals/dead-letters.sql.js';
import type { Intake } from '../../../src/signals/intake.js';

export const VIN = '5YJ3E1EA7KF000001';

export const databaseAway = () => Object.assign(new Error('connect ECONNREFUSED'), { code: 'ECONNREFUSED' });

export const range = (from: number, to: number) => Array.from({ length: to - from }, (_, i) => from + i);

/** The nth reading of a field that is stored as it came. */
export const reading = (n: number) =>
  JSON.stringify({ value: n, ts: new Date(Date.UTC(2024, 0, 1) + n * 1000).toISOString() });

export class FakeIntake implements Intake {
  readonly batches: Signal[][] = [];
  readonly letters: DeadLetter[] = [];
  attempts = 0;
  beforeAppend: (signals: readonly Signal[]) => unknown = () => {};
  beforeBury: () => unknown = () => {};

  get values() {
    return this.batches.flat().map(({ value }) => value as number);
  }

  /** Keeps every commit waiting until the returned function is called. */
  hold() {
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    this.beforeAppend = () => released;
    onTestFinished(release);
    return release;
  }

  failWith(error: Error | null) {
    this.beforeAppend = () => error && Promise.reject(error);
  }

  async append(signals: readonly Signal[]) {
    this.attempts++;
    await this.beforeAppend(signals);
    this.batches.push([...signals]);
    return { accepted: signals.length, duplicates: 0, dropped: [] };
  }

  async storeDeadLetters(letters: readonly DeadLetter[]) {
    await this.beforeBury();
    this.letters.push(...letters);
  }
}

/** A platform with no database, bus or jobs, unless `parts` brings them. */
export function fakePlatform(env: Record<string, string> = {}, parts: Partial<Platform> = {}) {
  const warnings: string[] = [];
  const config = parseConfig({
    MQTT_PORT: '0',
    FLEET_TELEMETRY_TOPIC_BASE: `cars/${randomBytes(6).toString('hex')}`,
    ...env,
  });
  const log = pino({ level: 'warn' }, { write: (line) => void warnings.push(JSON.parse(line).msg) });
  const platform = { config, log, clock: systemClock, metrics: new Registry(), installId: 'test', ...parts };
  const base = config.FLEET_TELEMETRY_TOPIC_BASE;
  return { platform: platform as Platform, warnings, base, topic: `${base}/${VIN}/v/Counter` };
}

export async function connect(url: string, options: IClientOptions = {}) {
  const client = await mqtt.connectAsync(url, { reconnectPeriod: 0, ...options }, false);
  client.on('error', () => {});
  client.stream.setMaxListeners(0);
  onTestFinished(() => client.endAsync(true));
  return client;
}

/** Subscribes, and returns the list that the messages will be added to. */
export async function collect(url: string, filter: string) {
  const messages: { topic: string; body: string }[] = [];
  const client = await connect(url);
  client.on('message', (topic, payload) => messages.push({ topic, body: payload.toString() }));
  await client.subscribeAsync(filter, { qos: 1 });
  return messages;
}

/** A TCP server for the length of the test. Returns its port. */
export async function serve(onConnection: (socket: Socket) => void = () => {}) {
  const server = createServer(onConnection);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}
