import { createWriteStream } from 'node:fs';
import { mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import pg from 'pg';
import { launch, type Outcome, runVoltrail } from '../../support/process.js';
import { findProgram, startPostgres } from '../../support/servers.js';
import { LoggedCar, Tables, VINS } from '../../support/teslamate/logger.js';
import { type Benchmark, printTable, whole } from '../report.js';

const SIZES = [500_000, 5_000_000];
const STREAM_EVERY_MS = 500;
const NODE_OPTIONS = `--import=${new URL('peak-memory.js', import.meta.url)}`;

/** A commute a day, with a charge every other night, until there are that many positions. */
async function writeDump(path: string, positions: number): Promise<Tables> {
  const tables = new Tables();
  const car = new LoggedCar(tables, { vin: VINS[0], name: 'Bench' }, Date.UTC(2018, 0, 1), STREAM_EVERY_MS);
  let legs = 0;
  const nextLeg = (): boolean => {
    if (tables.lastId('positions') >= positions) return false;
    car.drive(legs % 2 ? -20 : 20).wait(5);
    if (++legs % 4 === 0) car.charge({ kw: 11, kwh: 12, cost: 3.6 });
    car.wait(15).wait(660, 'asleep');
    return true;
  };
  await pipeline(tables.dump(nextLeg), createWriteStream(path));
  return tables;
}

async function query(url: string, sql: string): Promise<Record<string, string>[]> {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

async function timed(run: () => Promise<Outcome>): Promise<Outcome & { seconds: number }> {
  const start = performance.now();
  const outcome = await run();
  if (outcome.code !== 0) throw new Error(`${outcome.stdout}${outcome.stderr}`);
  return { ...outcome, seconds: (performance.now() - start) / 1000 };
}

async function measure(server: string, folder: string, size: number) {
  const path = join(folder, 'teslamate.bck');
  const tables = await writeDump(path, size);
  const fresh = async (name: string): Promise<string> => {
    await query(server, `drop database if exists ${name}`);
    await query(server, `create database ${name}`);
    await query(server, 'checkpoint');
    return Object.assign(new URL(server), { pathname: name }).href;
  };

  const copy = await fresh('teslamate');
  const psqlArgs = ['-Xq', '-v', 'ON_ERROR_STOP=1', '-f', path, copy];
  const psql = await timed(() => launch(findProgram('psql', 'postgresql'), psqlArgs).exited);

  const env = { DATABASE_URL: await fresh('voltrail'), DATA_DIR: folder, NODE_OPTIONS };
  await timed(() => runVoltrail(env, ['migrate']));
  const ours = await timed(() => runVoltrail(env, ['import', path]));
  const [found] = await query(
    env.DATABASE_URL,
    'select (select count(*) from drives) as drives, (select count(*) from charges) as charges',
  );
  const logged = { drives: `${tables.lastId('drives')}`, charges: `${tables.lastId('charging_processes')}` };
  if (found?.drives !== logged.drives || found.charges !== logged.charges)
    throw new Error(`The import found ${JSON.stringify(found)}, not ${JSON.stringify(logged)}.`);

  const megabytes = async (url: string): Promise<string> =>
    whole(Number((await query(url, 'select pg_database_size(current_database()) as size'))[0]?.size) / 1e6);
  const rows = tables.lastId('positions') + tables.lastId('charges');
  return {
    seconds: ours.seconds,
    cells: [
      whole(tables.lastId('positions')),
      whole((await stat(path)).size / 1e6),
      ours.seconds.toFixed(1),
      whole(rows / ours.seconds),
      whole((Number(/peak_rss_kb=(\d+)/.exec(ours.stderr)?.[1]) * 1024) / 1e6),
      await megabytes(env.DATABASE_URL),
      psql.seconds.toFixed(1),
      whole(rows / psql.seconds),
      await megabytes(copy),
    ],
  };
}

/** Each size runs once, whatever --rounds says: the large one takes minutes. */
export const run: Benchmark = async ({ scale }) => {
  const server = await startPostgres();
  const folder = await mkdtemp(join(tmpdir(), 'voltrail-bench-import-'));
  try {
    const results = [];
    for (const size of SIZES) results.push(await measure(server.url, folder, size * scale));
    printTable(
      [
        'Positions',
        'Dump MB',
        'Import s',
        'Rows/s',
        'Peak RSS MB',
        'Stored MB',
        'psql s',
        'psql rows/s',
        'psql MB',
      ],
      results.map(({ cells }) => cells),
    );
    const [small = Number.NaN, large = Number.NaN] = results.map(({ seconds }) => seconds);
    console.log(
      `Ten times the rows took ${(large / small).toFixed(1)} times as long. Targets: 12, and 500 MB.`,
    );
  } finally {
    await server.stop();
    await rm(folder, { recursive: true, force: true });
  }
};
