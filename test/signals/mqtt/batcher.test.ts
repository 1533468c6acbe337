import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { systemClock } from '../../../src/platform/clock.js';
import { Batcher, MAX_HELD_MESSAGES } from '../../../src/signals/mqtt/batcher.js';
import { databaseAway, FakeIntake, fakePlatform, range, reading, VIN } from './support.js';

function setUp() {
  const pauses: number[] = [];
  const sleep = async (span: number) => {
    pauses.push(span);
    await nextTurn();
  };
  const { platform, topic, base } = fakePlatform({}, { clock: { now: systemClock.now, sleep } });
  const intake = new FakeIntake();
  const batcher = new Batcher(platform, intake, () => {});
  const acknowledged: number[] = [];
  const returned: number[] = [];
  const send = (n: number, payload = reading(n), to = topic) =>
    batcher.take(to, Buffer.from(payload), (stored) => (stored ? acknowledged : returned).push(n));
  const outcomes = async () => {
    const metric = await platform.metrics.getSingleMetric('service_mqtt_telemetry_event_time_total')?.get();
    return Object.fromEntries(metric?.values.map(({ labels, value }) => [labels.outcome, value]) ?? []);
  };
  return { batcher, intake, send, acknowledged, returned, pauses, outcomes, base };
}

test('what arrives during a commit forms the next batch, and is acknowledged after it, in order', async () => {
  const { intake, send, acknowledged } = setUp();
  const release = intake.hold();
  send(0);
  await expect.poll(() => intake.attempts).toBe(1);
  send(1);
  send(2, 'on', 'house/lamp');
  send(3);
  await nextTurn();
  expect(acknowledged).toEqual([]);
  release();
  await expect.poll(() => acknowledged).toEqual([0, 1, 2, 3]);
  expect(intake.batches.map((batch) => batch.map(({ value }) => value))).toEqual([[0], [1, 3]]);
  expect(intake.letters).toEqual([]);
});

test('while the database is away it backs off and acknowledges nothing', async () => {
  const { intake, send, acknowledged, pauses } = setUp();
  intake.failWith(databaseAway());
  for (const n of range(0, 3)) send(n);
  await expect.poll(() => pauses.length).toBeGreaterThan(8);
  expect(pauses.slice(0, 8).map((span) => span / 1000)).toEqual([100, 200, 400, 800, 1600, 3200, 5000, 5000]);
  expect(acknowledged).toEqual([]);
  intake.failWith(null);
  await expect.poll(() => acknowledged).toEqual([0, 1, 2]);
  expect(intake.values).toEqual([0, 1, 2]);
  expect(intake.letters).toEqual([]);
});

test('only the signals that the database refuses become dead letters', async () => {
  const { intake, send, acknowledged } = setUp();
  intake.beforeAppend = (signals) => {
    if (signals.some(({ value }) => value === 17 || value === 60)) {
      throw Object.assign(new Error('out of range'), { code: '22003' });
    }
  };
  for (const n of range(0, 100)) send(n);
  await expect.poll(() => acknowledged).toEqual(range(0, 100));
  expect(intake.values).toEqual(range(0, 100).filter((n) => n !== 17 && n !== 60));
  expect(intake.letters.map(({ payload }) => `${payload}`)).toEqual([reading(17), reading(60)]);
  expect(intake.letters[0]?.refusal).toMatchObject({ vin: VIN, reason: expect.stringContaining('22003') });
});

test('when dead letters fail too, the signals wait and are stored as signals later', async () => {
  const { intake, send, acknowledged, pauses } = setUp();
  const readOnly = Object.assign(new Error('read-only transaction'), { code: '25006' });
  intake.failWith(readOnly);
  intake.beforeBury = () => Promise.reject(readOnly);
  for (const n of range(0, 4)) send(n);
  await expect.poll(() => pauses.length).toBeGreaterThan(2);
  expect(acknowledged).toEqual([]);
  intake.failWith(null);
  await expect.poll(() => acknowledged).toEqual([0, 1, 2, 3]);
  expect(intake.values).toEqual([0, 1, 2, 3]);
});

test('a retry stores and counts nothing twice', async () => {
  const { intake, send, acknowledged, pauses, outcomes } = setUp();
  expect(await outcomes()).toEqual({ source: 0, rejected_missing: 0, rejected_invalid: 0 });
  intake.beforeBury = () => pauses.length < 2 && Promise.reject(databaseAway());
  send(0);
  send(1, '{"value":1}');
  send(2, '{"value":1,"ts":"2024-02-30T00:00:00Z"}');
  send(3, '\0 not JSON');
  send(4);
  await expect.poll(() => acknowledged).toEqual(range(0, 5));
  expect(intake.values).toEqual([0, 4]);
  expect(intake.letters.map(({ refusal }) => refusal.code)).toEqual([
    'missing_ts',
    'invalid_ts',
    'malformed',
  ]);
  expect(await outcomes()).toEqual({ source: 2, rejected_missing: 1, rejected_invalid: 1 });
});

test.each([
  ['many messages', MAX_HELD_MESSAGES, reading(0)],
  ['large messages', 128, ' '.repeat(256 * 1024)],
])('%s fill it, and a commit makes room', async (_name, count, payload) => {
  const { batcher, send } = setUp();
  for (const n of range(1, count)) send(n, payload);
  expect(batcher.full).toBe(false);
  send(0, payload);
  expect(batcher.full).toBe(true);
  await new Promise<void>((resolve) => batcher.onRoom(resolve));
  expect(batcher.full).toBe(false);
  await batcher.stop();
});

test('stopping commits what is held and takes nothing new', async () => {
  const { batcher, send, acknowledged, returned } = setUp();
  send(0);
  const stopped = batcher.stop();
  send(1);
  await stopped;
  expect({ acknowledged, returned }).toEqual({ acknowledged: [0], returned: [1] });
});

test('stopping while the database is away leaves the messages with their sender', async () => {
  const { batcher, intake, send, acknowledged, returned } = setUp();
  intake.failWith(databaseAway());
  send(0);
  await batcher.stop();
  expect({ acknowledged, returned }).toEqual({ acknowledged: [], returned: [0] });
});

test("the vendor's connection events are signals, but for the late close of a replaced connection", async () => {
  const { batcher, intake, send, base } = setUp();
  const events = ['a CONNECTED', 'b CONNECTED', 'a DISCONNECTED', 'b DISCONNECTED'];
  events.forEach((event, n) => {
    const [ConnectionId, Status] = event.split(' ');
    const payload = JSON.stringify({ ConnectionId, Status, CreatedAt: `2024-01-01T00:00:0${n}Z` });
    send(n, payload, `${base}/${VIN}/connectivity`);
  });
  send(4, 'not JSON', `${base}/${VIN}/connectivity`);
  await batcher.stop();
  expect(intake.values).toEqual(['online', 'online', 'offline']);
  expect(intake.batches.flat().at(-1)).toMatchObject({
    field: 'Connectivity',
    ts: Date.UTC(2024, 0, 1, 0, 0, 3) * 1000,
  });
  expect(intake.letters.map(({ refusal }) => refusal.code)).toEqual(['malformed']);
});
