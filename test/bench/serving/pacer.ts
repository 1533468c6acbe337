// The process behind `pace`.
import { once } from 'node:events';
import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import mqtt from 'mqtt';
import { formatTimestamp, MILLISECOND } from '../../../src/domain/time.js';
import { messages } from '../ingest/fleet.js';

const { mqttUrl, stretch, rate } = JSON.parse(process.argv[2] ?? '');
const prepared = [...messages({ ...stretch, epochMs: 0 })].map(
  ([topic, payload]) => [topic, JSON.stringify(JSON.parse(payload).value)] as const,
);
const client = await mqtt.connectAsync(mqttUrl, { reconnectPeriod: 0 }, false);
client.stream.setMaxListeners(0);
if (client.stream instanceof Socket) client.stream.setNoDelay();

const WINDOW = 10_000;
const acknowledged: Promise<unknown>[] = [];
const began = performance.now();
for (const [index, [topic, value]] of prepared.entries()) {
  while (performance.now() < began + (index * 1000) / rate) await sleep(1);
  const ts = formatTimestamp(Math.round((performance.timeOrigin + performance.now()) * MILLISECOND));
  await acknowledged[index % WINDOW];
  acknowledged[index % WINDOW] = client.publishAsync(topic, `{"value":${value},"ts":"${ts}"}`, { qos: 1 });
  // The client adds a listener for each write to a full socket, and removes them in quadratic time.
  if (client.stream.writableNeedDrain) await once(client.stream, 'drain');
}
console.log((prepared.length * 1000) / (performance.now() - began));
await Promise.all(acknowledged);
await client.endAsync();
