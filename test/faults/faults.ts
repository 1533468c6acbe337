import { expect } from 'vitest';
import { get } from '../e2e/support/api.js';
import { eventually, expectDown, expectServing } from './checks.js';
import type { Cluster, Part, Replica } from './cluster.js';
import { claimHolder, expectClaimFinished, HELD_JOB, holdClaim, holdJob, jobHolder } from './held-work.js';
import type { Traffic } from './traffic.js';
import { BULK, probe } from './workload.js';

export interface Scene {
  cluster: Cluster;
  traffic: Traffic;
  /** The replica that the seed picked, for a fault that strikes only one. */
  victim: Replica;
}

interface JobStatus {
  name: string;
  runs: number;
  failures: number;
}

/** Strikes, checks what `/readyz` says of it, and removes the cause. */
export type Fault = (scene: Scene) => Promise<void>;

/** The schema cannot be read without the database. */
const downWithout = (part: Part) => (part === 'database' ? [part, 'schema'] : [part]);

const restart =
  (part: Part, signal: NodeJS.Signals = 'SIGINT'): Fault =>
  async ({ cluster, traffic, victim }) => {
    await cluster.servers[part].stopBy(signal);
    await expectDown(cluster.replicas, downWithout(part));
    if (part !== 'database') {
      const reading = probe(`Without${part}`, 0);
      await expectServing(victim, reading);
      traffic.acknowledged.push(reading);
    }
    await cluster.servers[part].start();
  };

const stall =
  (...parts: Part[]): Fault =>
  async ({ cluster, victim }) => {
    for (const part of parts) victim.links[part].stall();
    await expectDown([victim], parts.flatMap(downWithout));
    await expectDown(
      cluster.replicas.filter((replica) => replica !== victim),
      [],
    );
    for (const part of parts) victim.links[part].heal();
  };

/** Lasts until both ends have given the connection up, neither of them hearing from the other. */
const stallInTransaction: Fault = async ({ cluster }) => {
  const { replica: victim, pid, release } = await holdClaim(cluster);
  const others = cluster.replicas.filter((replica) => replica !== victim);
  const timesGivenUp = () => victim.program.output().split('stalled; connecting anew').length - 1;
  const backend = () => cluster.sql(`select state from pg_stat_activity where pid = ${pid}`);
  const before = timesGivenUp();

  victim.links.database.stall();
  await release();
  await eventually(async () => expect(await backend()).toEqual([{ state: 'idle in transaction' }]));
  await expectDown([victim], downWithout('database'));
  await expectDown(others, []);
  await eventually(async () => expect(timesGivenUp(), 'connections given up').toBeGreaterThan(before));
  await eventually(async () => expect(await backend(), 'the open transaction').toEqual([]));
  if (others.length > 0) await expectClaimFinished(cluster);
  victim.links.database.heal();
  await expectClaimFinished(cluster);
};

/** What hosted databases do when their disk is nearly full, and what a demoted primary does. */
const readOnly: Fault = async ({ cluster }) => {
  const set = async (value: string) => {
    await cluster.sql(`alter system set default_transaction_read_only = ${value}`);
    await cluster.sql('select pg_reload_conf()');
  };
  await set('on');
  await expectDown(cluster.replicas, ['database']);
  await set('off');
};

const fullDisk: Fault = async ({ cluster, traffic }) => {
  if (!cluster.disk) return console.warn('No full disk was tested: this system lets no user mount a tmpfs.');
  cluster.disk.fill();
  traffic.overMqtt(BULK);
  // A replica learns of it from its own writes, and the broker may give it none.
  for (const _ of cluster.replicas) traffic.overHttp(BULK);
  await expectDown(cluster.replicas, ['database']);
  cluster.disk.free();
};

const failedMigration: Fault = async ({ cluster }) => {
  const upgrade = cluster.upgradeWith('create table half_made (id integer); select 1 / 0;');
  expect((await upgrade.exited).code).toBe(1);
  expect(upgrade.output()).toMatch(/failed and was rolled back/);
  expect(upgrade.output()).not.toMatch(/is ready/);
  expect(await cluster.sql("select to_regclass('half_made') as name")).toEqual([{ name: null }]);
  await expectDown(cluster.replicas, ['schema']);
  const { code, stderr } = await cluster.command('migrate', '--reset-dirty');
  expect(code, stderr).toBe(0);
};

export const FAULTS: Record<string, Fault> = {
  'kill -9 and restart': async ({ cluster, victim }) => {
    await cluster.kill(victim);
    await cluster.addReplica();
    // A start runs the packing job, so later faults meet chunks as well as rows.
    await eventually(async () =>
      expect(await cluster.sql('select from signal_chunks limit 1')).toHaveLength(1),
    );
  },
  'PostgreSQL restart': restart('database'),
  'PostgreSQL immediate restart': restart('database', 'SIGQUIT'),
  'Redis crash': restart('cache', 'SIGKILL'),
  'Mosquitto restart': restart('mqtt'),
  'briefly stalled database': stall('database'),
  'database stalled in a transaction': stallInTransaction,
  'stalled Redis and broker': stall('cache', 'mqtt'),
  'read-only database': readOnly,
  'full disk': fullDisk,
  'failed migration': failedMigration,
};

/** Whichever replica holds the job dies, with a vehicle claimed as well. */
export const killForGood: Fault = async ({ cluster }) => {
  const job = await holdJob(cluster);
  const claim = await holdClaim(cluster, job.holder);
  const survivor = cluster.replicas.find((replica) => replica !== claim.replica) as Replica;
  const jobOnSurvivor = async () =>
    (await get<JobStatus[]>(survivor.url, '/system/workers')).find(
      ({ name }) => name === HELD_JOB,
    ) as JobStatus;
  const before = await jobOnSurvivor();

  await cluster.kill(claim.replica);
  expect([await jobHolder(cluster), await claimHolder(cluster)]).toEqual([job.holder, job.holder]);
  await Promise.all([job.release(), claim.release()]);

  await expectClaimFinished(cluster);
  await eventually(async () => {
    expect((await jobOnSurvivor()).runs, 'runs of the job').toBeGreaterThan(before.runs);
    expect(await jobHolder(cluster)).toBeUndefined();
  });
  expect((await jobOnSurvivor()).failures).toBe(before.failures);
};
