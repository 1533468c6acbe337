import { once } from 'node:events';
import { createConnection } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Mqtt } from '../../../src/signals/mqtt/index.js';
import { collect, connect, FakeIntake, fakePlatform, range, reading } from './support.js';

async function broker(env: Record<string, string> = {}) {
  const { platform, topic } = fakePlatform(env);
  const intake = new FakeIntake();
  const link = await new Mqtt(platform, intake).start();
  onTestFinished(() => link.stop());
  return { url: link.url, topic, intake };
}

test('a message sent right behind a wrong password is not stored', async () => {
  const { url, topic, intake } = await broker({ MQTT_USERNAME: 'u', MQTT_PASSWORD: 'right' });
  const text = (value: string) => [0, value.length, ...Buffer.from(value)];
  const packet = (type: number, body: number[]) => [type, body.length, ...body];
  const login = packet(0x10, [...text('MQTT'), 4, 0xc2, 0, 0, ...text('id'), ...text('u'), ...text('wrong')]);
  const socket = createConnection(Number(new URL(url).port), '127.0.0.1').resume();
  socket.write(Buffer.from([...login, ...packet(0x30, [...text(topic), ...Buffer.from(reading(1))])]));
  await once(socket, 'close');
  await (await connect(url, { username: 'u', password: 'right' })).publishAsync(topic, reading(2), {
    qos: 1,
  });
  expect(intake.values).toEqual([2]);
});

test('subscribers get a burst in order, across a message that passes through aedes', async () => {
  const { url, topic, intake } = await broker();
  const seen = await collect(url, topic);
  const client = await connect(url);
  const numbers = range(0, 300);
  await Promise.all(
    numbers.map((n) => client.publishAsync(topic, reading(n), { qos: 1, retain: n === 200 })),
  );
  expect(intake.values).toEqual(numbers);
  await expect.poll(() => seen.map(({ body }) => JSON.parse(body).value)).toEqual(numbers);
});

test("a message counts as a sign of life for aedes's keep-alive", async () => {
  const { url, topic } = await broker();
  const client = await connect(url, { keepalive: 1_000 });
  const timer = setTimeout(() => {});
  const refresh = vi.spyOn(Object.getPrototypeOf(timer), 'refresh');
  onTestFinished(() => refresh.mockRestore());
  await client.publishAsync(topic, reading(1), { qos: 1 });
  const spans = refresh.mock.contexts.map((own) => (own as { _idleTimeout: number })._idleTimeout);
  expect(spans.some((span) => span >= 1_500_000)).toBe(true);
});
