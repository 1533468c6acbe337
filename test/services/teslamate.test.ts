import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runImport } from '../../src/features/transfer/imports/run.js';
import { readTeslaMateDatabase } from '../../src/features/transfer/imports/sources/teslamate/index.js';
import { startApp, type TestApp } from '../support/app.js';
import { createEnvironment, type TestEnvironment } from '../support/environment.js';
import { launch } from '../support/process.js';
import { findProgram } from '../support/servers.js';
import { HOME, LoggedCar, Tables, VINS } from '../support/teslamate/logger.js';

const ODD_NAME = 'Home\tsweet\nhome \\ Å';

function threeWeeks(): Tables {
  const tables = new Tables();
  const prices = { radius: 50, session_fee: 0.5 };
  tables.add('geofences', {
    ...HOME,
    ...prices,
    name: ODD_NAME,
    cost_per_unit: 0.3,
    billing_type: 'per_kwh',
  });
  tables.add('geofences', {
    latitude: 50,
    longitude: 8,
    ...prices,
    name: 'Garage',
    cost_per_unit: 0.05,
    billing_type: 'per_minute',
  });
  // The map object lies a kilometre from where the cars park.
  const to = tables.add('addresses', {
    latitude: 48.2,
    longitude: 11.5,
    road: 'Werkstraße',
    house_number: '7',
    city: 'Garching',
  });

  for (const [index, vin] of VINS.entries()) {
    const car = new LoggedCar(
      tables,
      { vin, name: `Car\t${index}` },
      Date.UTC(2025, 2, 17, 7 + index),
      30_000,
    );
    for (let day = 0; day < 21; day++) {
      car.wait(5).drive(12, { to }).wait(3).wait(480, 'asleep').drive(-12).wait(2);
      if (day === 3)
        car.drive(60).wait(1).charge({ kw: 120, kwh: 20, cost: 9.8, resets: true }).wait(1).drive(-60);
      if (day === 6) car.charge({ kw: 11, kwh: 2, cost: 0 }).wait(10).charge({ kw: 11, kwh: 3, counter: 2 });
      if (day === 9) car.drive(5, { closed: false }).move(4).wait(90, 'offline').wait(3).drive(-9);
      if (day === 12) car.move(15).move(-15).wait(120, 'offline');
      if (day === 14) car.charge({ kw: 11, kwh: 4, closed: false }).wait(200, 'offline');
      if (day === 15) car.update(`2025.8.${index} abc123`);
      if (day % 4 === 1) car.charge({ kw: 11, kwh: 13 + index, counter: 0.03 * day, cost: 4 + day / 4 });
      car.wait(5).wait(840, 'asleep');
    }
  }
  return tables;
}

/** TeslaMate fills in elevations later, which moves those rows to the table's end. */
const LATER_CHANGES = `
  update positions set elevation = elevation + 1 where id % 3 = 0;
  update charges set outside_temp = 13 where id % 5 = 1;
  insert into private.tokens values (1, 'refresh', 'access')`;

/** A never-closed charge has no total of its own, so that of its rows stands in. */
const THEIR_CHARGES = `
  select vin, (1000 * coalesce(p.charge_energy_added, max(c.charge_energy_added) - min(c.charge_energy_added)))::float8 as wh,
    case when bool_or(fast_charger_present) then 'dc' else 'ac' end as type, cost::float8
  from charging_processes p join cars on cars.id = car_id join charges c on charging_process_id = p.id
  group by vin, p.id order by vin, start_date`;

let source: TestEnvironment;
let url: string;
let folder: string;
let teslamate: pg.Client;

const theirs = async (sql: string) => (await teslamate.query(sql)).rows;

async function postgresTool(name: string, ...args: string[]): Promise<void> {
  const { code, stderr } = await launch(findProgram(name, 'postgresql'), [...args, url]).exited;
  if (code !== 0) throw new Error(stderr);
}

beforeAll(async () => {
  source = await createEnvironment();
  url = source.env.DATABASE_URL ?? '';
  folder = await mkdtemp(join(tmpdir(), 'voltrail-teslamate-'));
  await writeFile(join(folder, 'seed.sql'), threeWeeks().dump());
  const emptied = 'drop schema public, reporting cascade; create schema public';
  await postgresTool('psql', '-Xq', '-v', 'ON_ERROR_STOP=1', '-c', emptied, '-f', join(folder, 'seed.sql'));
  teslamate = new pg.Client(url);
  await teslamate.connect();
  await teslamate.query(LATER_CHANGES);
  await postgresTool('pg_dump', '-f', join(folder, 'plain'));
  await postgresTool('pg_dump', '-Z', '6', '-f', join(folder, 'gzip'));
  await teslamate.query(`alter database ${new URL(url).pathname.slice(1)} set datestyle = german`);
});

afterAll(async () => {
  await teslamate.end();
  await source.dispose();
  await rm(folder, { recursive: true });
});

describe.each(['plain', 'gzip', 'live'])('from the %s source', (kind) => {
  let app: TestApp;
  const ours = (sql: string) => app.services.db.query(sql);
  const importFrom = (from: string) => runImport(app.services, from === 'live' ? url : join(folder, from));
  let report: Awaited<ReturnType<typeof importFrom>>;

  beforeAll(async () => {
    app = await startApp();
    report = await importFrom(kind);
  });
  afterAll(() => app.stop());

  test('has the same charges, energy and costs', async () => {
    const expected = await theirs(THEIR_CHARGES);
    expect(expected).toHaveLength(18);
    expect(
      await ours(`select vin, energy_added_wh as wh, charger_type as type, cost
        from charges join vehicles on vehicles.id = vehicle_id order by vin, started_at`),
    ).toEqual(
      expected.map((charge) => ({
        ...charge,
        cost: charge.cost ?? expect.toBeOneOf([null, expect.any(Number)]),
      })),
    );
  });

  test("notes each car's id", async () => {
    expect(
      await ours(
        'select vin, teslamate_id as id from import_teslamate_ids join vehicles on vehicles.id = vehicle_id order by vin',
      ),
    ).toEqual(await theirs('select vin, id from cars order by vin'));
  });

  test('has the same drives, and with the gaps they equal the odometer', async () => {
    expect(
      await ours(`select vin, round(distance_m) as m from drives join vehicles on vehicles.id = vehicle_id
        order by vin, started_at`),
    ).toEqual(
      await theirs(`select vin, round(1000 * coalesce(distance, max(odometer) - min(odometer))) as m
        from drives d join cars on cars.id = car_id join positions on drive_id = d.id
        group by vin, d.id order by vin, start_date`),
    );
    expect(
      await ours(`select vin, round(sum(distance_m)) as m from vehicles
        join (select vehicle_id, distance_m from drives union all select vehicle_id, distance_m from gaps) legs
        on vehicles.id = vehicle_id group by vin order by vin`),
    ).toEqual(
      await theirs(`select vin, round(1000 * (max(odometer) - min(odometer))) as m
        from positions join cars on cars.id = car_id group by vin order by vin`),
    );
    expect(await ours('select round(distance_m) as m from gaps order by 1')).toEqual(
      [4000, 4000, 30_000, 30_000].map((m) => ({ m })),
    );
  });

  test('carries over sleep, versions, geofences and addresses', async () => {
    // The import ends each drive and charge at its last row, so every offline period begins parked.
    expect(await ours("select count(*)::int from states where state = 'asleep'")).toEqual(
      await theirs("select count(*)::int from states where state in ('asleep', 'offline')"),
    );
    expect(await ours('select name, pricing from geofences order by latitude')).toMatchObject([
      {
        name: expect.stringMatching(/^Home\ssweet\shome \\ Å$/),
        pricing: { cost_per_kwh: 0.3, session_fee: 0.5 },
      },
      { name: 'Garage', pricing: { cost_per_minute: 0.05 } },
    ]);
    expect(await ours("select count(*)::int from drives where end_place = 'Werkstraße 7, Garching'")).toEqual(
      [{ count: 42 }],
    );
    const updates = await app.get(`/software-updates?vehicle_id=${await app.vehicleId(VINS[1])}`);
    expect(JSON.stringify(updates.body)).toContain('2025.8.1');
  });

  test('refuses no row, and adds nothing from another form of the same data', async () => {
    expect(report).toMatchObject({ status: 'completed', refused: 0 });
    expect(report.report?.vehicles.map(({ vin, source }) => ({ vin, ...source }))).toEqual(
      await theirs(`select vin, d.*, c.* from cars,
        lateral (select count(distance)::int as drives, round(1000 * sum(distance)) as distance_m
          from drives where car_id = cars.id) d,
        lateral (select count(end_date)::int as charges, 1000 * sum(charge_energy_added)::float8 as energy_added_wh
          from charging_processes where car_id = cars.id) c order by vin`),
    );
    if (kind === 'plain') expect(await importFrom('live')).toMatchObject({ accepted: 0 });
  });
});

test('keeps the password out of what the server answers', async () => {
  const wrong = Object.assign(new URL(url), { password: 'hunter2', pathname: 'hunter2' }).href;
  await expect(readTeslaMateDatabase(wrong, { now: 0 }).next()).rejects.toThrow(
    /^Cannot read TeslaMate's database at [^@]+: database "\*\*\*" does not exist\.$/,
  );
});
