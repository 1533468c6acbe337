import { spawnVoltrail } from '../../support/process.js';
import { CARS, MESSAGES_PER_SECOND } from '../ingest/fleet.js';
import { type Benchmark, median, printTable, whole } from '../report.js';
import { call, committed, reach } from '../serving/client.js';
import { spread } from '../serving/figures.js';
import { withStack } from '../serving/stack.js';
import { flood, pace } from '../serving/stream.js';
import { quiet } from '../serving/usage.js';
import { type Audience, type Car, listenToBroker, listenToVoltrail } from './subscribers.js';

const SUBSCRIBERS = 500;
/** Of the fleet's time. */
const SECONDS = 12;
/** At the start of each stream, and not counted: both ends were idle, and run slowly at first. */
const WARM_UP_SECONDS = 3;
const FLOOD_SECONDS = 15;
const HEARD_PER_SECOND = (MESSAGES_PER_SECOND * SUBSCRIBERS) / CARS;

interface Result {
  rate: number;
  p50: number;
  p99: number;
}

/** Fails unless every message reaches its subscriber. */
async function measure(
  { delays, leave }: Audience,
  seconds: number,
  publish: () => Promise<number>,
): Promise<Result> {
  const rate = await publish();
  await reach(seconds * HEARD_PER_SECOND, () => delays.length);
  await leave();
  const sorted = delays.slice(WARM_UP_SECONDS * HEARD_PER_SECOND).sort((a, b) => a - b);
  const at = (share: number) => sorted[Math.ceil(sorted.length * share) - 1] ?? Number.NaN;
  return { rate, p50: at(0.5), p99: at(0.99) };
}

export const run: Benchmark = ({ rounds, scale }) =>
  withStack(async ({ mqttUrl, install }) => {
    const { base, env } = await install();
    const server = await spawnVoltrail(env);
    const broker: Result[] = [];
    const voltrail: Result[] = [];
    try {
      const flooded = Math.ceil(FLOOD_SECONDS * scale);
      const epochMs = Date.now() - (2 + flooded) * 1000;
      await flood(mqttUrl, { base, epochMs, from: 0, seconds: 1 });
      await reach(MESSAGES_PER_SECOND, () => committed(server));
      const began = await flood(mqttUrl, { base, epochMs, from: 1, seconds: flooded });
      await reach((1 + flooded) * MESSAGES_PER_SECOND, () => committed(server));
      const top = (flooded * MESSAGES_PER_SECOND * 1000) / (performance.now() - began);
      console.log(`Latency: ${SUBSCRIBERS} subscribers, at half the top rate of ${whole(top)} messages/s`);

      const cars = (await call<Car[]>(server, `/vehicles?limit=${CARS}`)).filter(
        ({ vin }) => Number(vin.slice(-6)) % (CARS / SUBSCRIBERS) === 0,
      );
      const seconds = WARM_UP_SECONDS + Math.ceil(SECONDS * scale);
      for (let round = 0; round < rounds; round++) {
        const from = 1 + flooded + round * seconds;
        const publish = (topics: string) => () => pace(mqttUrl, { base: topics, from, seconds }, top / 2);
        await quiet(server.pid);
        broker.push(await measure(await listenToBroker(mqttUrl, 'direct', cars), seconds, publish('direct')));
        voltrail.push(await measure(await listenToVoltrail(server, cars), seconds, publish(base)));
      }
    } finally {
      await server.stop();
    }

    const ms = (value: number) => value.toFixed(1);
    const all = (results: Result[], key: keyof Result) => results.map((result) => result[key]);
    const row = (name: string, results: Result[]) => [
      name,
      whole(median(all(results, 'rate'))),
      ms(median(all(results, 'p50'))),
      ...spread(all(results, 'p99'), ms),
      ms(median(all(results, 'p99')) - median(all(broker, 'p99'))),
    ];
    printTable(
      ['Path', 'Published/s', 'p50 ms', `p99 ms, median of ${rounds}`, 'Range', 'More than the broker'],
      [row('Mosquitto to MQTT subscribers', broker), row('Through Voltrail to SSE subscribers', voltrail)],
    );
  });
