import pg from 'pg';
import { expect } from 'vitest';
import { eventually } from './checks.js';
import type { Cluster, Replica } from './cluster.js';
import { PROBE_VIN } from './workload.js';

// Leases and claims last milliseconds, so a fault meets one only if the work is held up on a lock.

const PROBE_ID = `(select id from vehicles where vin = '${PROBE_VIN}')`;
export const HELD_JOB = 'polling';

/** Keeps the statement's locks until `release`. */
async function lock(cluster: Cluster, statement: string) {
  const client = new pg.Client(cluster.servers.database.url).on('error', () => {});
  await client.connect();
  const [{ pid }] = (await client.query('select pg_backend_pid() as pid')).rows;
  await client.query(`begin; ${statement}`);
  return { blocks: `${pid} = any(pg_blocking_pids(pid))`, release: () => client.end() };
}

function firstRow<Row>(cluster: Cluster, text: string): Promise<Row> {
  return eventually(async () => {
    const [row] = await cluster.sql<Row>(text);
    expect(row, text).toBeDefined();
    return row as Row;
  });
}

export async function jobHolder(cluster: Cluster): Promise<string | undefined> {
  return (
    await cluster.sql<{ holder: string }>(`select holder from leases where name = 'job:${HELD_JOB}'`)
  )[0]?.holder;
}

/** Holds up the next run of an exclusive job, on whichever replica begins it. */
export async function holdJob(cluster: Cluster) {
  // With no account linked, the job reads this table and calls nobody.
  const { blocks, release } = await lock(cluster, 'lock table synced_vehicles');
  const { holder } = await firstRow<{ holder: string }>(
    cluster,
    `select holder from leases, pg_stat_activity where name = 'job:${HELD_JOB}' and ${blocks}`,
  );
  return { holder, release };
}

export interface HeldClaim {
  holder: string;
  replica: Replica;
  /** Of the backend, which is inside the transaction that would store the pass. */
  pid: number;
  release(): Promise<void>;
}

/** Has the probe vehicle claimed, by this holder or by any, and holds up the commit of its pass. */
export async function holdClaim(cluster: Cluster, wanted?: string): Promise<HeldClaim> {
  for (;;) {
    const { blocks, release } = await lock(cluster, `select from vehicles where id = ${PROBE_ID} for update`);
    await cluster.sql(
      `update vehicle_work set dirty_from = 0, dirty_to = ${Number.MAX_SAFE_INTEGER} where vehicle_id = ${PROBE_ID}`,
    );
    const { holder, pid, port } = await firstRow<{ holder: string; pid: number; port: number }>(
      cluster,
      `select holder, pid, client_port as port from vehicle_work, pg_stat_activity
       where vehicle_id = ${PROBE_ID} and holder is not null and ${blocks} and query like '%set holder = null%'`,
    );
    const replica = cluster.replicas.find(({ links }) => links.database.connectsFrom(port));
    if (replica && holder === (wanted ?? holder)) return { holder, replica, pid, release };
    await release();
    await expectClaimFinished(cluster);
  }
}

export async function claimHolder(cluster: Cluster): Promise<string | null | undefined> {
  const text = `select holder from vehicle_work where vehicle_id = ${PROBE_ID}`;
  return (await cluster.sql<{ holder: string | null }>(text))[0]?.holder;
}

/** Only the transaction that stores a pass clears its claimed range. */
export async function expectClaimFinished(cluster: Cluster): Promise<void> {
  await firstRow(
    cluster,
    `select from vehicle_work
     where vehicle_id = ${PROBE_ID} and holder is null and claimed_from is null and dirty_from is null`,
  );
}
