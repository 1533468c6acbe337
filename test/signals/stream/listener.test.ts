import { randomUUID } from 'node:crypto';
import { Registry } from 'prom-client';
import { afterAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { MINUTE, SECOND } from '../../../src/domain/time.js';
import { resync } from '../../../src/platform/bus/index.js';
import { parseConfig } from '../../../src/platform/config/index.js';
import { Leases } from '../../../src/platform/leases.sql.js';
import { CarSocketEntity, VehicleEntity } from '../../../src/signals/index.js';
import { MOST_UNANSWERED } from '../../../src/signals/stream/car-connection.js';
import { CarStream } from '../../../src/signals/stream/index.js';
import { BATCH_LIMITS, MOST_SOCKETS } from '../../../src/signals/stream/listener.js';
import { LAPSE, RENEWAL } from '../../../src/signals/stream/presence.js';
import { handshakeRefusal } from '../../../src/signals/stream/trust.js';
import { encodeFrame } from '../../../src/simulator/tesla/frames.js';
import { startApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { databaseAway, FakeIntake, range, serve, VIN } from '../mqtt/support.js';
import {
  carCertificate,
  dial,
  fileWith,
  frame,
  metric,
  START,
  serverCertificate,
  streamEnv,
} from './support.js';

const app = await startApp({ clock: new ManualClock(START) });
afterAll(() => app.stop());
const { db, registry, bus } = app.services;
await registry.resolve([VIN]);
const [certificate, identity] = [await serverCertificate(), await carCertificate(VIN)];
const clock = new ManualClock('2025-06-01T00:00:00Z');
beforeEach(() => db.em().nativeDelete(CarSocketEntity, {}));

/** A listener of its own on the app's database, with an intake that the test controls. */
async function replica(env: Record<string, string> = {}) {
  const intake = new FakeIntake();
  const config = parseConfig({ ...streamEnv, ...env });
  const platform = { ...app.services, config, clock, metrics: new Registry(), leases: new Leases(db) };
  const stream = new CarStream(platform, intake, registry);
  onTestFinished(() => stream.stop());
  await stream.listen(certificate);
  const valuesOf = (name: string) =>
    intake.batches.flat().flatMap(({ field, value }) => (field === name ? [value] : []));
  return {
    stream,
    intake,
    valuesOf,
    events: () => valuesOf('Connectivity'),
    metric: (name: string) => metric(platform, name),
    review: () => stream.jobs[0]?.run(new AbortController().signal),
    async connect(as = identity) {
      const before = valuesOf('Connectivity').length;
      const car = await dial(stream.port, as);
      await expect.poll(() => valuesOf('Connectivity').length).toBeGreaterThan(before);
      return car;
    },
    /** Resolves once the close has had its effect, if any. */
    async hangUp(car: Awaited<ReturnType<typeof dial>>) {
      car.socket.close();
      await expect.poll(() => db.em().count(CarSocketEntity, { holder: platform.leases.holder })).toBe(0);
    },
  };
}

const pass = async (span: number, ...replicas: { review(): unknown }[]) => {
  for (let passed = 0; passed < span; passed += RENEWAL) {
    clock.advance(RENEWAL);
    for (const one of replicas) await one.review();
  }
};

test('a burst waits unread and unacknowledged for a slow commit, and loses nothing', async () => {
  const one = await replica();
  const car = await one.connect();
  const release = one.intake.hold();
  for (const n of range(0, 5_000)) car.socket.send(frame(VIN, n));
  await expect.poll(() => one.metric('pauses_total')).toBe(1);
  expect(car.replies).toEqual([]);
  release();
  await expect.poll(() => car.replies.length, { timeout: 30_000 }).toBe(5_000);
  expect(car.acknowledged()).toEqual(range(0, 5_000));
  expect(one.valuesOf('Soc')).toEqual(range(0, 5_000).map((n) => n % 100));
  expect(Math.max(...one.intake.batches.map(({ length }) => length))).toBeLessThanOrEqual(
    2 * MOST_UNANSWERED,
  );
  expect(await one.metric('frames_total')).toBe(5_000);
});

test('while the batcher is full no car is read, and each goes on when there is room', async () => {
  const one = await replica();
  const [heavy, light] = [await one.connect(), await dial(one.stream.port, identity)];
  const release = one.intake.hold();
  const signals = range(0, BATCH_LIMITS.held / 4).map((value) => ({ field: 'PackCurrent', value }));
  for (const n of range(0, 6)) heavy.socket.send(encodeFrame(VIN, String(n), START + n, signals));
  await expect.poll(() => one.metric('pauses_total')).toBe(1);
  light.socket.send(frame(VIN, 9));
  await expect.poll(() => one.metric('pauses_total')).toBe(2);
  release();
  await expect.poll(() => [heavy.acknowledged(), light.acknowledged()]).toEqual([range(0, 6), [9]]);
  expect(one.valuesOf('PackCurrent')).toHaveLength(6 * signals.length);
});

test('stopping acknowledges what it commits, and nothing while the database is away', async () => {
  for (const away of [false, true]) {
    const one = await replica();
    const car = await one.connect();
    const release = one.intake.hold();
    if (away) one.intake.failWith(databaseAway());
    car.socket.send(frame(VIN, 1));
    await expect.poll(() => one.intake.attempts).toBe(2);
    const stopped = one.stream.stop();
    release();
    await stopped;
    expect([await car.closed, car.acknowledged(), one.events()]).toEqual([1001, away ? [] : [1], ['online']]);
  }
});

test('the health check fails while frames cannot be stored', async () => {
  const one = await replica();
  const car = await one.connect();
  one.intake.failWith(new Error('odd'));
  car.socket.send(frame(VIN, 1));
  const check = () => {
    clock.advance(5 * SECOND);
    return one.stream.healthChecks[0]?.check().catch(String);
  };
  await expect.poll(check).toMatch(/cannot be stored.*odd/);
  one.intake.failWith(null);
  await expect.poll(check).toBeUndefined();
  await expect.poll(car.acknowledged).toEqual([1]);
});

test("a car's oldest socket is cut when it has too many, and the car stays online", async () => {
  const one = await replica();
  const oldest = await one.connect();
  for (const _ of range(0, MOST_SOCKETS)) await dial(one.stream.port, identity);
  await oldest.closed;
  await expect.poll(() => one.metric('connections')).toBe(MOST_SOCKETS);
  expect(one.events()).toEqual(['online']);
});

test.each(['older', 'newer'])(
  'a car with sockets to two replicas stays online when the %s closes',
  async (which) => {
    const [a, b] = [await replica(), await replica()];
    const sides = [
      { ...a, car: await a.connect() },
      { ...b, car: await b.connect() },
    ] as const;
    const [first, last] = which === 'older' ? sides : [sides[1], sides[0]];
    await pass(5 * MINUTE, a, b);
    await first.hangUp(first.car);
    await pass(5 * MINUTE, a, b);
    await last.hangUp(last.car);
    await expect.poll(last.events).toEqual(['online', 'offline']);
    await first.stream.stop();
    expect(first.events()).toEqual(['online']);
  },
);

test('a dead replica only delays the news that a car has gone, which keeps its time', async () => {
  await db.insert(CarSocketEntity, { vin: VIN, holder: randomUUID(), seen_at: clock.now() });
  const one = await replica();
  const car = await one.connect();
  clock.advance(SECOND);
  const closedAt = clock.now();
  await one.hangUp(car);
  await pass(LAPSE + RENEWAL, one);
  await expect.poll(() => one.intake.batches.flat().at(-1)).toMatchObject({ value: 'offline', ts: closedAt });
});

test('a socket ends when its car is found gone without word of a deletion', async () => {
  const vin = '5YJ3E1EA7KF000009';
  await registry.resolve([vin]);
  const car = await (await replica()).connect(await carCertificate(vin));
  await db.em().nativeDelete(VehicleEntity, { vin });
  bus.publish(resync);
  expect(await car.closed).toBe(1008);
});

test('a start that cannot work names the setting and the cause', async () => {
  const port = await serve();
  await expect(replica({ FLEET_TELEMETRY_LISTEN: `127.0.0.1:${port}` })).rejects.toThrow(
    `port ${port} is taken. Check FLEET_TELEMETRY_LISTEN.`,
  );
  const broken = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n';
  for (const [file, cause] of [
    [`${fileWith('x', '')}.absent`, 'ENOENT'],
    [fileWith('key.pem', certificate.key), 'it holds no certificate'],
    [fileWith('broken.pem', identity.cert + broken), ''],
  ] as const) {
    await expect(replica({ FLEET_TELEMETRY_CLIENT_CA_FILE: file })).rejects.toThrow(
      `FLEET_TELEMETRY_CLIENT_CA_FILE, ${file}, cannot be used: ${cause}`,
    );
  }
});

test.each(['ERR_SSL_SSLV3_ALERT_BAD_CERTIFICATE', 'ERR_SSL_TLSV1_ALERT_UNKNOWN_CA'])(
  '%s means that the caller does not trust us',
  (code) => expect(handshakeRefusal(Object.assign(new Error(), { code }))?.reason).toBe('server_distrusted'),
);
