import { randomBytes } from 'node:crypto';
import { startMosquitto, startPostgres } from '../../support/servers.js';
import { type Benchmark, median, printTable, whole } from '../report.js';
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
const SECONDS = 20;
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
    { name: 'Mosquitto, Voltrail on PostgreSQL', start: voltrailOnServers },
  ],
  [
    { name: 'aedes, storing nothing', start: bareAedes },
    { name: 'aedes, Voltrail on PGlite', start: voltrailEmbedded },
  ],
];

/** Messages a second, from the first publish until the last message is dealt with. */
async function measure({ name, start, share = 1 }: Entry, arena: Arena, fullSeconds: number) {
  const seconds = Math.ceil(fullSeconds * share);
  const total = (WARM_UP_SECONDS + seconds) * MESSAGES_PER_SECOND;
  const contender = await start(arena);
  const publisher = await startRole('publisher', contender.mqttUrl);
  const epochMs = Date.now() - (WARM_UP_SECONDS + seconds) * 1000;
  const stream = async (from: number, length: number) => {
    await publisher.call('prepare', { base: arena.base, epochMs, from, seconds: length });
    const began = performance.now();
    await publisher.call('publish');
    await contender.reach((from + length) * MESSAGES_PER_SECOND);
    return (length * MESSAGES_PER_SECOND * 1000) / (performance.now() - began);
  };
  await stream(0, WARM_UP_SECONDS);
  const speed = await stream(WARM_UP_SECONDS, seconds);
  await publisher.stop();
  const rows = await contender.stop();
  if (rows !== null && rows !== total) throw new Error(`${name} stored ${rows} of ${total} messages.`);
  return speed;
}

export const run: Benchmark = async ({ rounds, scale }) => {
  const seconds = Math.ceil(SECONDS * scale);
  console.log(`Ingest: ${whole(seconds * MESSAGES_PER_SECOND)} QoS 1 messages from ${whole(CARS)} cars`);
  const [postgres, mosquitto] = await Promise.all([startPostgres(), startMosquitto()]);
  const speeds = new Map(GROUPS.flat().map((entry): [Entry, number[]] => [entry, []]));
  try {
    // Contenders take turns, so that a change in the machine's load touches them all.
    for (let round = 1; round <= rounds; round++) {
      for (const [entry, results] of speeds) {
        const base = `bench_${randomBytes(4).toString('hex')}`;
        await query(postgres.url, `create database ${base}`);
        const databaseUrl = Object.assign(new URL(postgres.url), { pathname: base }).href;
        const speed = await measure(entry, { base, databaseUrl, mosquittoUrl: mosquitto.url }, seconds);
        await query(postgres.url, `drop database ${base} with (force)`);
        results.push(speed);
        console.error(`  round ${round}: ${entry.name}: ${whole(speed)}/s`);
      }
    }
  } finally {
    await Promise.all([postgres.stop(), mosquitto.stop()]);
  }
  const rows = GROUPS.flatMap((group) => {
    const results = group.map((entry) => speeds.get(entry) ?? []);
    const ceiling = median(results[0] ?? []);
    return results.map((all, index) => [
      group[index]?.name ?? '',
      whole(median(all)),
      `${whole(Math.min(...all))} to ${whole(Math.max(...all))}`,
      (median(all) / ceiling).toFixed(2),
    ]);
  });
  printTable(['Path', `Messages/s, median of ${rounds}`, 'Range', 'Of the ceiling'], rows);
};
