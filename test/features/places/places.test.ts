import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { geofenceAt } from '../../../src/domain/geofence.js';
import { MINUTE, SECOND } from '../../../src/domain/time.js';
import { lookUpNextAddress, lookupInterval } from '../../../src/features/places/names/nominatim.js';
import { nearestTown } from '../../../src/features/places/names/towns.js';
import { startApp, type TestApp } from '../../support/app.js';
import { JumpingClock } from '../../support/jumping-clock.js';

const VIN = '5YJ3E1EA7KF000001';
const SUNNYVALE = { latitude: 37.3688, longitude: -122.0363 };
const PALO_ALTO = { latitude: 37.4419, longitude: -122.143 };
const clock = new JumpingClock('2026-03-03T00:00:00Z');
const lookups: { url: string; agent: string }[] = [];
let status = 200;
const nominatim = createServer(({ url = '', headers }, response) => {
  lookups.push({ url, agent: headers['user-agent'] ?? '' });
  const found = {
    display_name: 'Long',
    address: { road: 'Hamilton Avenue', house_number: '250', city: 'Palo Alto' },
  };
  response
    .writeHead(status)
    .end(JSON.stringify(url.includes('lat=37.4419') ? found : { error: 'Unable to geocode' }));
});
let app: TestApp;
let alice: ReturnType<TestApp['as']>;
let bob: typeof alice;

function drive(hour: number, from: object, to: object, odometer: number) {
  const at = (minute: number, values: object) =>
    Object.entries(values).map(([field, value]) => ({
      vin: VIN,
      field,
      value,
      ts: new Date(Date.UTC(2026, 2, 2, hour, minute)).toISOString(),
    }));
  return [
    ...at(0, { Gear: 'ShiftStateP', Location: from, Odometer: odometer, VehicleSpeed: 0 }),
    ...at(1, { Gear: 'ShiftStateD', Location: from, Odometer: odometer, VehicleSpeed: 40 }),
    ...at(10, { Gear: 'ShiftStateP', Location: to, Odometer: odometer + 8, VehicleSpeed: 0 }),
  ];
}

const routes = async (): Promise<string[]> =>
  (await alice.get('/drives')).body
    .map((one: Record<string, string>) => `${one.start_place} > ${one.end_place}`)
    .reverse();
const visits = async (client = alice): Promise<string[]> =>
  (await client.get('/locations')).body.map(
    (one: Record<string, string>) => `${one.name} ${one.visit_count}`,
  );

beforeAll(async () => {
  await once(nominatim.listen(0, '127.0.0.1'), 'listening');
  const NOMINATIM_URL = `http://127.0.0.1:${(nominatim.address() as AddressInfo).port}/osm`;
  app = await startApp({ clock, env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User', NOMINATIM_URL } });
  [alice, bob] = [app.as('alice'), app.as('bob')];
  await app.ingest(
    [
      ...drive(8, SUNNYVALE, PALO_ALTO, 100),
      ...drive(10, PALO_ALTO, SUNNYVALE, 108),
      ...drive(12, SUNNYVALE, PALO_ALTO, 116),
    ],
    alice,
  );
});
afterAll(async () => {
  await app.stop();
  nominatim.close();
});

test('stops are clusters, which page, and a circle counts what it holds', async () => {
  const clusters = (await alice.get('/locations/clusters')).body;
  const at = ({ latitude, longitude }) => ({
    latitude: expect.closeTo(latitude),
    longitude: expect.closeTo(longitude),
  });
  expect(clusters).toMatchObject([
    { ...at(PALO_ALTO), visit_count: 2, radius: 50, geofence_id: null },
    { ...at(SUNNYVALE), visit_count: 1 },
  ]);
  expect((await alice.get('/locations/clusters?limit=1&offset=1')).body).toEqual([clusters[1]]);
  expect((await bob.get('/locations/clusters')).body).toEqual([]);
  const within = async (radius: number, client = alice) =>
    (await client.get(`/locations/circle?latitude=37.3688&longitude=-122.0363&radius=${radius}`)).body;
  expect(await within(12_000)).toEqual({ charge_count: 0, visit_count: 1 });
  expect(await within(13_000)).toEqual({ charge_count: 0, visit_count: 3 });
  expect(await within(13_000, bob)).toEqual({ charge_count: 0, visit_count: 0 });
});

test('the nearest centre wins, across the date line too', () => {
  const wide = { latitude: 0, longitude: 179.99, radius: 5000 };
  const small = { latitude: 0, longitude: -179.99, radius: 100 };
  expect(geofenceAt([wide, small], small)).toBe(small);
  expect(geofenceAt([wide, small], { latitude: 0, longitude: -179.98 })).toBe(wide);
  expect(geofenceAt([wide, small], SUNNYVALE)).toBeUndefined();
});

test('towns are found from the start of the data to its end, and not at sea', async () => {
  expect((await nearestTown({ latitude: 42.4637, longitude: 1.4913 }))?.name).toBe('Sant Julià de Lòria');
  expect((await nearestTown({ latitude: -20.15, longitude: 28.5833 }))?.name).toBe('Bulawayo');
  expect(await nearestTown({ latitude: 0, longitude: -30 })).toBeUndefined();
});

test('a map gets distinct towns within its bounds, also across the 180th meridian', async () => {
  const towns = async (bounds: string): Promise<{ name: string; latitude: number; longitude: number }[]> =>
    (await alice.get(`/locations/towns?${bounds}`)).body;
  const inland = await towns('south=48&west=8&north=50&east=12');
  expect(new Set(inland.map((town) => JSON.stringify(town))).size).toBe(40);
  expect(
    inland.filter((town) => Math.abs(town.latitude - 49) > 1 || Math.abs(town.longitude - 10) > 2),
  ).toEqual([]);
  const pacific = await towns('south=-23&west=176&north=-12&east=-170');
  expect(new Set(pacific.map((town) => Math.sign(town.longitude)))).toEqual(new Set([1, -1]));
  expect(await towns('south=-1&west=-31&north=1&east=-29')).toEqual([]);
  expect((await alice.get('/locations/towns?south=0&west=0&north=91&east=1')).status).toBe(400);
});

test('creating, moving and deleting a geofence renames the past', async () => {
  expect(await visits()).toEqual(['Palo Alto 2', 'Sunnyvale 1']);
  const made = await alice.post('/geofences', { name: 'Work', ...PALO_ALTO, radius: 100, cost_per_kwh: 0.2 });
  expect(made).toMatchObject({ status: 201, body: { cost_per_kwh: 0.2, session_fee: null } });
  expect(await routes()).toEqual(['Sunnyvale > Work', 'Work > Sunnyvale', 'Sunnyvale > Work']);
  expect((await alice.get('/locations?limit=1')).body).toMatchObject([
    { geofence_id: made.body.id, ...PALO_ALTO, last_visited: expect.stringContaining('T12:10') },
  ]);
  const path = `/geofences/${made.body.id}`;
  expect((await bob.get(path)).status).toBe(403);
  expect((await bob.get('/geofences')).body).toEqual([]);
  expect(await visits(bob)).toEqual([]);

  expect((await alice.put(path, { ...SUNNYVALE, session_fee: 1 })).body).toMatchObject({
    name: 'Work',
    cost_per_kwh: 0.2,
    session_fee: 1,
  });
  expect(await visits()).toEqual(['Palo Alto 2', 'Work 1']);
  await alice.delete(path);
  expect(await visits()).toEqual(['Palo Alto 2', 'Sunnyvale 1']);
  expect((await alice.get(path)).status).toBe(404);
});

test.each([{ latitude: 91 }, { longitude: -181 }, { radius: 0 }, { name: ' ' }])(
  '%o is refused by name',
  async (bad) => {
    const reply = await alice.post('/geofences', { name: 'Home', ...SUNNYVALE, radius: 50, ...bad });
    expect(reply.status).toBe(400);
    expect(JSON.stringify(reply.body)).toContain(Object.keys(bad)[0]);
  },
);

test('addresses are paced, retried after a pause and asked for once', async () => {
  const lookUpAfter = (span: number) => {
    clock.jump(span);
    return lookUpNextAddress(app.services);
  };
  status = 429;
  await expect(lookUpAfter(0)).rejects.toThrow('429');
  status = 200;
  await lookUpAfter(14 * MINUTE);
  expect(lookups).toHaveLength(1);
  await lookUpAfter(MINUTE);
  await lookUpAfter(14 * SECOND);
  expect(lookups).toHaveLength(2);
  await lookUpAfter(SECOND);
  expect(await visits()).toEqual(['Hamilton Avenue 250, Palo Alto 2', 'Sunnyvale 1']);
  await app.ingest(drive(14, PALO_ALTO, SUNNYVALE, 124), alice);
  await lookUpAfter(MINUTE);
  expect((await routes())[3]).toBe('Hamilton Avenue 250, Palo Alto > Sunnyvale');
  expect(lookups).toHaveLength(3);
  expect(lookups[0]).toEqual({
    url: expect.stringMatching(/^\/osm\/reverse\?format=jsonv2/),
    agent: expect.stringMatching(/^Voltrail\//),
  });
  expect(lookupInterval('https://nominatim.openstreetmap.org', 1)).toBe(15 * SECOND);
});

test("a new owner's geofences replace the last one's", async () => {
  await alice.post('/geofences', { name: 'Home', ...SUNNYVALE, radius: 100 });
  await bob.post('/geofences', { name: 'Gym', ...PALO_ALTO, radius: 100 });
  await alice.put(`/admin/vehicles/${await app.vehicleId(VIN)}/owner`, { subject: 'bob' });
  await vi.waitFor(async () => expect(await visits(bob)).toEqual(['Gym 2', 'Sunnyvale 2']), 10_000);
});
