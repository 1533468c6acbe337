import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { systemClock } from '../../../src/platform/clock.js';
import { LONGEST_DOUBT } from '../../../src/signals/batching/batch-writer.js';
import { DamagedChunk } from '../../../src/signals/log/chunk/columns.js';
import { MAX_HELD_MESSAGES, MqttBatcher } from '../../../src/signals/mqtt/batcher.js';
import { databaseAway, FakeIntake, fakePlatform, range, reading, VIN } from './support.js';

function setUp() {
  const pauses: number[] = [];
  const sleep = async (span: number) => {
    pauses.push(span);
    await nextTurn();
  };
  let time = systemClock.now();
  const advance = (span: number) => {
    time += span;
  };
  const { platform, topic, base, warnings } = fakePlatform({}, { clock: { now: () => time, sleep } });
  const intake = new FakeIntake();
  const batcher = new MqttBatcher(platform, intake, () => {});
  onTestFinished(() => batcher.stop());
  const acknowledged: number[] = [];
  const returned: number[] = [];
  const send = (n: number, payload = reading(n), to = topic) =>
    batcher.take(to, Buffer.from(payload), (stored) => (stored ? acknowledged : returned).push(n));
  const outcomes = async () => {
    const metric = await platform.metrics.getSingleMetric('service_mqtt_telemetry_event_time_total')?.get();
    return Object.fromEntries(metric?.values.map(({ labels, value }) => [labels.outcome, value]) ?? []);
  };
  const retries = (count: number) => {
    const target = pauses.length + count;
    return expect.poll(() => pauses.length, { interval: 1 }).toBeGreaterThanOrEqual(target);
  };
  const failOn = (error: Error, isOdd: (value: number) => boolean) => {
    intake.beforeAppend = (signals) =>
      signals.some(({ value }) => isOdd(value as number)) && Promise.reject(error);
  };
  return {
    batcher,
    intake,
    send,
    acknowledged,
    returned,
    pauses,
    outcomes,
    base,
    warnings,
    advance,
    retries,
    failOn,
  };
}

const sqlError = (code: string) => Object.assign(new Error(`fault ${code}`), { code });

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
  const { batcher, intake, send, acknowledged, pauses, advance } = setUp();
  intake.failWith(databaseAway());
  for (const n of range(0, 3)) send(n);
  await expect.poll(() => pauses.length).toBeGreaterThan(8);
  expect(pauses.slice(0, 8).map((span) => span / 1000)).toEqual([100, 200, 400, 800, 1600, 3200, 5000, 5000]);
  expect(acknowledged).toEqual([]);
  advance(LONGEST_DOUBT);
  // The database's own check tells of this.
  batcher.check();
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

test.each([sqlError('54000'), new DamagedChunk('it is empty')])(
  'a lone signal becomes a dead letter at once for %s',
  async (error) => {
    const { intake, send, acknowledged, pauses } = setUp();
    intake.failWith(error);
    send(0);
    await expect.poll(() => acknowledged).toEqual([0]);
    expect([intake.letters.length, pauses]).toEqual([1, []]);
  },
);

test.each([...['42703', '42883', '23502', 'XX000', 'P0001'].map(sqlError), new TypeError('a slip')])(
  'a fault that affects every signal buries none, and is reported: %s',
  async (error) => {
    const { batcher, intake, send, acknowledged, pauses, warnings, advance, retries } = setUp();
    intake.failWith(error);
    for (const n of range(0, 300)) send(n);
    await retries(12);
    expect(intake.attempts / pauses.length).toBeLessThan(100);
    batcher.check();
    advance(5_000_000);
    expect(() => batcher.check()).toThrow(error.message);
    expect(warnings[0]).toContain(error.message);
    expect(acknowledged).toEqual([]);
    intake.failWith(null);
    await expect.poll(() => acknowledged).toEqual(range(0, 300));
    expect([intake.values.length, intake.letters]).toEqual([300, []]);
    batcher.check();
  },
);

test('a fault that begins in the middle of a batch buries none', async () => {
  const { intake, send, acknowledged, retries } = setUp();
  intake.beforeAppend = () => intake.attempts !== 2 && Promise.reject(sqlError('XX000'));
  for (const n of range(0, 8)) send(n);
  await retries(3);
  expect([acknowledged, intake.letters]).toEqual([range(0, 4), []]);
});

test('signals with an unexplained fault become dead letters once others are stored, however many lead the batch', async () => {
  const { intake, send, acknowledged, retries, failOn } = setUp();
  failOn(new TypeError('a slip'), (value) => value < 100 || value === 110);
  for (const n of range(0, 111)) send(n);
  await expect.poll(() => acknowledged.length).toBeGreaterThan(0);
  await retries(3);
  send(111);
  await expect.poll(() => acknowledged).toEqual(range(0, 112));
  expect(intake.values).toEqual([...range(100, 110), 111]);
  expect(intake.letters).toHaveLength(101);
});

test.each([
  ['XX000', [0]],
  ['42703', []],
])('with nothing else to go by, a long wait under %s makes dead letters of %j', async (code, dead) => {
  const { intake, send, acknowledged, advance, retries } = setUp();
  intake.failWith(sqlError(code));
  for (const n of range(0, 3)) send(n);
  await retries(2);
  advance(LONGEST_DOUBT);
  await retries(3);
  expect([acknowledged, intake.letters.length]).toEqual([dead, dead.length]);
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
