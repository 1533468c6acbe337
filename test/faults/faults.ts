import { expect } from 'vitest';
import { get } from '../e2e/support/api.js';
import { eventually, expectDown } from './checks.js';
import type { Cluster, Part, Replica } from './cluster.js';
import type { Traffic } from './traffic.js';
import { BULK } from './workload.js';

export interface Scene {
  cluster: Cluster;
  traffic: Traffic;
  /** The replica that the seed picked, for a fault that strikes only one. */
  victim: Replica;
  /** Checks that must come true by the end of the run. */
  atTheEnd: (() => Promise<void>)[];
}

/** Strikes, checks what `/readyz` says of it, and removes the cause. */
export type Fault = (scene: Scene) => Promise<void>;

/** The schema cannot be read without the database. */
const downWithout = (part: Part) => (part === 'database' ? [part, 'schema'] : [part]);

const restart =
  (part: Part, signal: NodeJS.Signals = 'SIGINT'): Fault =>
  async ({ cluster }) => {
    await cluster.servers[part].stopBy(signal);
    await expectDown(cluster.replicas, downWithout(part));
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
  'stalled database': stall('database'),
  'stalled Redis and broker': stall('cache', 'mqtt'),
  'read-only database': readOnly,
  'full disk': fullDisk,
  'failed migration': failedMigration,
};

export const killForGood: Fault = async ({ cluster, victim, atTheEnd }) => {
  await cluster.kill(victim);
  const [survivor] = cluster.replicas as [Replica];
  // With no account linked, this job calls nobody. It runs on one replica at a time.
  const runsOn = async ({ url }: Replica) =>
    (await get<{ name: string; runs: number }[]>(url, '/system/workers')).find(
      ({ name }) => name === 'polling',
    )?.runs ?? 0;
  const before = await runsOn(survivor);
  atTheEnd.push(async () => {
    // A later fault may have replaced the survivor too.
    const [last] = cluster.replicas as [Replica];
    expect(await runsOn(last), 'runs of an exclusive job').toBeGreaterThan(last === survivor ? before : 0);
  });
};
