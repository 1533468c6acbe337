import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { rootRouter } from '../../src/api/router.js';
import { listProcedures } from '../../src/platform/procedure/list.js';
import { EVERY_AI_FEATURE } from '../support/ai-features.js';
import { startApp, type TestApp } from '../support/app.js';
import { ManualClock } from '../support/clock.js';
import { newVin } from '../support/scenarios.js';
import { succeeds } from './access/household.js';
import { Rows } from './access/rows.js';

// Everything happens on 31 December 2019 in New York, which in UTC is already the next day.
const MIDNIGHT = Date.UTC(2020, 0, 1);
const time = (minute: number) => new Date(MIDNIGHT + minute * 60_000).toISOString();

/** Lists whose rows are put straight into a table, all with the same time. */
const TABLES = {
  '/alerts': 'alerts',
  '/notifications/logs': 'deliveries',
  '/commands/history': 'commands',
  '/automations/history': 'automation_runs',
  '/api-logs': 'api_logs',
  '/export/jobs': 'export_jobs',
  '/imports': 'imports',
  '/backup/runs': 'backup_runs',
  '/telemetry/dead-letters': 'dead_letters',
  '/chatbot/sessions': 'chat_sessions',
};

const vins = [newVin(), newVin()];
let app: TestApp;
let alice: ReturnType<TestApp['as']>;
let cars: number[];
let group: number;
let rows: Rows;

const signals = (vin: string, minute: number, values: object) =>
  Object.entries(values).map(([field, value]) => ({ vin, field, value, ts: time(minute) }));

/** Six minutes, to the given latitude. */
const drive = (vin: string, minute: number, from: number, to: number) =>
  Array.from({ length: 7 }, (_, step) =>
    signals(vin, minute + step, {
      Gear: step < 6 ? 'D' : 'P',
      VehicleSpeed: step < 6 ? 60 : 0,
      Odometer: 1000 + minute + step,
      Location: { latitude: from + ((to - from) * step) / 6, longitude: -9 },
    }),
  ).flat();

const get = (path: string, query = '') =>
  succeeds(alice.get(`${path}${path.includes('?') ? '&' : '?'}${query}`));

const strictly = () => app.with({ 'x-forwarded-user': 'alice', prefer: 'handling=strict' });

/** Follows the links from the first page. */
async function walk(path: string, limit: number, betweenPages?: () => Promise<unknown>) {
  const pages: unknown[][] = [];
  let next: string | undefined = `${path}${path.includes('?') ? '&' : '?'}limit=${limit}`;
  while (next) {
    const { status, body, headers } = await alice.get(next);
    expect(status, JSON.stringify(body)).toBe(200);
    pages.push(body);
    next = headers.get('link')?.match(/^<\/api\/v1(.*)>/)?.[1];
    if (pages.length === 1) await betweenPages?.();
  }
  return pages;
}

beforeAll(async () => {
  app = await startApp({
    clock: new ManualClock(time(230)),
    env: { ...EVERY_AI_FEATURE, FORWARD_AUTH_HEADER: 'X-Forwarded-User', RATE_LIMIT_PER_MIN: '0' },
  });
  alice = app.as('alice');
  await alice.put('/settings', { timezone: 'America/New_York' });
  const day = (vin: string) => [
    ...[0, 1, 2].flatMap((n) =>
      signals(vin, n, { Version: `2019.4${n}.1`, TpmsPressureFl: 2.8 + n / 10, Locked: n === 1 }),
    ),
    ...signals(vin, 2, { SoftwareUpdateVersion: '2019.44.1' }),
    ...[0, 1, 2].flatMap((n) => drive(vin, 10 + n * 40, 40 + n / 10, 40.1 + n / 10)),
    ...signals(vin, 140, { Gear: 'P' }),
  ];
  await app.ingest(vins.flatMap(day), alice);
  cars = await Promise.all(vins.map((vin) => app.vehicleId(vin)));
  for (const n of [1, 2, 3])
    await succeeds(
      alice.post('/geofences', { name: `Stop ${n}`, latitude: 40 + n / 10, longitude: -9, radius: 500 }),
    );
  await app.services.worker.drain();
  group = (await succeeds(alice.post('/groups', { name: 'Second', vehicle_ids: [cars[1]] }))).id;

  const { db } = app.services;
  const userId = (await get('/me')).id;
  rows = new Rows(db, { userId, vehicleId: cars[0] as number, vehicleMarker: 'car', userMarker: 'user' });
  for (const table of [...Object.values(TABLES), 'chat_messages'])
    for (const _ of [1, 2, 3]) await rows.insert(table);
  await db.query("update commands set status = 'failed'");
  await db.query("update automation_runs set status = 'ran', trigger = 'cron'");
  await db.query("update backup_runs set status = 'failed', origin = 'manual', storage_type = 'local'");
  await db.query('update api_logs set user_id = $1', [userId]);
  await db.query('update imports set started_at = $1', [time(0)]);
  await db.query('update dead_letters set received_at = $1', [time(0)]);
  await db.query('update export_jobs set vehicle_ids = $1', [[cars[0]]]);
  for (const n of [0, 1, 2])
    await db.query(
      "insert into gas_prices (source, recorded_at, price, unit, currency) values ($1, $2, 3, 'gallon', 'USD')",
      [(await get('/gas-price/status')).source, time(n)],
    );
});
afterAll(() => app.stop());

const LISTS = [
  ...Object.keys(TABLES),
  ...[
    '/system/audit',
    '/gas-price/history',
    '/locations',
    '/software-updates',
    '/tire-pressure',
    '/security',
  ],
  ...['positions', 'signals/Odometer', 'commands'].map((list) => `/vehicles/{car}/${list}`),
];

describe.each(LISTS)('%s', (list) => {
  const path = () => list.replace('{car}', String(cars[0]));

  test('gives each row once, through ties, and still takes an offset', async () => {
    const whole = await get(path());
    expect(whole.length).toBeGreaterThan(2);
    expect(await walk(path(), 1)).toEqual(whole.map((row: unknown) => [row]));
    expect(await get(path(), 'limit=2&offset=1')).toEqual(whole.slice(1, 3));
  });

  test("reads each spelling of a period, with days in the user's zone", async () => {
    const whole = await get(path());
    const inside = [
      'start_date=2019-12-31&end_date=2019-12-31',
      'start=2019-12-31&end=2019-12-31',
      'start_date=2020-01-01&timezone=UTC',
      `from=${time(0)}&end=${time(240)}`,
    ];
    for (const query of inside) expect(await get(path(), query), query).toEqual(whole);
    for (const query of [
      'start_date=2020-01-01',
      'end_date=2019-12-30',
      `to=${time(0)}`,
      `start=${time(240)}`,
    ])
      expect(await get(path(), query), query).toEqual([]);
  });
});

test('every paged list counts its rows, and has a cursor for each', async () => {
  const routes = LISTS.map(
    (list) => `GET ${list.replace('{car}', '{vehicle_id}').replace('Odometer', '{field}')}`,
  );
  const { gate, config, log } = app.services;
  const headers = { 'x-forwarded-user': 'alice' };
  const request = {
    transport: 'trpc',
    remoteAddress: '127.0.0.1',
    headers,
    rawHeaders: Object.entries(headers).flat(),
  };
  const paged = listProcedures(rootRouter(app.services.offers)).filter(({ meta }) =>
    [...routes, 'GET /vehicles'].includes(meta.route),
  );
  expect(paged).toHaveLength(routes.length + 1);
  for (const { path, meta, call } of paged) {
    const ctx = { gate, config, log, request, page: {} };
    const whole = await call(ctx, meta.route.includes('{') ? { vehicle_id: cars[0], field: 'Odometer' } : {});
    expect([await ctx.page.count(), new Set(ctx.page.cursors).size], path).toEqual([
      whole.length,
      whole.length,
    ]);
  }
});

test('vehicles page by cursor, and chat messages from the latest back', async () => {
  expect(await walk('/vehicles', 1)).toMatchObject(cars.toSorted((a, b) => a - b).map((id) => [{ id }]));
  const messages = await get('/chatbot/history');
  expect(await walk('/chatbot/history', 2)).toEqual([messages.slice(1), messages.slice(0, 1)]);
});

test.each([
  ['start_date=2020-01-02&end_date=2020-01-01', 'end_date is before start_date'],
  ['start=2020-01-02&end=2020-01-01', 'must be after its start'],
  ['start=yesterday', 'start: Expected a date'],
])('%s is refused alike everywhere', async (query, message) => {
  for (const path of [
    '/drives',
    '/alerts',
    '/mileage/daily',
    '/export/drives',
    '/system/api-usage/history',
  ]) {
    const { status, body } = await alice.get(`${path}?${query}`);
    expect([status, JSON.stringify(body)], path).toEqual([400, expect.stringContaining(message)]);
  }
});

test.each([
  ['/drives?', `from=${time(0)}`, 'start_date', '2020-01-02'],
  ['/drives?', `to=${time(60)}`, 'end', '2019-01-01'],
  ['/vehicles/{car}/tire-leaks?', 'end_date=2019-12-31', 'to', time(-9999)],
  ['/mileage/daily?', 'start_date=2019-12-31', 'start', '2020-01-02'],
  ['/export/drives?format=json&', 'start=2019-12-31', 'from', time(200)],
])('%s%s wins over %s, which that route once did not read', async (route, kept, name, value) => {
  const path = route.replace('{car}', String(cars[0]));
  const both = `${path}${kept}&${name}=${value}`;
  const { body, headers } = await alice.get(both);
  expect(body).not.toEqual([]);
  expect([body, headers.get('ignored-fields')]).toEqual([await get(path + kept), name]);
  expect((await strictly().get(both)).body.details.fields).toMatchObject([{ field: name }]);
});

test('two spellings are refused where neither has precedence, and in GraphQL', async () => {
  for (const path of [
    `/mileage/daily?start_date=2020-01-01&from=${time(0)}`,
    '/drives?end=2020-01-01&end_date=2020-01-01',
  ])
    expect((await alice.get(path)).body.error).toContain('not both');
  const { errors } = await alice.graphql(`{ drives(from: "${time(0)}", startDate: "2020-01-01") { id } }`);
  expect(errors[0].extensions.fields).toMatchObject([{ field: 'startDate' }]);
});

test('an export takes the filters of its list, and names those of another', async () => {
  const idsOf = (found: { id: number }[]) => found.map(({ id }) => id).sort((a, b) => a - b);
  const [fence] = await get('/geofences');
  const { body, headers } = await alice.get('/export/drives?format=json&min_cost=5&sort=distance_m');
  expect([body.length, headers.get('ignored-fields')]).toEqual([6, 'sort, min_cost']);
  for (const filter of ['end_place=stop+2', `geofence_id=${fence.id}`, 'q=3&min_distance_m=1']) {
    const listed = idsOf(await get('/drives', filter));
    expect([2, 4]).toContain(listed.length);
    expect(idsOf(await get('/export/drives?format=json', filter)), filter).toEqual(listed);
  }
  const charge = await rows.insert('charges');
  await app.services.db.query('update charges set cost = 7');
  expect(idsOf(await get('/export/charging?format=json&min_cost=7'))).toEqual([charge]);
  expect(await get('/export/charging?format=json&min_cost=8')).toEqual([]);
  const foreign = { type: 'drives', geofence_id: fence.id, name: 'Theirs', cron: '0 0 1 1 *' };
  for (const path of ['/export/jobs', '/scheduled-exports'])
    expect((await app.as('bob').post(path, foreign)).status).toBe(403);
});

test('GraphQL and tRPC take the spellings', async () => {
  const { data } = await alice.graphql(
    '{ on: drives(endDate: "2019-12-31") { id } later: drives(start: "2020-01-01") { id } }',
  );
  expect([data.on.length, data.later.length]).toEqual([6, 0]);
  const reply = await get('/trpc/drives.list', `input=${JSON.stringify({ start_date: '2020-01-01' })}`);
  expect(reply.result.data).toEqual([]);
});

test.each(['/notifications/logs', '/automations/history', '/export/jobs', '/alerts'])(
  '%s narrows to a vehicle or a group',
  async (path) => {
    expect(await get(path, `vehicle_id=${cars[0]}`)).toHaveLength(3);
    expect(await get(path, `vehicle_id=${cars[1]}`)).toEqual([]);
    expect(await get(path, `group_id=${group}`)).toEqual([]);
    expect((await app.as('bob').get(`${path}?group_id=${group}`)).status).toBe(403);
  },
);

test('the audit log, rules and "read all" narrow too', async () => {
  await succeeds(
    alice.post('/alerts/rules', { name: 'Low', type: 'battery_low', threshold: 20, group_id: group }),
  );
  expect(await get('/alerts/rules', `vehicle_id=${cars[0]}`)).toEqual([]);
  expect(await get('/alerts/rules', `vehicle_id=${cars[1]}`)).toHaveLength(1);
  expect(await get('/system/audit', `group_id=${group}`)).toEqual(
    await get('/system/audit', `vehicle_id=${cars[1]}`),
  );
  await succeeds(alice.post('/alerts/read-all', { group_id: group }));
  expect(await get('/alerts', 'read=false')).toHaveLength(3);
  await succeeds(alice.post('/alerts/read-all'));
  expect(await get('/alerts', 'read=false')).toEqual([]);
});

test('a download, a job and a schedule export the same drives for the same filter', async () => {
  const [second] = await get('/drives', `group_id=${group}`);
  const [first] = await get('/drives', `vehicle_id=${cars[0]}`);
  for (const { id } of [first, second])
    await alice.patch(`/drives/${id}`, { tags: ['client'], purpose: 'business' });
  const filter = { type: 'drives', format: 'json', group_id: group, tag: 'client' };
  const fileOf = async ({ id }: { id: number }) => {
    await vi.waitFor(async () => expect((await get(`/export/jobs/${id}`)).status).toBe('completed'), {
      timeout: 20_000,
    });
    return get(`/export/jobs/${id}/download`);
  };
  const schedule = await succeeds(
    alice.post('/scheduled-exports', { ...filter, name: 'Clients', cron: '0 0 1 1 *' }),
  );
  const change = (body: object) => succeeds(alice.patch(`/scheduled-exports/${schedule.id}`, body));
  expect((await change({ keep: 2 })).filter).toEqual({ tag: 'client' });
  for (const file of [
    await get('/export/drives', `format=json&group_id=${group}&purpose=business&end_date=2019-12-31`),
    await fileOf(await succeeds(alice.post('/export/jobs', { ...filter, from: time(0) }))),
    await fileOf(await succeeds(alice.post(`/scheduled-exports/${schedule.id}/run`))),
  ])
    expect(file).toMatchObject([{ id: second.id }]);
  expect((await change({ tag: null })).filter).toEqual({});
  expect(await get('/export/logbook', 'format=json&classified=true')).toHaveLength(2);
  expect((await strictly().get('/export/positions?purpose=business')).status).toBe(400);
  expect((await alice.get(`/export/account?group_id=${group}`)).status).toBe(400);
  expect((await app.as('bob').post('/export/jobs', filter)).status).toBe(403);
});

test('rows that arrive between pages shift nothing', async () => {
  const alerts = await get('/alerts');
  expect((await walk('/alerts', 1, () => rows.insert('alerts'))).flat()).toEqual(alerts);

  // The new drive takes the last place to the top.
  const places = await get('/locations');
  const [vin] = vins as [string];
  const arrive = () =>
    app.ingest(
      [...drive(vin, 150, 40.3, 40.4), ...drive(vin, 180, 40.4, 40.3), ...signals(vin, 220, { Gear: 'P' })],
      alice,
    );
  expect((await walk('/locations', 1, arrive)).flat()).toEqual(places);
  expect((await get('/locations'))[0].name).toBe(places.at(-1).name);
});
