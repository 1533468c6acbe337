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
  redisUrl: string;
  /** An empty database. */
  databaseUrl: string;
}

export interface Contender {
  /** Only Voltrail has these. */
  server?: {
    url: string;
    /** Resolves to the `performance.now()` at which history and rules had caught up with the log. */
    caughtUp(): Promise<number>;
  };
  mqttUrl: string;
  /** Called once the publisher has its acknowledgements. Resolves when so many messages are dealt with. */
  reach(count: number): Promise<unknown>;
  /** Returns the number of rows in the table, or null when it stores nothing. */
  stop(): Promise<number | null>;
}

const COUNT = 'select count(*)::int as count from signals';
const POLL_MS = 50;
/** Longer than the worker takes to notice new signals. */
const SETTLE_MS = 400;
const STALL_MS = 60_000;

export async function query(url: string, statement: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}

const countRows = async (url: string): Promise<number> => (await query(url, COUNT))[0].count;

async function metric(server: VoltrailProcess, name: string) {
  const lines = (await (await fetch(`${server.url}/metrics`)).text()).split('\n');
  const line = lines.find((text) => text.startsWith(`${name} `));
  if (!line) throw new Error(`/metrics has no ${name}.`);
  return Number(line.slice(name.length));
}

export async function caughtUp(server: VoltrailProcess) {
  let busyAt = performance.now();
  while (performance.now() - busyAt < SETTLE_MS) {
    if ((await metric(server, 'voltrail_vehicles_waiting')) > 0) busyAt = performance.now();
    await sleep(POLL_MS);
  }
  return busyAt;
}

/** Watches the counter that moves after each commit. Polling the table would slow what is measured. */
async function committed(server: VoltrailProcess, count: number) {
  let last = { seen: 0, at: performance.now() };
  for (;;) {
    const seen = await metric(server, 'service_mqtt_telemetry_event_time_total{outcome="source"}');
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
    server: { url: server.url, caughtUp: () => caughtUp(server) },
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

export function voltrailOnServers({ mosquittoUrl, base, databaseUrl, redisUrl }: Arena) {
  const env = {
    MQTT_URL: mosquittoUrl,
    REDIS_URL: redisUrl,
    DATABASE_URL: databaseUrl,
    FLEET_TELEMETRY_TOPIC_BASE: base,
  };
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
