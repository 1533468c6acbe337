import { startApp, type TestApp } from '../../support/app.js';
import { type BenchOptions, median, printTable, whole } from '../report.js';

const CARS = 50;
const DRIVES_A_CAR = 1000;
const SAMPLES_PER_ROUND = 10;
const PAGE = '/changes?limit=500';

/** A fleet's admin has all cars but the first, which is a driver's. */
async function fleetWith(DATABASE_URL: string, drives: number): Promise<TestApp> {
  const app = await startApp({
    env: {
      DATABASE_URL,
      FORWARD_AUTH_HEADER: 'X-Forwarded-User',
      RATE_LIMIT_PER_MIN: '0',
      LOG_LEVEL: 'error',
    },
  });
  const { db, changes } = app.services;
  await db.query(
    `insert into vehicles (vin) select '5YJ3E1EA7KF' || 100000 + car from generate_series(1, ${CARS}) car`,
  );
  await app.as('admin').put('/admin/vehicles/1/owner', { subject: 'driver' });
  await db.query(
    `insert into drives (vehicle_id, settled_at, digest, started_at, ended_at, duration_s, distance_m)
     select car, -1, '', at, at + interval '20 minutes', 1200, 15000
     from generate_series(1, ${drives}) nth, generate_series(1, ${CARS}) car,
       lateral (select timestamptz '2016-01-01' + nth * interval '8 hours') times (at) order by nth`,
  );
  await changes.publish();
  await db.query('vacuum analyze');
  return app;
}

async function timed(app: TestApp, user: string, path: string, expected: number): Promise<number> {
  const began = performance.now();
  const { body } = await app.as(user).get(path);
  if (body.changes?.length !== expected) throw new Error(`${path} gave ${body.changes?.length} changes.`);
  return performance.now() - began;
}

export async function comparePages(newDatabase: (name: string) => Promise<string>, { rounds }: BenchOptions) {
  const apps = [
    await fleetWith(await newDatabase('small'), DRIVES_A_CAR),
    await fleetWith(await newDatabase('large'), 10 * DRIVES_A_CAR),
  ];
  const pages = { First: [null, 500], Second: [PAGE, 500], 'Up to date': ['/changes?after=now', 0] } as const;
  const rows: string[][] = [];
  for (const user of ['admin', 'driver']) {
    for (const [title, [before, size]] of Object.entries(pages)) {
      const pathOn = async (app: TestApp) =>
        before ? `${PAGE}&after=${(await app.as(user).get(before)).body.next}` : PAGE;
      const paths = await Promise.all(apps.map(pathOn));
      const pairs: number[][] = [];
      for (let sample = 0; sample < rounds * SAMPLES_PER_ROUND; sample++) {
        const pair = [0, 0];
        for (const side of sample % 2 ? [0, 1] : [1, 0])
          pair[side] = await timed(apps[side], user, paths[side], size);
        pairs.push(pair);
      }
      const times = [0, 1].map((side) => median(pairs.map((pair) => pair[side])).toFixed(1));
      rows.push([
        user === 'admin' ? `${CARS - 1}` : '1',
        title,
        ...times,
        median(pairs.map(([one, ten]) => ten / one)).toFixed(2),
      ]);
    }
  }
  const sizes = [1, 10].map((factor) => `${whole(factor * CARS * DRIVES_A_CAR)} drives, ms`);
  printTable(["The caller's cars", 'Page', ...sizes, 'Ratio'], rows);
  for (const app of apps) await app.stop();
}
