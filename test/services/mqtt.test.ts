import { createConnection, type Socket } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parseConfig } from '../../src/platform/config/index.js';
import { migrate, openDatabase } from '../../src/platform/database/index.js';
import { Leases } from '../../src/platform/leases.sql.js';
import { MAX_HELD_MESSAGES } from '../../src/signals/mqtt/batcher.js';
import { Mqtt } from '../../src/signals/mqtt/index.js';
import { startProxy } from '../faults/proxy.js';
import {
  collect,
  connect,
  databaseAway,
  FakeIntake,
  fakePlatform,
  range,
  reading,
  serve,
  VIN,
} from '../signals/mqtt/support.js';
import { createEnvironment } from '../support/environment.js';
import { runVoltrail, spawnVoltrail } from '../support/process.js';
import { startMosquitto } from '../support/servers.js';

const distinct = (...intakes: FakeIntake[]) =>
  [...new Set(intakes.flatMap((intake) => intake.values))].sort((a, b) => a - b);

/** One install on real PostgreSQL and Mosquitto, whose replicas each get a fake log. */
async function install(brokerUrl?: string) {
  const { env, dispose } = await createEnvironment();
  const broker = brokerUrl ?? (env.MQTT_URL as string);
  const { platform, topic, base } = fakePlatform(env);
  const db = await openDatabase(env.DATABASE_URL as string, {
    config: parseConfig(env),
    log: platform.log,
    entities: [],
  });
  onTestFinished(() => db.close().then(dispose));
  await migrate(db);
  const installId = async () => ((await db.query('select id from install')) as [{ id: string }])[0].id;

  async function replica(settings: Record<string, string> = {}) {
    const outage = { on: false };
    const query: typeof db.query = (...args) =>
      outage.on ? Promise.reject(databaseAway()) : db.query(...args);
    const reachable = { query } as typeof db;
    const parts = { db: reachable, leases: new Leases(reachable), installId: await installId() };
    const fake = fakePlatform({ ...env, MQTT_URL: broker, ...settings }, parts);
    const intake = new FakeIntake();
    const link = await new Mqtt(fake.platform, intake).start();
    onTestFinished(() => link.stop());
    const loseDatabase = () => {
      outage.on = true;
      intake.failWith(databaseAway());
    };
    return { link, intake, warnings: fake.warnings, loseDatabase };
  }
  async function publish(numbers: number[], qos: 0 | 1 = 1) {
    const client = await connect(broker);
    for (const n of numbers) client.publish(topic, reading(n), { qos });
    // Waits for every PUBACK.
    await client.endAsync();
  }
  const slots = async () =>
    (
      await db.query<{ name: string }>(
        "select name from leases where name like 'voltrail-%' and holder <> 'drained' order by name",
      )
    ).map(({ name }) => name.at(-1));
  return { env, broker, db, base, topic, installId, replica, publish, slots };
}

/** A way to the broker whose connections can be cut. */
async function relay(broker: string) {
  const { port, hostname } = new URL(broker);
  const sockets: Socket[] = [];
  const own = await serve((near) => {
    const far = createConnection(Number(port), hostname);
    sockets.push(near, far);
    near.on('error', () => {}).pipe(far);
    far.on('error', () => {}).pipe(near);
  });
  const cut = () => {
    for (const socket of sockets.splice(0)) socket.destroy();
  };
  return { url: `mqtt://127.0.0.1:${own}`, cut };
}

test('a restart gets exactly what was not committed, and what came meanwhile', async () => {
  const { replica, publish } = await install();
  const first = await replica();
  await publish(range(0, 300));
  await expect.poll(() => first.intake.values.length).toBe(300);
  first.intake.failWith(databaseAway());
  const { attempts } = first.intake;
  await publish(range(300, 800));
  await expect.poll(() => first.intake.attempts).toBeGreaterThan(attempts + 1);
  await first.link.stop();
  await publish(range(800, 900));

  const second = await replica();
  await expect.poll(() => second.intake.values).toEqual(range(300, 900));
});

test('messages keep arriving during a commit, far beyond the default window of 20', async () => {
  const { replica, publish, base } = await install();
  const { link, intake } = await replica();
  const release = intake.hold();
  await publish(range(0, 800));
  // The broker answers this behind what it has already sent.
  await link.publish(`${base}/barrier`, '');
  release();
  await expect.poll(() => intake.values).toEqual(range(0, 800));
  expect(Math.max(...intake.batches.map((batch) => batch.length))).toBeGreaterThan(200);
});

test('a connection cut during a commit loses nothing', async () => {
  const { broker, replica, publish } = await install();
  const { url, cut } = await relay(broker);
  const { link, intake, warnings } = await replica({ MQTT_URL: url });
  const release = intake.hold();
  await publish(range(0, 200));
  await link.publish('barrier', '');
  cut();
  await expect.poll(() => warnings).toEqual([expect.stringContaining('broker lost')]);
  await publish(range(200, 400));
  await expect.poll(() => link.check().then(() => 'back')).toBe('back');

  // The old connection's batches commit, and the redelivered copies do not.
  intake.beforeAppend = () => intake.batches.length > 0 && Promise.reject(databaseAway());
  release();
  await link.stop();
  const next = await replica();
  await expect.poll(() => next.intake.values).toEqual(range(0, 400));
});

test('reading resumes after a flood at QoS 0 has filled the batcher', async () => {
  const { replica, publish } = await install();
  const { link, intake } = await replica();
  const release = intake.hold();
  const count = MAX_HELD_MESSAGES + 5000;
  await publish(range(0, count), 0);
  release();
  await expect.poll(() => intake.values.length).toBe(count);
  await link.check();
});

test('bad messages become dead letters and are announced, and the stream goes on', async () => {
  const { broker, base, topic, replica } = await install();
  const announced = await collect(broker, `${base}/dlq/#`);
  const { link, intake } = await replica();
  await link.publish(topic, '{"value":1}');
  await link.publish(topic, Buffer.alloc(1024 * 1024));
  await link.publish(
    `${base}/${VIN}/connectivity`,
    '{"Status":"CONNECTED","CreatedAt":"2024-01-01T00:00:00Z"}',
  );
  await expect.poll(() => intake.values).toEqual(['online']);
  await expect
    .poll(() => announced.map(({ body }) => JSON.parse(body)))
    .toMatchObject([
      { code: 'missing_ts', vin: VIN, truncated: false },
      { code: 'too_large', vin: VIN, truncated: true },
    ]);
});

test('replicas split the stream, and a survivor drains and removes the session of one that left', async () => {
  const { replica, publish, slots } = await install();
  const [survivor, leaver] = [await replica(), await replica()];
  expect(await slots()).toEqual(['0', '1']);
  await publish(range(0, 100));
  await expect.poll(() => distinct(survivor.intake, leaver.intake)).toEqual(range(0, 100));
  expect([survivor.intake.values.length, leaver.intake.values.length]).toEqual([50, 50]);

  leaver.intake.failWith(databaseAway());
  await publish(range(100, 4000));
  await leaver.link.stop();
  await expect.poll(slots).toEqual(['0']);
  await publish(range(4000, 4100));
  await expect.poll(() => distinct(survivor.intake, leaver.intake).length).toBe(4100);
});

test('a lone process that was killed drains its old session after the restart', async () => {
  const { env, db, publish, slots } = await install();
  const stored = async () => (await db.query('select from reporting.signals')).length;
  const killed = await spawnVoltrail(env);
  await publish(range(0, 5000));
  await killed.kill();
  await publish(range(5000, 6000));
  // However slow the restart, it finds the slot still taken.
  await db.query("update leases set expires_at = now() + interval '1 hour' where name like 'voltrail-%'");
  const restarted = await spawnVoltrail(env);
  onTestFinished(async () => void (await restarted.stop()));
  await publish(range(6000, 7000));
  await db.query("update leases set expires_at = now() where name like 'voltrail-%-0'");
  await expect.poll(slots).toEqual(['1']);
  await expect.poll(stored).toBe(7000);
});

test('a replica whose lease was taken moves to another slot, and nothing is lost', async () => {
  const { db, replica, publish, slots } = await install();
  const { intake } = await replica();
  await db.query("update leases set holder = 'another', expires_at = now() + interval '1 hour'");
  await expect.poll(slots).toEqual(['0', '1']);
  await publish(range(0, 100));
  await db.query("update leases set expires_at = now() where holder = 'another'");
  await expect.poll(slots).toEqual(['1']);
  await expect.poll(() => distinct(intake)).toEqual(range(0, 100));
});

const stateOf = (link: { check(): Promise<void> }) => () =>
  link.check().then(
    () => 'up',
    () => 'down',
  );

test('a session that a cut-off replica made anew after it was drained is drained again', async () => {
  const { broker, replica, publish, slots } = await install();
  const path = await startProxy(broker);
  onTestFinished(path.close);
  const survivor = await replica();
  const cutOff = await replica({ MQTT_URL: path.url });
  cutOff.loseDatabase();
  path.stall();
  await expect.poll(slots).toEqual(['0']);
  await expect.poll(stateOf(cutOff.link)).toBe('down');
  path.heal();
  await expect.poll(stateOf(cutOff.link)).toBe('up');
  // Without the database, it leaves no word.
  await cutOff.link.stop();

  await publish(range(0, 100));
  await expect.poll(() => distinct(survivor.intake)).toEqual(range(0, 100));
});

test('a broker that restarts while the database is away keeps what comes next', async () => {
  const mosquitto = await startMosquitto();
  onTestFinished(() => mosquitto.stop());
  const { db, replica, publish } = await install(mosquitto.url);
  const { link, loseDatabase } = await replica();
  loseDatabase();
  await mosquitto.stop();
  await expect.poll(stateOf(link)).toBe('down');
  await expect.poll(() => db.query('select from leases where expires_at > now()')).toEqual([]);
  await mosquitto.start();
  await expect.poll(stateOf(link)).toBe('up');
  await publish(range(0, 100));
  await link.stop();
  const { intake } = await replica();
  await expect.poll(() => distinct(intake)).toEqual(range(0, 100));
});

test("a restore drains the backup's sessions with --take-over, and otherwise leaves them and says so", async () => {
  const lost = await install();
  const file = join(String(lost.env.DATA_DIR), 'backup');
  expect(await runVoltrail(lost.env, ['backup', file])).toMatchObject({ code: 0 });
  const replicas = [await lost.replica(), await lost.replica(), await lost.replica()];
  for (const { loseDatabase } of replicas) loseDatabase();
  await Promise.all(replicas.map(({ link }) => link.stop()));
  await lost.publish(range(0, 60));

  const target = await install();
  const sameTopics = { FLEET_TELEMETRY_TOPIC_BASE: lost.base };
  const plain = await runVoltrail(target.env, ['restore', file]);
  expect(plain).toMatchObject({ code: 0, stderr: expect.stringContaining('--take-over') });
  const copy = await target.replica(sameTopics);
  await lost.publish([60]);
  await expect.poll(() => copy.intake.values).toEqual([60]);
  await copy.link.stop();

  const takeOver = await runVoltrail(target.env, ['restore', file, '--take-over', '--force']);
  expect(takeOver).toMatchObject({ code: 0, stderr: expect.stringContaining('Restart every server') });
  expect(await target.installId()).toBe(await lost.installId());
  const heir = await target.replica(sameTopics);
  await expect.poll(() => distinct(heir.intake)).toEqual(range(0, 61));
  // The two other old sessions and the copy's own are drained, and the wrong guesses are forgotten.
  await expect.poll(target.slots).toEqual(['0']);
  expect(await target.db.query('select from leases')).toHaveLength(4);
});

test("Mosquitto's max_inflight_messages does not bound what Voltrail is sent", async () => {
  const mosquitto = await startMosquitto('max_inflight_messages 5\n');
  onTestFinished(() => mosquitto.stop());
  const { replica, publish, base } = await install(mosquitto.url);
  const { link, intake } = await replica();
  const release = intake.hold();
  await publish(range(0, 800));
  await link.publish(`${base}/barrier`, '');
  release();
  await expect.poll(() => intake.values).toEqual(range(0, 800));
  expect(Math.max(...intake.batches.map((batch) => batch.length))).toBeGreaterThan(200);
});

test('an outage of the broker shows in check, and the stream resumes after it', async () => {
  const mosquitto = await startMosquitto();
  onTestFinished(() => mosquitto.stop());
  const { replica, publish } = await install(mosquitto.url);
  const { link, intake } = await replica();
  const health = () => link.check().then(() => 'up', String);
  await mosquitto.stop();
  await expect.poll(health).toContain(`${mosquitto.url} is away`);
  await mosquitto.start();
  await expect.poll(health).toBe('up');
  await publish([1]);
  await expect.poll(() => intake.values).toEqual([1]);
});

const NOT_AUTHORIZED = Buffer.from([0x20, 3, 0, 0x87, 0]);

test.each([
  ['refuses the login', (socket: Socket) => socket.end(NOT_AUTHORIZED), 'Not authorized'],
  ['hangs up', (socket: Socket) => socket.end(), 'MQTT 5'],
])('a broker that %s stops the start with one line and no password', async (_name, answer, cause) => {
  const port = await serve((socket) => socket.on('error', () => {}).once('data', () => answer(socket)));
  const { replica } = await install(`mqtt://car:hunter2@127.0.0.1:${port}`);
  const error = await replica().catch((failure) => failure);
  expect(error).toMatchObject({ name: 'OperatorError', message: expect.stringContaining(cause) });
  expect(error.message).not.toMatch(/hunter2|\n/);
});

test('a live topic reaches one replica, and nothing old or retained reaches any', async () => {
  const { broker, base, replica, publish } = await install();
  const meter = await connect(broker);
  const send = (watts: number, retain = false) =>
    meter.publishAsync(`${base}/places/7/export_power`, String(watts), { qos: 1, retain });
  const heard: string[] = [];
  async function listening() {
    const started = await replica();
    await started.link.listen('places/+/export_power', (place, payload) =>
      heard.push(`${place}: ${payload}`),
    );
    return started;
  }

  await (await listening()).link.stop();
  await send(-1);
  await send(-2, true);
  const [first, second] = [await listening(), await listening()];
  for (const watts of range(0, 9)) await send(watts);
  await send(9, true);
  await publish(range(0, 10));

  await expect.poll(() => distinct(first.intake, second.intake)).toEqual(range(0, 10));
  await expect.poll(() => heard.toSorted()).toEqual(range(0, 10).map((watts) => `7: ${watts}`));
  expect([...first.intake.letters, ...second.intake.letters]).toEqual([]);
});
