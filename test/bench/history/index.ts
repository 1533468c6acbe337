import pg from 'pg';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { operationsOf, urlOf } from '../../support/operations.js';
import { startPostgres } from '../../support/servers.js';
import { CommutingCar } from '../../support/year.js';
import { type Benchmark, median, printTable, whole } from '../report.js';
import { addEarlierYears, recordYear, vinOf } from './seed.js';

const SAMPLES_PER_ROUND = 5;
const TARGET = 1.5;
const ONE_MONTH = {
  vehicle_id: 1,
  start_date: '2025-11-01',
  end_date: '2025-11-30',
  date: '2025-11-15',
};
const NOT_HISTORY = ['Auth', 'Export', 'Data Repair', 'Dev Tools', 'System', 'API Keys', 'Settings'];
const LAST_DRIVES = '{ vehicles { vin drives(limit: 5) { startedAt distanceM vehicle { vin } } } }';

async function startOn(server: string, name: string): Promise<TestApp> {
  const client = new pg.Client(server);
  await client.connect();
  await client.query(`create database ${name}`).finally(() => client.end());
  const DATABASE_URL = Object.assign(new URL(server), { pathname: name }).href;
  return startApp({
    env: { DATABASE_URL, RATE_LIMIT_PER_MIN: '0', LOG_LEVEL: 'error' },
    clock: new ManualClock('2026-01-01T00:00:00Z'),
  });
}

/** Every documented GET that takes a vehicle, so that a new one is measured without being named here. */
async function historyUrls(app: TestApp): Promise<string[]> {
  const urls: string[] = [];
  for (const operation of await operationsOf(app)) {
    const takes = (name: string) => operation.parameters.some((parameter) => parameter.name === name);
    if (
      operation.method !== 'GET' ||
      !takes('vehicle_id') ||
      /events|dev-?tools|audit|\/(state|shares)$/.test(operation.path)
    )
      continue;
    if (operation.tags.some((tag) => NOT_HISTORY.includes(tag))) continue;
    const month = takes('start_date') ? {} : { from: '2025-11-01T00:00:00Z', to: '2025-12-01T00:00:00Z' };
    // A paged list is asked for its first page of all time, anything else for one month.
    const url = urlOf(operation, takes('limit') ? { vehicle_id: 1 } : { ...ONE_MONTH, ...(month as object) });
    if (url) urls.push(url);
  }
  return urls;
}

async function timed(app: TestApp, url: string): Promise<number> {
  const start = performance.now();
  await app.get(url);
  return performance.now() - start;
}

/** From sending one new signal until the history has taken it in. */
async function compareSteps(small: TestApp, large: TestApp, samples: number): Promise<string[]> {
  const pairs: number[][] = [];
  for (let sample = 0; sample < samples; sample++) {
    const ts = new Date(Date.UTC(2025, 11, 31, 23, 50, sample)).toISOString();
    const times = new Map<TestApp, number>();
    for (const app of sample % 2 === 0 ? [small, large] : [large, small]) {
      const start = performance.now();
      await app.ingest([{ vin: vinOf(0), field: 'VehicleSpeed', value: 20 + sample, ts }]);
      times.set(app, performance.now() - start);
    }
    pairs.push([small, large].map((app) => times.get(app) as number));
  }
  const column = (pick: (one: number, ten: number) => number) =>
    median(pairs.map(([one = 0, ten = 0]) => pick(one, ten)));
  return [
    "A new signal's timeline step",
    '',
    column((one) => one).toFixed(1),
    column((_, ten) => ten).toFixed(1),
    column((one, ten) => ten / one).toFixed(2),
  ];
}

async function compare(small: TestApp, large: TestApp, samples: number): Promise<void> {
  const rows: string[][] = [];
  const [drive] = (await small.get('/drives?limit=1&to=2025-11-15T00:00:00Z')).body;
  const detail = ['', '/positions', '/telemetry'].map((part) => `/drives/${drive.id}${part}`);
  for (const url of [...(await historyUrls(small)), ...detail]) {
    const [path = url] = url.split('?');
    const replies = [await small.get(url), await large.get(url)];
    const failed = replies.find(({ status }) => status !== 200);
    if (failed) {
      console.log(`Not measured: ${path} answered ${failed.status}`);
      continue;
    }
    const pairs: [number, number][] = [];
    for (let sample = 0; sample < samples; sample++) {
      const before = sample % 2 === 0 ? await timed(small, url) : undefined;
      const tenfold = await timed(large, url);
      pairs.push([before ?? (await timed(small, url)), tenfold]);
    }
    const ratio = median(pairs.map(([one, ten]) => ten / one));
    rows.push([
      path,
      replies.map(({ body }) => (Array.isArray(body) ? body.length : 1)).join(' / '),
      median(pairs.map(([one]) => one)).toFixed(1),
      median(pairs.map(([, ten]) => ten)).toFixed(1),
      `${ratio.toFixed(2)}${ratio > TARGET ? ' (over)' : ''}`,
    ]);
  }
  rows.push(await compareSteps(small, large, samples));
  printTable(['GET', 'Rows', '1 year, ms', '10 years, ms', 'Ratio'], rows);
}

/** Counted in the driver, so that the ORM's statements and plain SQL are both seen. */
async function statementsFor(work: () => Promise<void>): Promise<number> {
  const { query } = pg.Client.prototype;
  let count = 0;
  pg.Client.prototype.query = new Proxy(query, {
    apply(target, client, args) {
      count++;
      return Reflect.apply(target, client, args);
    },
  });
  await work().finally(() => Object.assign(pg.Client.prototype, { query }));
  return count;
}

async function countStatements(app: TestApp): Promise<void> {
  const rows: string[][] = [];
  let cars = 1;
  for (const size of [10, 100]) {
    const added = Array.from({ length: size - cars }, (_, index) => new CommutingCar(vinOf(cars + index), 1));
    await app.ingest(added.flatMap((car) => car.signals));
    cars = size;
    const ask = async () => {
      const reply = await app.graphql(LAST_DRIVES);
      const driven = reply.data?.vehicles.filter(
        (vehicle: { drives: unknown[] }) => vehicle.drives.length > 0,
      );
      if (driven?.length !== size) throw new Error(`Expected ${size} vehicles: ${JSON.stringify(reply)}`);
    };
    // The least of three passes over cold caches and background work.
    const counts = [await statementsFor(ask), await statementsFor(ask), await statementsFor(ask)];
    rows.push([`${size}`, `${Math.min(...counts)}`]);
  }
  printTable(['Vehicles with their last drives', 'SQL statements'], rows);
}

export const run: Benchmark = async ({ rounds }) => {
  const postgres = await startPostgres();
  const apps: TestApp[] = [];
  try {
    const open = async (name: string, earlierYears: number) => {
      const app = await startOn(postgres.url, name);
      apps.push(app);
      // Packing waits until the earlier years are in.
      await app.services.scheduler.stop();
      await recordYear(app);
      await addEarlierYears(app.services.db, earlierYears);
      const [size] = await app.services.db.query<{ count: number }>('select count(*)::int from signals');
      await app.services.signalLog.compact();
      await app.services.db.query('vacuum analyze');
      console.log(`${name}: ${whole(size?.count ?? 0)} signals`);
      return app;
    };
    const [small, large] = [await open('one_year', 0), await open('ten_years', 9)];
    await compare(small, large, rounds * SAMPLES_PER_ROUND);
    await countStatements(small);
  } finally {
    for (const app of apps) await app.stop();
    await postgres.stop();
  }
};
