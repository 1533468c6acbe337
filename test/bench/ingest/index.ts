import { randomBytes } from 'node:crypto';
import { startMosquitto, startPostgres, startRedis } from '../../support/servers.js';
import { type Benchmark, median, printTable, whole } from '../report.js';
import { addRules, RULES, webhookDelays } from './alerts.js';
import { startRole } from './child.js';
import {
  type Arena,
  bareAedes,
  type Contender,
  doNothing,
  insertEach,
  query,
  voltrailEmbedded,
  voltrailOnServers,
} from './contenders.js';
import { CARS, MESSAGES_PER_SECOND } from './fleet.js';

/** Of the fleet's time. */
const SECONDS = 15;
const WARM_UP_SECONDS = 1;

interface Entry {
  name: string;
  start(arena: Arena): Promise<Contender>;
  /** The part of the stream that it gets, so that a slow one does not take minutes. */
  share?: number;
}

/** The first of each group is its ceiling. */
const GROUPS: Entry[][] = [
  [
    { name: 'Mosquitto, subscriber that does nothing', start: doNothing },
    { name: 'Mosquitto, one PostgreSQL insert per message', start: insertEach, share: 0.1 },
    { name: 'Mosquitto, Voltrail on PostgreSQL and Redis', start: voltrailOnServers },
  ],
  [
    { name: 'aedes, storing nothing', start: bareAedes },
    { name: 'aedes, Voltrail on PGlite', start: voltrailEmbedded },
  ],
];

/** Starts and warms up a contender, which then takes one stretch of the stream in each round. */
export async function open(
  { name, start, share = 1 }: Entry,
  arena: Arena,
  fullSeconds: number,
  rounds: number,
) {
  const seconds = Math.ceil(fullSeconds * share);
  const contender = await start(arena);
  const { server, mqttUrl } = contender;
  const publisher = await startRole('publisher', mqttUrl);
  const epochMs = Date.now() - (WARM_UP_SECONDS + rounds * seconds) * 1000;
  let from = 0;

  /** Messages a second, from the first publish until the last is dealt with, and until all has caught up. */
  async function stream(length: number) {
    await publisher.call('prepare', { base: arena.base, epochMs, from, seconds: length });
    from += length;
    const began = performance.now();
    const speedAt = (end: number) => (length * MESSAGES_PER_SECOND * 1000) / (end - began);
    await publisher.call('publish');
    await contender.reach(from * MESSAGES_PER_SECOND);
    return { stored: speedAt(performance.now()), caughtUp: server && speedAt(await server.caughtUp()) };
  }

  await stream(WARM_UP_SECONDS);
  if (server) await addRules(server.url).then(server.caughtUp);
  const results: Awaited<ReturnType<typeof stream>>[] = [];
  return {
    name,

    results,
    async round() {
      results.push(await stream(seconds));
      console.error(`  round ${results.length}: ${name}: ${whole(results.at(-1)?.stored ?? 0)}/s`);
    },
    /** Checks that every message is stored. Returns the delays from a signal to its webhook. */
    async finish() {
      const delays = server ? await webhookDelays(server.url, mqttUrl, arena.base) : [];
      await publisher.stop();
      const [rows, total] = [await contender.stop(), from * MESSAGES_PER_SECOND + delays.length];
      if (rows !== null && rows !== total) throw new Error(`${name} stored ${rows} of ${total} messages.`);
      return delays;
    },
  };
}

function spread(values: number[]): string {
  if (values.length === 0) return '';
  return `${whole(median(values))} (${whole(Math.min(...values))} to ${whole(Math.max(...values))})`;
}

export const run: Benchmark = async ({ rounds, scale }) => {
  const seconds = Math.ceil(SECONDS * scale);
  console.log(
    `Ingest: ${whole(seconds * MESSAGES_PER_SECOND)} QoS 1 messages a round from ${whole(CARS)} cars with ${RULES.length} rules each. Medians of ${rounds}, and ranges.`,
  );
  const [postgres, mosquitto, redis] = await Promise.all([startPostgres(), startMosquitto(), startRedis()]);
  async function newArena(): Promise<Arena> {
    const base = `bench_${randomBytes(4).toString('hex')}`;
    await query(postgres.url, `create database ${base}`);
    const databaseUrl = Object.assign(new URL(postgres.url), { pathname: base }).href;
    return { base, databaseUrl, mosquittoUrl: mosquitto.url, redisUrl: redis.url };
  }
  try {
    for (const group of GROUPS) {
      const sides = [];
      for (const entry of group) sides.push(await open(entry, await newArena(), seconds, rounds));
      // Contenders take turns, so that a change in the machine's load touches them all.
      for (let round = 0; round < rounds; round++) for (const side of sides) await side.round();
      const rows: string[][] = [];
      let ceiling: number | undefined;
      for (const { name, results, finish } of sides) {
        const speeds = results.map(({ stored }) => stored);
        ceiling ??= median(speeds);
        const caughtUp = results.flatMap((result) => result.caughtUp ?? []);
        const ratio = (median(speeds) / ceiling).toFixed(2);
        rows.push([name, spread(speeds), ratio, spread(caughtUp), spread(await finish())]);
      }
      printTable(
        [
          'Path',
          'Messages/s',
          'Of the ceiling',
          'Until history and rules caught up',
          'Signal to webhook, ms',
        ],
        rows,
      );
    }
  } finally {
    await Promise.all([postgres.stop(), mosquitto.stop(), redis.stop()]);
  }
};
