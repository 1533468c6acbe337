import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PGlite } from '@electric-sql/pglite';
import pg from 'pg';
import { spawnVoltrail, type VoltrailProcess } from '../../support/process.js';
import { startRole } from './child.js';

export interface Arena {
  base: string;
  mosquittoUrl: string;
  /** An empty database. */
  databaseUrl: string;
}

export interface Contender {
  mqttUrl: string;
  /** Called once the publisher has its acknowledgements. Resolves when so many messages are dealt with. */
  reach(count: number): Promise<unknown>;
  /** Returns the number of rows in the table, or null when it stores nothing. */
  stop(): Promise<number | null>;
}

const COUNT = 'select count(*)::int as count from signals';
const POLL_MS = 40;
const STALL_MS = 60_000;

export async function query(url: string, statement: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}

const countRows = async (url: string): Promise<number> => (await query(url, COUNT))[0].count;

/** Watches the counter that moves after each commit. Polling the table would slow what is measured. */
async function committed(server: VoltrailProcess, count: number) {
  let last = { seen: 0, at: performance.now() };
  for (;;) {
    const metrics = await (await fetch(`${server.url}/metrics`)).text();
    const seen = Number(
      /^service_mqtt_telemetry_event_time_total\{outcome="source"\} (\S+)/m.exec(metrics)?.[1],
    );
    if (seen >= count) return;
    if (seen > last.seen) last = { seen, at: performance.now() };
    if (performance.now() - last.at > STALL_MS) throw new Error(`Stalled at ${seen}:\n${server.output()}`);
    await sleep(POLL_MS);
  }
}

async function voltrail(env: Record<string, string>, count: (folder: string) => Promise<number>) {
  const DATA_DIR = await mkdtemp(join(tmpdir(), 'voltrail-bench-'));
  const server = await spawnVoltrail({ DATA_DIR, PORT: '0', MQTT_PORT: '0', ...env });
  return {
    url: server.url,
    mqttUrl: server.mqttUrl,
    reach: (goal: number) => committed(server, goal),
    async stop() {
      await server.stop();
      return count(DATA_DIR).finally(() => rm(DATA_DIR, { recursive: true, force: true }));
    },
  };
}

export async function doNothing({ mosquittoUrl, base }: Arena): Promise<Contender> {
  const child = await startRole('idler', mosquittoUrl, base);
  return {
    mqttUrl: mosquittoUrl,
    reach: (count) => child.call('reach', count),
    stop: () => child.stop().then(() => null),
  };
}

export async function insertEach({ mosquittoUrl, base, databaseUrl }: Arena): Promise<Contender> {
  const child = await startRole('inserter', mosquittoUrl, base, databaseUrl);
  return {
    mqttUrl: mosquittoUrl,
    reach: (count) => child.call('reach', count),
    stop: () => child.stop().then(() => countRows(databaseUrl)),
  };
}

export function voltrailOnServers({ mosquittoUrl, base, databaseUrl }: Arena) {
  const env = { MQTT_URL: mosquittoUrl, DATABASE_URL: databaseUrl, FLEET_TELEMETRY_TOPIC_BASE: base };
  return voltrail(env, () => countRows(databaseUrl));
}

export async function bareAedes(): Promise<Contender> {
  const child = await startRole('aedes');
  return {
    mqttUrl: await child.call('url'),
    reach: async () => {},
    stop: () => child.stop().then(() => null),
  };
}

export function voltrailEmbedded({ base }: Arena): Promise<Contender> {
  return voltrail({ FLEET_TELEMETRY_TOPIC_BASE: base }, async (folder) => {
    const db = await PGlite.create(join(folder, 'db'));
    const { rows } = await db.query<{ count: number }>(COUNT).finally(() => db.close());
    return rows[0]?.count ?? 0;
  });
}
