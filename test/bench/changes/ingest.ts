import { startMosquitto, startRedis } from '../../support/servers.js';
import { query, voltrailOnServers } from '../ingest/contenders.js';
import { open } from '../ingest/index.js';
import { type BenchOptions, median, printTable, whole } from '../report.js';

const SECONDS = 8;
const PAIRS_PER_ROUND = 4;

async function setFeed(databaseUrl: string, on: boolean) {
  const triggers = "select tgrelid::regclass::text as name from pg_trigger where tgname = 'note_change'";
  for (const { name } of await query(databaseUrl, triggers))
    await query(databaseUrl, `alter table ${name} ${on ? 'enable' : 'disable'} trigger note_change`);
}

/** One server takes the fleet's stream with the feed's triggers off and on in turn. Off, nothing is published either. */
export async function compareIngest(databaseUrl: string, { rounds, scale }: BenchOptions) {
  const [mosquitto, redis] = await Promise.all([startMosquitto(), startRedis()]);
  try {
    const arena = { base: 'bench', databaseUrl, mosquittoUrl: mosquitto.url, redisUrl: redis.url };
    const count = rounds * PAIRS_PER_ROUND;
    const side = await open(
      { name: 'Voltrail', start: voltrailOnServers },
      arena,
      Math.ceil(SECONDS * scale),
      2 * count,
    );
    const pairs = [];
    for (let pair = 0; pair < count; pair++) {
      const results = new Map();
      for (const on of pair % 2 ? [true, false] : [false, true]) {
        await setFeed(databaseUrl, on);
        await side.round();
        results.set(on, side.results.at(-1));
      }
      pairs.push({ off: results.get(false), on: results.get(true) });
    }
    await side.finish();
    const [{ position }] = await query(databaseUrl, 'select position from change_head');
    console.log(
      `The feed took ${whole(Number(position))} changes. Medians of ${count} pairs, and the range of their ratios.`,
    );
    printTable(
      ['Messages a second', 'Without the feed', 'With it', 'Ratio'],
      Object.entries({ stored: 'Stored', caughtUp: 'Until history and rules caught up' }).map(
        ([key, title]) => {
          const ratios = pairs.map(({ off, on }) => on[key] / off[key]);
          const [ratio, least, most] = [median(ratios), Math.min(...ratios), Math.max(...ratios)].map((n) =>
            n.toFixed(2),
          );
          const speeds = ['off', 'on'].map((state) => whole(median(pairs.map((pair) => pair[state][key]))));
          return [title, ...speeds, `${ratio} (${least} to ${most})`];
        },
      ),
    );
  } finally {
    await Promise.all([mosquitto.stop(), redis.stop()]);
  }
}
