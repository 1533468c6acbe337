import { createHash } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import pino from 'pino';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseConfig } from '../../src/platform/config/index.js';
import { openDatabase } from '../../src/platform/database/index.js';
import { spawnVoltrail } from '../support/process.js';
import { dataFolder, startPostgres } from '../support/servers.js';
import {
  eventually,
  expectDown,
  expectLiveAgreement,
  expectRelayed,
  expectStoredOnce,
  historyIn,
  liveStateOn,
} from './checks.js';
import { Cluster, type Replica } from './cluster.js';
import { FAULTS, killForGood } from './faults.js';
import { post, Traffic } from './traffic.js';
import { CARS, probe, STREAM } from './workload.js';

const FIRST_SEED = Number(process.env.FAULT_FIRST_SEED ?? 1);
const SEEDS = Array.from({ length: Number(process.env.FAULT_SEEDS ?? 20) }, (_, index) => FIRST_SEED + index);

function seeded(seed: number | string): () => number {
  let draws = 0;
  return () => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
}

function planOf(random: () => number) {
  const plan = Object.entries(FAULTS)
    .map((fault) => ({ fault, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ fault }) => fault);
  // In the second half, so that most faults meet two replicas.
  plan.splice(Math.ceil((plan.length * (1 + random())) / 2), 0, ['kill -9 for good', killForGood]);
  return plan;
}

/** One process takes the whole stream in order. It stays up, since history also follows the clock. */
async function runClean() {
  const postgres = await startPostgres();
  const env = { DATABASE_URL: postgres.url, DATA_DIR: dataFolder('clean'), PORT: '0', MQTT_PORT: '0' };
  const server = await spawnVoltrail({ ...env, RATE_LIMIT_PER_MIN: '0' });
  expect(await post(server.url, STREAM)).toBe(true);
  await eventually(async () => {
    const { drives, charges, gaps } = await historyIn(postgres.url);
    expect([drives?.length, charges?.length, gaps?.length]).toEqual(
      [2, 1, 1].map((each) => each * CARS.length),
    );
  });
  return { database: postgres.url, url: server.url, stop: () => server.kill().then(() => postgres.stop()) };
}

let cleanRun: ReturnType<typeof runClean>;
beforeAll(() => {
  cleanRun = runClean();
  // Each seed reports it.
  cleanRun.catch(() => {});
});
afterAll(async () => (await cleanRun).stop());

async function suffer(cluster: Cluster, traffic: Traffic, seed: number, note: (step: string) => void) {
  const random = seeded(seed);
  const plan = planOf(random);
  const share = (index: number) =>
    STREAM.slice(...[index, index + 1].map((at) => Math.round((STREAM.length * at) / (plan.length + 1))));

  await Promise.all([cluster.addReplica(), cluster.addReplica()]);
  // Some faults need the probe vehicle.
  traffic.overHttp([probe('Start', 0)]);
  await traffic.flow(share(0), seeded(`${seed} start`));
  await traffic.finish();
  for (const [index, [name, fault]] of plan.entries()) {
    note(name);
    const victim = cluster.replicas[Math.floor(random() * cluster.replicas.length)] as Replica;
    await Promise.all([
      traffic.flow(share(index + 1), seeded(`${seed} ${name}`)),
      delay(random() * 500).then(() => fault({ cluster, traffic, victim })),
    ]);
    await expectDown(cluster.replicas, []);

    const [from, to] = index % 2 ? cluster.replicas : cluster.replicas.toReversed();
    if (!from || !to) continue;
    const reading = probe('Relay', index);
    await expectRelayed(from, to, reading);
    traffic.acknowledged.push(reading);
    await expectLiveAgreement(cluster);
  }
  await traffic.finish();
}

async function expectNoHarm(cluster: Cluster, traffic: Traffic) {
  const clean = await cleanRun;
  const database = cluster.servers.database.url;
  const [{ url }] = cluster.replicas as [Replica];
  await eventually(() => expectStoredOnce(database, traffic.acknowledged));
  await eventually(async () => expect(await historyIn(database)).toEqual(await historyIn(clean.database)));
  await eventually(async () => expect(await liveStateOn(url)).toEqual(await liveStateOn(clean.url)));
}

/** The checks must notice a lost signal and a changed record. */
async function expectHarmNoticed(cluster: Cluster, traffic: Traffic) {
  const database = cluster.servers.database.url;
  await cluster.sql('delete from signals where ctid = (select ctid from signals limit 1)');
  await expect(expectStoredOnce(database, traffic.acknowledged)).rejects.toThrow('signals lost');
  await cluster.sql('update drives set distance_m = distance_m + 1');
  expect((await historyIn(database)).drives).not.toEqual((await historyIn((await cleanRun).database)).drives);
}

test.concurrent('a long statement, and one that waits for its lock, are not taken for stalled', async () => {
  const options = { config: parseConfig({}), log: pino({ level: 'silent' }), entities: [] };
  const db = await openDatabase((await cleanRun).database, options);
  const slow = () => db.query('select 1 as done from pg_advisory_xact_lock(1), pg_sleep(6)');
  expect(await Promise.all([slow(), slow()]).finally(() => db.close())).toEqual([
    [{ done: 1 }],
    [{ done: 1 }],
  ]);
});

test.concurrent.for(SEEDS)(
  'seed %i loses nothing',
  { timeout: 600_000 },
  async (seed, { onTestFinished }) => {
    const cluster = await Cluster.create();
    const traffic = new Traffic(cluster);
    onTestFinished(() => {
      traffic.stop();
      return cluster.stop();
    });
    const began = performance.now();
    const steps: string[] = [];
    const note = (step: string) =>
      void steps.push(`${Math.round((performance.now() - began) / 1000)} s ${step}`);
    try {
      await suffer(cluster, traffic, seed, note);
      note('final checks');
      await expectNoHarm(cluster, traffic);
      if (seed === FIRST_SEED) await expectHarmNoticed(cluster, traffic);
      note(`done with ${traffic.acknowledged.length} signals`);
    } catch (error) {
      console.error(`Seed ${seed} failed: ${error}\n${cluster.logs()}`);
      throw error;
    } finally {
      console.info(`Seed ${seed}: ${steps.join(', ')}`);
    }
  },
);
