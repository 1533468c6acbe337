import { EventEmitter, once } from 'node:events';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createClient } from '../../../clients/typescript/src/index.js';
import { startApp, type TestApp } from '../../support/app.js';
import { van, vinOfVan } from '../../support/vans.js';

const VANS = 120;
const ago = (hours: number) => new Date(Date.now() - hours * 3_600_000).toISOString();
const SPECIAL: Record<number, Record<string, unknown>> = {
  1: { VehicleName: 'Zoë' },
  2: { BatteryLevel: 15 },
  3: { BatteryLevel: 4 },
  4: { BatteryLevel: 2, DetailedChargeState: 'DetailedChargeStateCharging', ACChargingPower: 11 },
  5: { TpmsSoftWarnings: { FrontLeft: true } },
  6: { Locked: false },
  8: { DetailedChargeState: 'DetailedChargeStateNoPower' },
  10: { Locked: false },
  11: { Location: { latitude: -17, longitude: 179.5 } },
};
const HOURS_AGO: Record<number, number> = { 6: 2, 9: 100, 12: 200 };

let app: TestApp;
const get = async (path: string) => (await app.get(path)).body;
const names = async (query: string) => (await get(`/vehicles?${query}`)).map((car) => car.display_name);
const idOf = (n: number) => app.vehicleId(vinOfVan(n));

beforeAll(async () => {
  app = await startApp();
  const numbers = Array.from({ length: VANS }, (_, n) => n + 1);
  await app.ingest(
    numbers.flatMap((n) => van(n, ago(HOURS_AGO[n] ?? 0.01), { BatteryLevel: 50, ...SPECIAL[n] })),
  );
  await app.patch(`/vehicles/${await idOf(20)}`, { labels: { plate: 'M-ÜX 7345', driver: 'Søren' } });
});
afterAll(() => app.stop());

describe('a search', () => {
  it('gives the best match first, and none by chance', async () => {
    expect(await names('q=Van 7')).toEqual(['Van 7', ...Array.from({ length: 10 }, (_, n) => `Van 7${n}`)]);
    expect(await names('q=van 3')).toHaveLength(11);
    expect((await names('q=7&limit=1'))[0]).toBe('Van 7');
    expect(await names('q=%25')).toEqual([]);
  });

  it.each([
    ['zoe', 'Zoë'],
    ['ZOË ', 'Zoë'],
    ['mux7345', 'Van 20'],
    ['m-ux 73', 'Van 20'],
    ['soren', 'Van 20'],
    ['000113', 'Van 113'],
    [vinOfVan(42).toLowerCase(), 'Van 42'],
  ])('for "%s" finds only %s', async (text, name) => {
    expect(await names(`q=${encodeURIComponent(text)}`)).toEqual([name]);
  });

  it('follows labels, signals, new cars and deleted ones at once', async () => {
    await app.patch(`/vehicles/${await idOf(21)}`, { labels: { plate: 'HH-A 1' } });
    expect(await names('q=hh-a')).toEqual(['Van 21']);
    await app.ingest(van(500, ago(0.01), { VehicleName: 'Otto' }));
    expect(await names('q=otto')).toEqual(['Otto']);
    await app.ingest(van(500, ago(0), { VehicleName: 'Ottilie' }));
    expect(await names('q=ott')).toEqual(['Ottilie']);
    await app.delete(`/vehicles/${await idOf(500)}`);
    expect(await names('q=ott')).toEqual([]);
  });
});

it('sorts names as people count, and pages by cursor in each order', async () => {
  expect(await names('sort=name&limit=3&offset=7')).toEqual(['Van 9', 'Van 10', 'Van 11']);
  expect(await names('sort=battery_level&limit=3')).toEqual(['Van 4', 'Van 3', 'Van 2']);
  expect(await names('sort=last_seen_at&limit=2')).toEqual(['Van 12', 'Van 9']);
  for (const query of ['sort=name&order=desc', 'sort=battery_level', 'q=van']) {
    const paged: string[] = [];
    for (let path: string | undefined = `/vehicles?${query}&limit=50`; path; ) {
      const { body, headers } = await app.get(path);
      paged.push(...body.map((car) => car.display_name));
      path = /<\/api\/v1(.*)>/.exec(headers.get('link') ?? '')?.[1];
    }
    expect(paged).toEqual(await names(query));
  }
});

it('says which cars need attention and why, the most pressing first', async () => {
  expect((await get('/fleet/attention')).map(({ name, reasons }) => `${name}: ${reasons}`)).toEqual([
    'Van 3: low_battery',
    'Van 2: low_battery',
    'Van 5: tire_pressure',
    'Van 8: no_power',
    'Van 6: unlocked',
    'Van 12: silent',
    'Van 9: silent',
  ]);
  const summary = await get('/fleet/summary');
  expect(summary).toMatchObject({ count: VANS, states: { charging: 1 }, attention: { any: 7, silent: 2 } });
  expect(Object.values<number>(summary.states).reduce((sum, count) => sum + count)).toBe(VANS);
  expect(await names('state=charging')).toEqual(['Van 4']);
  expect((await get('/fleet/summary?attention=no_power&with_ids=true')).ids).toEqual([await idOf(8)]);
});

it('clusters every car, more finely in a smaller area, and across the date line', async () => {
  const total = (clusters: { count: number }[]) => clusters.reduce((sum, { count }) => sum + count, 0);
  const world = await get('/fleet/clusters');
  const near = await get('/fleet/clusters?south=47&west=7&north=54&east=14');
  expect([total(world), total(near)]).toEqual([VANS, VANS - 1]);
  expect(near.length).toBeGreaterThan(world.length);
  expect(await get('/fleet/clusters?south=-20&west=170&north=0&east=-170')).toMatchObject([
    { count: 1, name: 'Van 11', vehicle_id: await idOf(11) },
  ]);
});

it('streams the signals and records of the named cars alone', async () => {
  const [other, wanted] = [await idOf(30), await idOf(31)];
  const stop = new AbortController();
  const cursors = new EventEmitter();
  const opened = once(cursors, 'cursor');
  const stream = createClient({ url: app.url }).events.stream(
    { signals_of: [wanted], records_of: [wanted] },
    { signal: stop.signal, onCursor: () => cursors.emit('cursor') },
  );
  const seen = (async () => {
    const events: { event: string; vehicle_id: number | null }[] = [];
    for await (const event of stream) {
      events.push(event);
      if (event.event === 'state' && event.vehicle_id === wanted) break;
    }
    return events;
  })();
  await opened;
  for (const n of [30, 31]) await app.ingest(van(n, ago(0), { ...SPECIAL[4], BatteryLevel: 51 }));
  const events = await seen;
  stop.abort();
  expect(events.some(({ event }) => event === 'signal')).toBe(true);
  expect(events.filter(({ vehicle_id }) => vehicle_id === other)).toEqual([]);
});
