import pg from 'pg';
import { collectDefaultMetrics } from 'prom-client';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DAY, formatTimestamp, HOUR } from '../../src/domain/time.js';
import { startApp, type TestApp } from '../support/app.js';
import { BUSY_START, liveBusily } from '../support/busy-car.js';
import { ManualClock } from '../support/clock.js';
import { DASHBOARDS, expand, GRANTS, type View } from '../support/grafana.js';
import { ok } from '../support/priced-charges.js';
import { freePort } from '../support/servers.js';
import { CommutingCar } from '../support/year.js';

const DAYS = 4;
const END = BUSY_START + DAYS * DAY + 5 * HOUR;
const PERIOD = { from: formatTimestamp(BUSY_START), to: formatTimestamp(END) };
const ZONE = 'America/Los_Angeles';
const { server, ...OF_CARS } = DASHBOARDS;

let app: TestApp;
let client: pg.Client;
let streamPort: number;
let car: number;
let otherCar: number;

beforeAll(async () => {
  streamPort = await freePort();
  const env = { FLEET_TELEMETRY_LISTEN: `127.0.0.1:${streamPort}`, FLEET_TELEMETRY_HOST: 'cars.example.com' };
  app = await startApp({ clock: new ManualClock(END), env });
  await ok(app.put('/settings', { timezone: ZONE }));
  const busy = liveBusily({ seed: 1, days: DAYS });
  for (let i = 0; i < busy.signals.length; i += 5000) await app.ingest(busy.signals.slice(i, i + 5000));
  // Its history is a year older, and has no name, no power and no usable level.
  const other = new CommutingCar('5YJ3E1EA7KF000002', 7);
  await app.ingest(other.signals);
  [car, otherCar] = [await app.vehicleId(busy.car.vin), await app.vehicleId(other.vin)];
  await app.runJob('packing');

  const [first, second, third] = await ok(app.get(`/charging?vehicle_id=${car}`));
  await ok(app.patch(`/charging/${first.id}`, { cost: 4.25, currency: 'EUR' }));
  await ok(app.patch(`/charging/${second.id}`, { cost: 70, currency: 'SEK' }));
  await ok(app.patch(`/charging/${third.id}`, { cost: 1.5, currency: 'EUR' }));

  client = new pg.Client(app.env.DATABASE_URL);
  // Grafana reads both as numbers.
  for (const type of [pg.types.builtins.NUMERIC, pg.types.builtins.INT8]) client.setTypeParser(type, Number);
  await client.connect();
});

afterAll(async () => {
  await client?.end();
  await app?.stop();
});

/** Roles outlive a database, so this one is rolled back. */
async function asGrafana(sql: string) {
  try {
    await client.query(`begin; ${GRANTS} set local role grafana`);
    return (await client.query(sql)).rows;
  } finally {
    await client.query('rollback');
  }
}

/** Opens a dashboard: each variable that is not chosen takes its default, or its query's first row. */
async function open(name: string, chosen: Record<string, string> = {}, period = PERIOD) {
  const { panels, templating } = DASHBOARDS[name];
  const view: View = { ...period, variables: { __timezone: ZONE } };
  for (const { name, type, query, current } of templating.list) {
    const first = type === 'query' ? (await asGrafana(expand(query, view)))[0]?.__value : current?.value;
    view.variables[name] = chosen[name] ?? first ?? '';
  }
  const sql = (title: string) =>
    expand(panels.find((panel) => panel.title === title).targets[0].rawSql, view);
  return { view, sql, rows: (title: string) => asGrafana(sql(title)) };
}

const sum = (rows, column) => rows.reduce((total, row) => total + row[column], 0);
const tenth = (value: number) => Number(value.toFixed(1));
const fromApi = (path: string) => ok(app.get(`${path}?vehicle_id=${car}&${new URLSearchParams(PERIOD)}`));

function expectSeries(rows, x: string) {
  const xs = rows.map((row) => Number(row[x]));
  expect(xs.every(Number.isFinite)).toBe(true);
  expect(xs).toEqual(xs.toSorted((a, b) => a - b));
  expectNumbers(rows, x);
}

function expectNumbers(rows, but: string) {
  const values = rows
    .flatMap(({ [but]: _, ...rest }) => Object.values(rest))
    .filter((value) => value !== null);
  expect(new Set(values.map((value) => typeof value))).toEqual(new Set(['number']));
}

/** What each kind of panel needs in order to draw. */
const NEEDS = {
  stat: (rows) => expect(rows).toHaveLength(1),
  table: (rows) => expect(Object.keys(rows[0]).length).toBeGreaterThan(1),
  timeseries: (rows) => expectSeries(rows, 'time'),
  trend: (rows) => expectSeries(rows, 'Minute'),
  'state-timeline': (rows) => expect(rows[0]).toEqual({ time: expect.any(Date), State: expect.any(String) }),
  barchart(rows) {
    const [[label, value]] = Object.entries(rows[0]);
    expect(value).toBeTypeOf('string');
    expectNumbers(rows, label);
  },
  geomap(rows) {
    for (const row of rows)
      expect(row).toMatchObject({ latitude: expect.closeTo(37.4, 0), longitude: expect.closeTo(-122.1, 0) });
  },
};

/** The simulated car charges on AC alone, and its stream leaves out the cabin. */
const EMPTY = ['DC (kWh)', 'Unknown kind (kWh)', 'Inside (°C)'];

describe.each(Object.entries(OF_CARS))('%s', (name, { panels }) => {
  test.each(panels)('$title has what a $type needs', async ({ title, type }) => {
    const rows = await (await open(name)).rows(title);
    expect(rows).not.toEqual([]);
    NEEDS[type](rows);
    const empty = Object.keys(rows[0]).filter((column) => rows.every((row) => row[column] === null));
    expect(empty.filter((column) => !EMPTY.includes(column))).toEqual([]);
  });

  test('shows nothing of another car, and no error without a car', async () => {
    for (const chosen of [`${otherCar}`, '']) {
      const { rows } = await open(name, { car: chosen, distance: 'mi', degrees: 'F' });
      // The other car's last state lasts until today.
      for (const { title } of panels.filter(({ title }) => chosen === '' || !/state/i.test(title)))
        expect((await rows(title)).flatMap(Object.values).filter(Boolean), title).toEqual([]);
    }
  });
});

test('every query of signals skips the packed ones outside its time', async () => {
  const scansIn = (node) => [
    ...(node['Relation Name']?.startsWith('signal_chunks') ? [JSON.stringify(node)] : []),
    ...(node.Plans ?? []).flatMap(scansIn),
  ];
  expect((await client.query('select from signal_chunks')).rowCount).toBeGreaterThan(0);
  const scans = [];
  for (const [name, { panels }] of Object.entries(OF_CARS)) {
    const { sql } = await open(name);
    for (const { title } of panels) {
      const [plan] = await asGrafana(`explain (format json) ${sql(title)}`);
      scans.push(...scansIn(plan['QUERY PLAN'][0].Plan));
    }
  }
  expect(scans).not.toEqual([]);
  expect(scans.filter((scan) => !(scan.includes('last_ts >=') && scan.includes('first_ts <=')))).toEqual([]);
});

test('the lists name each car, and each drive in local time', async () => {
  const { view } = await open('drive');
  const [cars, drives] = DASHBOARDS.drive.templating.list.filter(({ type }) => type === 'query');
  expect(await asGrafana(expand(cars.query, view))).toContainEqual({
    __value: `${otherCar}`,
    __text: '5YJ3E1EA7KF000002',
  });
  const local = (time) => new Date(time).toLocaleString('sv', { timeZone: ZONE }).slice(0, 16);
  expect(await asGrafana(expand(drives.query, view))).toEqual(
    (await fromApi('/drives')).map(({ id, started_at }) => ({
      __value: `${id}`,
      __text: expect.stringContaining(local(started_at)),
    })),
  );
});

test.each([
  ['km', 1000],
  ['mi', 1609.344],
])("the totals in %s are the API's", async (distance, metres) => {
  const totals = await fromApi('/analytics/fleet');
  const { rows } = await open('overview', { distance });
  expect(await rows('Driving')).toEqual([
    {
      Drives: totals.drive_count,
      [`Distance (${distance})`]: tenth(totals.distance_m / metres),
      'Driving (h)': tenth(totals.driving_s / 3600),
      'Used (kWh)': tenth(totals.energy_used_wh / 1000),
      [`Consumption (Wh/${distance})`]: Math.round((totals.efficiency_wh_per_km * metres) / 1000),
    },
  ]);
  expect(await rows('Charging')).toMatchObject([
    { Charges: totals.charge_count, 'Added (kWh)': tenth(totals.energy_added_wh / 1000) },
  ]);
});

test('each currency stands alone, and a charge with no price costs no zero', async () => {
  const { costs, unpriced_charge_count } = await fromApi('/analytics/fleet');
  const expected = [
    ...costs.map(({ currency, amount }) => ({ Currency: currency, Cost: amount })),
    { Currency: 'No price', Cost: null, Charges: unpriced_charge_count },
  ];
  expect(costs).toHaveLength(2);
  expect(await (await open('charges')).rows('Costs')).toMatchObject(expected);
  expect(await (await open('statistics')).rows('Costs by $by')).toMatchObject(expected);
});

test("days are those of the dashboard's time zone", async () => {
  const starts = (await fromApi('/drives')).map(({ started_at }) =>
    new Date(started_at).toLocaleDateString('sv', { timeZone: ZONE }),
  );
  expect(await (await open('statistics', { by: 'day' })).rows('Driving by $by')).toMatchObject(
    [...new Set(starts)].map((From) => ({ From, Drives: starts.filter((day) => day === From).length })),
  );
});

test("the stays are the API's, and the states fill the period", async () => {
  const { rows } = await open('sleep');
  expect(await rows('Stays of six hours or more')).toMatchObject(
    (await fromApi('/vampire-drain')).map(({ start_time, duration_hours, range_lost_m }) => ({
      From: new Date(start_time),
      Hours: tenth(duration_hours),
      'Range lost (km)': tenth(range_lost_m / 1000),
    })),
  );
  const secondDay = { from: formatTimestamp(BUSY_START + DAY), to: formatTimestamp(BUSY_START + 2 * DAY) };
  expect(sum(await (await open('sleep', {}, secondDay)).rows('Time in each state'), 'Hours')).toBeCloseTo(
    24,
    0,
  );
});

test("a drive's power adds up to its energy, and its temperature converts", async () => {
  const { rows } = await open('drive');
  const [[figures], power] = [await rows('Figures'), await rows('Power')];
  const kwh = power
    .slice(1)
    .reduce((total, { Minute }, i) => total + (power[i]['Power (kW)'] * (Minute - power[i].Minute)) / 60, 0);
  expect(kwh / figures['Used (kWh)']).toBeCloseTo(1, 1);
  const [imperial] = await (await open('drive', { degrees: 'F' })).rows('Figures');
  expect(imperial['Outside (°F)']).toBeCloseTo(figures['Outside (°C)'] * 1.8 + 32, 0);
});

test("the server's dashboard names only metrics and labels that /metrics has", async () => {
  // As `voltrail serve` does.
  collectDefaultMetrics({ register: app.services.metrics });
  // A label shows once something is counted under it.
  await app.post('/telemetry/ingest', {
    signals: [{ vin: 'none', field: 'Soc', value: 1, ts: PERIOD.from }],
  });
  await expect(fetch(`http://127.0.0.1:${streamPort}`)).rejects.toThrow();
  const scrape = async () => (await fetch(`${app.url}/metrics`)).text();
  await expect.poll(scrape).toContain('voltrail_stream_refusals_total{');

  const samples = (await scrape()).split('\n');
  const job = server.templating.list.find(({ name }) => name === 'job');
  expect(samples).toContainEqual(expect.stringMatching(`^${/\((\w+),/.exec(job.query)[1]} `));
  for (const { expr, legendFormat } of server.panels.flatMap(({ targets }) => targets)) {
    const [metric, ...others] = expr.match(/\w+(?=\{job="\$job"\})/g);
    const sample = samples.find((line) => line.split(/[{ ]/)[0] === metric);
    expect([sample, others], expr).toEqual([expect.any(String), []]);
    const labels = `${/by \((.+?)\)/.exec(expr)?.[1] ?? ''} ${/{{(\w+)}}/.exec(legendFormat)?.[1] ?? ''}`;
    // Prometheus adds `instance` and `job`.
    for (const label of labels.match(/\w+/g) ?? [])
      if (label !== 'instance') expect(sample, expr).toMatch(new RegExp(`[{,]${label}="`));
  }
});
