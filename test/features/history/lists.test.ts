import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { formatTimestamp, HOUR, MINUTE, toMicros } from '../../../src/domain/time.js';
import {
  ChargeEntity,
  DriveEntity,
  GapEntity,
  listTrips,
  StateEntity,
} from '../../../src/features/history/index.js';
import { statePeriods } from '../../../src/features/history/totals/totals.sql.js';
import { partsOfPage } from '../../../src/features/insight/diary/window.js';
import { findParks } from '../../../src/features/insight/sessions.sql.js';
import { cursorOf, findPage, listOrder, slicePage } from '../../../src/platform/procedure/index.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { newVin } from '../../support/scenarios.js';

const START = toMicros('2026-01-01T00:00:00Z');
const HEADERS = { 'X-Forwarded-User': 'alice' };
const PLACES = ['Café Zürich', 'Home', 'Home Depot', 'ŁÓDŹ Straße', 'МОСКВА', null];
const NOTES = ['100% done', '100 done', 'a_b', 'axb', 'c\\d', null];

let app: TestApp;
let alice: ReturnType<TestApp['as']>;
const cars: number[] = [];

/** Each pair starts a microsecond apart, and both cars at the same times. */
function span(vehicle_id: number, index: number, hour = 0) {
  const from = START + Math.floor(index / 2) * 24 * HOUR + hour * HOUR + (index % 2);
  const times = { started_at: formatTimestamp(from), ended_at: formatTimestamp(from + 10 * MINUTE) };
  return { vehicle_id, digest: '', settled_at: 0, ...times };
}

beforeAll(async () => {
  const env = { FORWARD_AUTH_HEADER: 'X-Forwarded-User', RATE_LIMIT_PER_MIN: '0' };
  app = await startApp({ env, clock: new ManualClock('2026-03-01T00:00:00Z') });
  alice = app.as('alice');
  const { db } = app.services;
  for (const vin of [newVin(), newVin()]) {
    await app.ingest([{ vin, field: 'Soc', value: 50, ts: '2025-12-31T00:00:00Z' }], alice);
    const car = await app.vehicleId(vin);
    cars.push(car);
    await db.em().nativeDelete(StateEntity, { vehicle_id: car });
    for (const [index, place] of PLACES.entries()) {
      const amount = [0.1 + 0.2, 5, null][index % 3];
      await db.insert(DriveEntity, {
        ...span(car, index),
        duration_s: 600,
        distance_m: amount,
        energy_used_wh: index,
        start_place: 'Work',
        end_place: place,
        end_latitude: 48 + index / 100,
        end_longitude: 11,
        notes: NOTES[index],
        tags: index === 5 ? ['Été'] : [],
      });
      await db.insert(ChargeEntity, {
        ...span(car, index, 8),
        duration_s: 600,
        inferred: false,
        place,
        cost: amount,
        currency: amount && 'EUR',
        energy_added_wh: index,
        charger_type: index < 2 ? 'dc' : 'ac',
        latitude: 48 + index / 100,
        longitude: 11,
      });
      await db.insert(GapEntity, { ...span(car, index, 8), distance_m: 1 });
      await db.insert(StateEntity, { ...span(car, index * 2), state: 'parked' });
    }
    for (const name of ['One', 'Two'])
      await alice.post('/trips', { vehicle_id: car, name, start_date: '2026-01-01', end_date: '2026-01-02' });
  }
});
afterAll(() => app.stop());

const nextOf = ({ headers }: { headers: Headers }) =>
  /^<(\/.*)>; rel="next"$/.exec(headers.get('link') ?? '')?.[1];

async function list(path: string) {
  const { status, body } = await alice.get(path);
  expect(status, JSON.stringify(body)).toBe(200);
  return body;
}

async function walk(path: string, betweenPages?: (page: never[]) => Promise<unknown>) {
  const rows = [];
  for (let next: string | undefined = `/api/v1${path}`; next; ) {
    const reply = await alice.get(next.slice('/api/v1'.length));
    const page = reply.body.drives ?? reply.body;
    expect(page.length, JSON.stringify(page)).toBeGreaterThan(0);
    rows.push(...page);
    await betweenPages?.(page);
    next = nextOf(reply);
  }
  return rows;
}

async function graphql(query: string) {
  const { body } = await alice.post('/graphql', { query });
  expect(body.errors).toBeUndefined();
  return body.data;
}

describe('following the links', () => {
  it.each([
    '/drives?',
    '/drives?order=asc',
    '/charging?charger_type=ac',
    '/vehicles/CAR/gaps?',
    '/vehicles/CAR/diary?',
    '/vehicles/CAR/diary?from=2026-01-01T08:05:00Z&to=2026-01-03T00:05:00Z',
    '/trips?',
    '/states/timeline?',
    '/states/daily?date=2026-01-02',
    '/vampire-drain?',
  ])('gives each row of %s once', async (pattern) => {
    const path = pattern.replace('CAR', String(cars[0]));
    const all = await list(path);
    expect(all.length).toBeGreaterThan(1);
    expect(await walk(`${path}&limit=1`)).toEqual(all);
    expect(await walk(`${path}&limit=3&offset=1`)).toEqual(all.slice(1));
  });

  it.each([
    ['/drives', 'distance_m'],
    ['/charging', 'cost'],
  ])('sorts %s by %s, with the unknown last', async (path, sort) => {
    for (const [order, known] of Object.entries({ asc: [0.1 + 0.2, 5], desc: [5, 0.1 + 0.2] })) {
      const rows = await walk(`${path}?sort=${sort}&order=${order}&limit=3`);
      expect(rows.map((row) => row[sort])).toEqual([...known, null].flatMap((one) => Array(4).fill(one)));
      expect(new Set(rows.map(({ id }) => id)).size).toBe(12);
    }
  });

  it("pages a vehicle's own route under any sort", async () => {
    const query = 'sort=distance_m&min_energy_wh=1';
    expect(await walk(`/vehicles/${cars[0]}/drives?${query}&limit=2`)).toEqual(
      await list(`/drives?vehicle_id=${cars[0]}&${query}`),
    );
  });

  it('is not moved by rows that come and go', async () => {
    const { db } = app.services;
    const path = `/vehicles/${cars[1]}/gaps`;
    const before = await list(path);
    const rows = await walk(`${path}?limit=2`, async (page: { id: number }[]) => {
      await db.em().nativeDelete(GapEntity, { id: page.at(-1)?.id });
      for (const index of [20, 21]) await db.insert(GapEntity, { ...span(cars[1], index), distance_m: 1 });
    });
    expect(rows).toEqual(before);
  });

  it('holds the default period of the states still', async () => {
    const path = `/states/timeline?vehicle_id=${cars[1]}`;
    const before = await list(path);
    const later = { ...span(cars[1], 64), state: 'asleep' } as const;
    let added: Promise<unknown> | undefined;
    const rows = await walk(`${path}&limit=1`, () => (added ??= app.services.db.insert(StateEntity, later)));
    expect(rows).toMatchObject([...before, { state: 'asleep' }]);
  });

  it.each(['input={"limit":5,"offset":1}', 'batch=1&input={"0":{"limit":5,"offset":1}}'])(
    'works over tRPC with %s',
    async (query) => {
      const rows = [];
      for (let next: string | undefined = `/api/v1/trpc/drives.list?${query}`; next; ) {
        const reply = await fetch(new URL(next, app.url), { headers: HEADERS });
        rows.push(...[await reply.json()].flat()[0].result.data);
        next = nextOf(reply);
      }
      expect(rows).toEqual(await list('/drives?offset=1'));
    },
  );
});

it('counts the rows of all pages', async () => {
  const { db, clock } = app.services;
  const scope = { vehicleIds: cars, zone: 'UTC' };
  const one = { limit: 1, offset: 0 };
  const readers = {
    '/trips': (ctx) => listTrips(db, scope, one, ctx),
    '/states/timeline': (ctx) => statePeriods(ctx, db, scope, clock.now(), one),
    '/vampire-drain': (ctx) => findParks(ctx, db, cars, { ...one, min_hours: 6 }),
    [`/vehicles/${cars[0]}/diary`]: (ctx) => partsOfPage(ctx, db, { ...one, vehicle_id: cars[0] }),
  };
  for (const [path, read] of Object.entries(readers)) {
    const page = {} as { count(): Promise<number> };
    await read({ page });
    expect(await page.count(), path).toBe((await list(path)).length);
  }
});

it('refuses a cursor that is malformed, or of another list or sort', async () => {
  const link = nextOf(await alice.get('/drives?limit=1'));
  const after = new URL(link as string, app.url).searchParams.get('after');
  const order = listOrder('drive', { started_at: 'time desc', id: 'int desc' });
  const refusals = {
    [`/charging?after=${after}`]: 'another list',
    [`/drives?order=asc&after=${after}`]: 'another sort',
    [`/drives?after=${after?.slice(0, -3)}`]: 'not a cursor',
    [`/drives?after=${cursorOf(order, { started_at: '2026-02-30T00:00:00Z', id: 1 })}`]: 'not a cursor',
    '/trips?after=%7B': 'not a cursor',
  };
  for (const [path, message] of Object.entries(refusals)) {
    const { status, body } = await alice.get(path);
    expect([status, JSON.stringify(body)]).toEqual([400, expect.stringContaining(message)]);
  }
});

it.each(['asc', 'desc'] as const)('pages entities and rows in memory as SQL does, %s', async (way) => {
  const order = listOrder('test', { cost: `number? ${way}`, started_at: `time ${way}`, id: `int ${way}` });
  const all = await list(`/charging?sort=cost&order=${way}`);
  const readers = [
    (ctx, input) => findPage(ctx, order, input, { db: app.services.db, entity: ChargeEntity, where: {} }),
    (ctx, input) => slicePage(ctx, order, input, all.toReversed()),
  ];
  for (const read of readers) {
    const ids = [];
    const page = {} as { next?: string; count(): Promise<number> };
    do ids.push(...(await read({ page }, { limit: 1, after: page.next })).map(({ id }) => id));
    while (page.next);
    expect(ids).toEqual(all.map(({ id }) => id));
    expect(await page.count()).toBe(12);
  }
});

describe('filters', () => {
  const matches = async (path: string, query: string) =>
    (await list(`${path}?vehicle_id=${cars[0]}&order=asc&${query}`)).map(
      (row) => row.energy_used_wh ?? row.energy_added_wh,
    );

  it.each([
    ['/drives', 'place=home', [1]],
    ['/drives', 'place=work', [0, 1, 2, 3, 4, 5]],
    ['/drives', 'end_place=work', []],
    ['/drives', 'start_place=WORK&end_place=cafe zurich', [0]],
    ['/drives', 'q=home', [1, 2]],
    ['/drives', 'q=strasse lodz', [3]],
    ['/drives', 'q=москва', [4]],
    ['/drives', 'q=ete', [5]],
    ['/drives', 'q=ZÜR done', [0]],
    ['/drives', 'q=100%25', [0]],
    ['/drives', 'q=a_b', [2]],
    ['/drives', 'q=%5C', [4]],
    ['/drives', 'min_distance_m=5', [1, 4]],
    ['/drives', 'max_distance_m=1&max_energy_wh=2', [0]],
    ['/drives', 'min_duration_s=601', []],
    ['/charging', 'charger_type=dc', [0, 1]],
    ['/charging', 'min_cost=1&max_cost=5&currency=eur', [1, 4]],
    ['/charging', 'min_energy_wh=4', [4, 5]],
    ['/charging', 'place=Łódź straße', [3]],
    ['/charging', 'q=depot', [2]],
  ])('%s?%s', async (path, query, expected) => {
    expect(await matches(path, query)).toEqual(expected);
  });

  it("narrow a GraphQL relation, in one statement for all of the caller's cars", async () => {
    const query = vi.spyOn(app.services.db, 'query');
    const { vehicles } = await graphql(
      '{ vehicles { drives(q: "home", sort: energy_used_wh, limit: 1) { energyUsedWh } } }',
    );
    const reads = query.mock.calls.filter(([text]) => text.includes('from drives'));
    query.mockRestore();
    expect(vehicles).toEqual(cars.map(() => ({ drives: [{ energyUsedWh: 2 }] })));
    expect(reads).toHaveLength(1);
  });

  it("take the caller's own geofence only", async () => {
    const fence = { name: 'Yard', latitude: 48.02, longitude: 11, radius: 1120 };
    const query = `geofence_id=${(await alice.post('/geofences', fence)).body.id}`;
    for (const path of ['/drives', '/charging']) {
      expect(await matches(path, query)).toEqual([1, 2, 3]);
      expect(await matches(path, 'geofence_id=999')).toEqual([]);
      expect((await app.as('bob').get(`${path}?${query}`)).status).toBe(403);
    }
  });
});
