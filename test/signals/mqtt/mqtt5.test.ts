import { once } from 'node:events';
import { createConnection } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import type { IClientOptions } from 'mqtt';
import { generate, type IPublishPacket, type Packet, parser } from 'mqtt-packet';
import { expect, onTestFinished, test } from 'vitest';
import { MAX_MESSAGE_BYTES } from '../../../src/domain/signals/index.js';
import { Subscriptions } from '../../../src/signals/mqtt/embedded/subscriptions.js';
import { Mqtt } from '../../../src/signals/mqtt/index.js';
import { collect, connect, FakeIntake, fakePlatform, range, reading } from './support.js';

const V5 = { protocolVersion: 5 } as const;
const HELLO = { cmd: 'connect', clientId: 'raw', ...V5 } as const;
const MESSAGE = { cmd: 'publish', topic: 'a', payload: 'b', qos: 0, dup: false, retain: false } as const;
const PROPERTIES = { contentType: 'application/json', userProperties: { note: 'n'.repeat(200) } };

async function start(env: Record<string, string> = {}) {
  const fake = fakePlatform(env);
  const intake = new FakeIntake();
  const link = await new Mqtt(fake.platform, intake).start();
  onTestFinished(() => link.stop());
  return { ...fake, intake, link };
}

async function listener(url: string, options: IClientOptions = {}) {
  const client = await connect(url, { ...V5, ...options });
  const heard: IPublishPacket[] = [];
  client.on('message', (_topic, _payload, packet) => heard.push(packet));
  return { client, heard, bodies: () => heard.map(({ payload }) => `${payload}`) };
}

/** A client that sends what mqtt.js would not, and keeps every reply. */
function raw(url: string) {
  const socket = createConnection(Number(new URL(url).port), '127.0.0.1').on('error', () => {});
  onTestFinished(() => void socket.destroy());
  const replies: Packet[] = [];
  const reader = parser(V5).on('packet', (packet) => replies.push(packet));
  socket.on('data', (chunk) => reader.parse(chunk));
  const send = (...packets: Packet[]) => socket.write(Buffer.concat(packets.map((one) => generate(one, V5))));
  return { socket, replies, send };
}

test('Home Assistant gets retained discovery and live states, named by each subscription that they match', async () => {
  const { link } = await start({ MQTT_USERNAME: 'house', MQTT_PASSWORD: 'hunter2' });
  await link.publish('homeassistant/sensor/car/soc/config', '{}', { retain: true });
  const { client, heard } = await listener(link.url, { username: 'house', password: 'hunter2' });
  // It gives each wildcard an identifier of its own, and all plain topics the identifier 1.
  const subscribe = (topics: string[], subscriptionIdentifier: number) =>
    client.subscribeAsync(topics, { qos: 0, properties: { subscriptionIdentifier } });
  await subscribe(['homeassistant/sensor/+/+/config'], 2);
  await expect.poll(() => heard.length).toBe(1);
  await subscribe(['car/soc', 'car/range'], 1);
  await subscribe(['car/#'], 300);
  await link.publish('car/soc', '80');
  await expect.poll(() => heard.length).toBe(2);
  expect(await client.unsubscribeAsync(['car/#', 'never'])).toMatchObject({ granted: [0, 0x11] });
  await link.publish('car/other', 'unheard');
  await link.publish('car/soc', '81');
  await expect
    .poll(() => heard.map((m) => [`${m.payload}`, m.retain, m.qos, m.properties?.subscriptionIdentifier]))
    .toEqual([
      ['{}', true, 0, 2],
      ['80', false, 0, [1, 300]],
      ['81', false, 0, 1],
    ]);
});

test('CONNACK says what is not offered, and names a client that has no name', async () => {
  const { link } = await start();
  const { send, replies } = raw(link.url);
  send({ ...HELLO, clientId: '', properties: { sessionExpiryInterval: 3600 } });
  await expect.poll(() => replies.length).toBe(1);
  expect(replies[0]).toMatchObject({ cmd: 'connack', reasonCode: 0, sessionPresent: false });
  expect(replies[0]).toHaveProperty('properties', {
    sessionExpiryInterval: 0,
    receiveMaximum: 1000,
    sharedSubscriptionAvailable: false,
    assignedClientIdentifier: expect.stringMatching(/.{8}/),
  });
});

test('a wrong login is refused in the words of MQTT 5, and what came with it is not stored', async () => {
  const { link, intake, topic } = await start({ MQTT_USERNAME: 'house', MQTT_PASSWORD: 'hunter2' });
  for (const [login, reasonCode] of [
    [{ username: 'house', password: Buffer.from('wrong') }, 0x87],
    [{ properties: { authenticationMethod: 'SCRAM-SHA-1' } }, 0x8c],
  ] as const) {
    const { socket, send, replies } = raw(link.url);
    send({ ...HELLO, ...login }, { ...MESSAGE, topic, payload: reading(0) });
    await once(socket, 'close');
    expect(replies).toMatchObject([{ cmd: 'connack', reasonCode }]);
  }
  await link.publish(topic, reading(1));
  expect(intake.values).toEqual([1]);
});

test.each([0, 1, 2] as const)('messages at QoS %i are stored and sent on without properties', async (qos) => {
  const { link, intake, topic } = await start();
  const old = await collect(link.url, topic);
  const { client, heard, bodies } = await listener(link.url);
  await client.subscribeAsync(topic, { qos });
  const sent = range(0, 50);
  await Promise.all(
    sent.map((n) => client.publishAsync(topic, reading(n), { qos, properties: n % 2 ? PROPERTIES : {} })),
  );
  await expect.poll(bodies).toEqual(sent.map(reading));
  await expect.poll(() => old.map(({ body }) => body)).toEqual(sent.map(reading));
  expect(new Set(heard.map((message) => message.qos))).toEqual(new Set([qos]));
  expect([intake.values, intake.letters]).toEqual([sent, []]);
});

test('a message that comes with the CONNECT is read as MQTT 5 too', async () => {
  const { link, intake, topic } = await start();
  raw(link.url).send(HELLO, { ...MESSAGE, topic, payload: reading(4), properties: PROPERTIES });
  await expect.poll(() => intake.values).toEqual([4]);
});

test.each([1, 2] as const)('the acknowledgement at QoS %i follows the commit', async (qos) => {
  const { link, intake, topic } = await start();
  const release = intake.hold();
  const { send, replies } = raw(link.url);
  send(HELLO);
  await expect.poll(() => replies.length).toBe(1);
  send({ ...MESSAGE, topic, payload: reading(0), qos, messageId: 7 }, { cmd: 'pingreq' });
  await expect.poll(() => [intake.attempts, replies.at(-1)?.cmd]).toEqual([1, 'pingresp']);
  expect(replies).toHaveLength(2);
  release();
  await expect
    .poll(() => replies[2])
    .toMatchObject({ cmd: qos === 1 ? 'puback' : 'pubrec', messageId: 7, reasonCode: 0 });
});

test('a will is sent when its client vanishes or asks for it, and not after a plain goodbye', async () => {
  const { link } = await start();
  const wills = await collect(link.url, 'homeassistant/status');
  const leaving = (payload: string) =>
    connect(link.url, {
      ...V5,
      will: { topic: 'homeassistant/status', payload, properties: { willDelayInterval: 60 } },
    });
  await (await leaving('goodbye')).endAsync();
  await (await leaving('asked')).endAsync(false, { reasonCode: 4 });
  await expect.poll(() => wills.length).toBe(1);
  (await leaving('vanished')).stream.destroy();
  await expect.poll(() => wills.map(({ body }) => body)).toEqual(['asked', 'vanished']);
});

test("a subscription's options are kept", async () => {
  const { link } = await start();
  await link.publish('a', 'old', { retain: true });
  const { client, heard } = await listener(link.url);
  await client.subscribeAsync('a', { qos: 1, rh: 2, nl: true, rap: true });
  await client.publishAsync('a', 'its own', { qos: 1 });
  await link.publish('a', 'new', { retain: true });
  await expect
    .poll(() => heard.map(({ payload, retain }) => [`${payload}`, retain]))
    .toEqual([['new', true]]);
});

test("a client's own limits are kept", async () => {
  const { link } = await start();
  const properties = { receiveMaximum: 1, maximumPacketSize: 100 };
  const { client, heard } = await listener(link.url, { properties });
  expect(await client.subscribeAsync('a', { qos: 2 })).toMatchObject([{ qos: 0 }]);
  await link.publish('a', 'x'.repeat(100));
  await link.publish('a', 'short');
  await expect.poll(() => heard.map(({ payload, qos }) => [`${payload}`, qos])).toEqual([['short', 0]]);
});

const subscription = (topic: string, properties = {}): Packet => ({
  cmd: 'subscribe',
  messageId: 1,
  subscriptions: [{ topic, qos: 0 }],
  properties,
});
const CUT_SHORT = {
  payload: Buffer.alloc(MAX_MESSAGE_BYTES),
  properties: { userProperties: { a: 'x'.repeat(60_000), b: 'x'.repeat(60_000) } },
};

test.each<[string, number, Packet]>([
  ['shared subscriptions', 0x9e, subscription('$share/group/a')],
  ['identifier above 0', 0x82, subscription('a', { subscriptionIdentifier: 0 })],
  ['topic aliases', 0x94, { ...MESSAGE, topic: '', properties: { topicAlias: 1 } }],
  ['too large', 0x95, { ...MESSAGE, ...CUT_SHORT }],
])('a client is told why it is dropped, and so is the log: %s', async (why, reasonCode, packet) => {
  const { link, warnings } = await start();
  const { send, replies } = raw(link.url);
  send(HELLO);
  await expect.poll(() => replies.length).toBe(1);
  send(packet);
  await expect.poll(() => replies[1]).toMatchObject({ cmd: 'disconnect', reasonCode });
  expect(warnings).toEqual([expect.stringContaining(why)]);
});

test('a packet without its id ends that connection and no other', async () => {
  const { link, intake, topic } = await start();
  const { socket, send, replies } = raw(link.url);
  send(HELLO);
  await expect.poll(() => replies.length).toBe(1);
  socket.write(Buffer.from([0x50, 0]));
  await once(socket, 'close');
  await (await connect(link.url, V5)).publishAsync(topic, reading(1), { qos: 1 });
  expect(intake.values).toEqual([1]);
});

const SESSION: Packet[] = [
  { ...HELLO, will: { topic: 'w', payload: Buffer.from('gone'), properties: { willDelayInterval: 1 } } },
  subscription('a', { subscriptionIdentifier: 5 }),
  { ...MESSAGE, qos: 1, messageId: 2, properties: { contentType: 'text' } },
  { ...MESSAGE, qos: 2, messageId: 3, retain: true },
  { cmd: 'pubrel', messageId: 3, reasonCode: 0 },
  { cmd: 'unsubscribe', messageId: 4, unsubscriptions: ['b'] },
  { cmd: 'pingreq' },
];

test('a session that comes a byte at a time is answered in full', async () => {
  const { link } = await start();
  const { socket, replies } = raw(link.url);
  socket.setNoDelay();
  for (const byte of Buffer.concat(SESSION.map((packet) => generate(packet, V5)))) {
    socket.write(Buffer.from([byte]));
    await delay(1);
  }
  await expect
    .poll(() => replies.map(({ cmd }) => cmd).sort())
    .toEqual('connack pingresp puback pubcomp publish publish pubrec suback unsuback'.split(' '));
});

test('a wrong byte anywhere in a session harms no other client', async () => {
  const { link, intake, topic } = await start();
  const session = Buffer.concat(SESSION.map((packet) => generate(packet, V5)));
  for (const at of session.keys())
    await Promise.all(
      [0, 0xff].map((byte) => {
        const socket = createConnection(Number(new URL(link.url).port), '127.0.0.1').on('error', () => {});
        socket.end(Buffer.from(session).fill(byte, at, at + 1)).resume();
        return new Promise((resolve) => socket.on('close', resolve));
      }),
    );
  await (await connect(link.url, V5)).publishAsync(topic, reading(1), { qos: 1 });
  expect(intake.values).toEqual([1]);
});

test('a huge message is still a dead letter, and acknowledged', async () => {
  const { link, intake, topic } = await start();
  const client = await connect(link.url, V5);
  await client.publishAsync(topic, Buffer.alloc(4 * MAX_MESSAGE_BYTES), { qos: 1, properties: PROPERTIES });
  expect(intake.letters.map(({ refusal }) => refusal.code)).toEqual(['too_large']);
});

test.each([
  ['a/#', 'a', true],
  ['a/+', 'a/', true],
  ['a/+', 'a', false],
  ['a/+', 'a/b/c', false],
  ['a/+/#', 'a', false],
  ['#', '$SYS/a', false],
  ['$SYS/#', '$SYS/a', true],
])('the filter %s against %s is %s', (filter, topic, expected) => {
  const subscriptions = new Subscriptions();
  subscriptions.add({ topic: filter, qos: 0 }, 1);
  expect(subscriptions.matching(topic).length === 1).toBe(expected);
});

test('a subscription can ask for retained messages only while it is new', () => {
  const subscriptions = new Subscriptions();
  const replays = range(0, 2).map(() => {
    subscriptions.add({ topic: 'a', qos: 0, rh: 1 }, undefined);
    return subscriptions.matching('a')[0]?.replays;
  });
  expect(replays).toEqual([true, false]);
});
