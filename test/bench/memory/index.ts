import { MESSAGES_PER_SECOND } from '../ingest/fleet.js';
import { type Benchmark, median, printTable, whole } from '../report.js';
import { spread } from '../serving/figures.js';
import { embeddedInstall, withStack } from '../serving/stack.js';
import { backlog, idle, steady } from './scenarios.js';

/** Of the fleet's time. */
const STEADY_SECONDS = 10;
const BACKLOG_SECONDS = 100;

async function underLoad(rounds: number, scale: number): Promise<string[][]> {
  const [seconds, missed] = [Math.ceil(STEADY_SECONDS * scale), Math.ceil(BACKLOG_SECONDS * scale)];
  const calm: number[] = [];
  const deaf: number[] = [];
  await withStack(async (stack) => {
    for (let round = 1; round <= rounds; round++) {
      calm.push(await steady(stack, seconds));
      deaf.push(await steady(stack, seconds, { deaf: true }));
      console.error(
        `  round ${round}: ${[calm, deaf].map((peaks) => whole(peaks.at(-1) ?? 0)).join(' and ')} MB`,
      );
    }
  });
  // Once, whatever the rounds: it takes longer than all the rest.
  const behind = await withStack((stack) => backlog(stack, missed));
  const row = (name: string, peaks: number[]) => [
    name,
    ...spread(peaks),
    (median(peaks) / median(calm)).toFixed(2),
  ];
  return [
    row(`Steady ingest, ${whole(MESSAGES_PER_SECOND)} messages/s`, calm),
    row('The same, with a subscriber that never reads', deaf),
    row(`A backlog of ${whole(missed * MESSAGES_PER_SECOND)} messages, one run`, [behind]),
  ];
}

export const run: Benchmark = async ({ rounds, scale }) => {
  console.log("Memory: the resident size of Voltrail's process");
  const [embedded, onServers] = await Promise.all([
    idle(embeddedInstall(), rounds),
    withStack(async ({ install }) => idle((await install()).env, rounds)),
  ]);
  printTable(
    ['Idle with 3 cars', `MB, median of ${rounds}`, 'Range'],
    [
      ['Embedded', ...spread(embedded)],
      ['On PostgreSQL, Mosquitto and Redis', ...spread(onServers)],
    ],
  );
  printTable(
    ['Load', `Peak MB, median of ${rounds}`, 'Range', 'Of steady ingest'],
    await underLoad(rounds, scale),
  );
};
