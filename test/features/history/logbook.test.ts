import { afterAll, beforeAll, expect, it } from 'vitest';
import { distanceBetween } from '../../../src/domain/geometry.js';
import { startApp, type TestApp } from '../../support/app.js';
import { newVin } from '../../support/scenarios.js';

const vin = newVin();
const at = (minute: number, values: object) =>
  Object.entries(values).map(([field, value]) => ({
    vin,
    field,
    value,
    ts: new Date(Date.UTC(2026, 0, 31, 12, minute)).toISOString(),
  }));
const place = (mile: number) => ({ latitude: 40 + mile * 0.01447, longitude: 9 });
const trip = (minute: number, mile: number, kwh: number) =>
  Array.from({ length: 11 }, (_, i) =>
    at(minute + i, {
      Gear: i < 10 ? 'D' : 'P',
      VehicleSpeed: i < 10 ? 30 : 0,
      Odometer: 1000 + mile + i / 2,
      Location: place(mile + i / 2),
      EnergyRemaining: kwh - i / 10,
      BatteryLevel: kwh - i / 10,
    }),
  ).flat();

let app: TestApp;
let alice: ReturnType<TestApp['as']>;
let bob: typeof alice;
let car: number;
let ids: number[];

beforeAll(async () => {
  app = await startApp({ env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User', RATE_LIMIT_PER_MIN: '0' } });
  [alice, bob] = [app.as('alice'), app.as('bob')];
  const sentry = [...at(10, { SentryMode: 'Armed' }), ...at(370, { SentryMode: 'Off' })];
  await app.ingest(
    [...trip(0, 0, 60), ...sentry, ...trip(610, 5, 57), ...trip(626, 10, 56), ...at(700, { Gear: 'P' })],
    alice,
  );
  car = await app.vehicleId(vin);
  ids = (await alice.get('/drives')).body.map(({ id }) => id).reverse();
});
afterAll(() => app.stop());

it('links each page of drives to the next', async () => {
  const first = await alice.get(`/drives?vehicle_id=${car}&limit=1&offset=1`);
  const next = /^<\/api\/v1(.*)>; rel="next"$/.exec(first.headers.get('link') ?? '')?.[1] as string;
  const last = await alice.get(next);
  expect([...first.body, ...last.body].map(({ id }) => id)).toEqual([ids[1], ids[0]]);
  expect(last.headers.get('link')).toBeNull();
});

it('measures the loss of a long stay, with what was on', async () => {
  expect((await alice.get('/vampire-drain')).body).toMatchObject([
    { duration_hours: 10, energy_lost_wh: 2000, sentry_on_s: 21_600, climate_on_s: null },
  ]);
  expect((await alice.get('/vampire-drain/stats')).body).toMatchObject({
    total_events: 1,
    sentry_drain_rate_w: 200,
    idle_drain_rate_w: null,
  });
  expect((await alice.get('/vampire-drain?offset=1')).body).toEqual([]);
  expect((await bob.get('/vampire-drain/stats')).body).toMatchObject({
    total_events: 0,
    worst_drain_wh: null,
  });
});

it('annotates, filters and totals drives', async () => {
  const path = `/drives/${ids[0]}`;
  await alice.put(path, { notes: 'Client', tags: ['a,"b"', 'a,"b"'] });
  expect((await alice.patch(path, { purpose: 'business' })).body).toMatchObject({
    notes: 'Client',
    tags: ['a,"b"'],
  });
  expect((await alice.get('/drives?tag=a,"b"')).body).toMatchObject([{ id: ids[0] }]);
  expect((await alice.get('/drives?classified=false')).body).toHaveLength(2);
  expect((await alice.get('/logbook/totals?timezone=Asia/Tokyo')).body).toMatchObject([
    { period_start: '2026-02-01', purpose: null, drives: 2 },
    { period_start: '2026-01-01', purpose: 'business', drives: 1 },
  ]);
  expect((await alice.patch(path, { purpose: 'fun' })).status).toBe(400);
  expect((await alice.put(path, {})).body).toMatchObject({ notes: null, tags: [], purpose: null });
});

it('hides the same ends in every link, and keeps tokens secret', async () => {
  const share = async () => (await alice.post(`/drives/${ids[0]}/share`, {})).body;
  const [first, second] = [await share(), await share()];
  const { body } = await app.get(`/share/${first.token}`);
  expect((await app.get(`/share/${second.token}`)).body).toEqual(body);
  expect(distanceBetween(body.drive.route[0], place(0))).toBeGreaterThan(300);
  expect(distanceBetween(body.drive.route.at(-1), place(5))).toBeGreaterThan(300);
  expect(JSON.stringify(body)).not.toMatch(/vin|id"|odometer|place/);

  expect((await bob.delete(`/shares/${first.token}`)).status).toBe(404);
  await alice.delete(`/shares/${first.token}`);
  await app.services.db.query("update drive_links set expires_at = '2020-01-01'");
  for (const { token } of [first, second]) expect((await app.get(`/share/${token}`)).status).toBe(404);
  expect((await alice.delete(`/drives/${ids[0]}/shares/${second.id}`)).status).toBe(200);
  const stored = await app.services.db.query('select * from audit_log');
  expect(JSON.stringify([stored, app.logLines])).not.toContain(first.token);
});

it("ends a link with its maker's access", async () => {
  const grant = await alice.post(`/vehicles/${car}/shares`, { subject: 'bob', level: 'driver' });
  expect(grant.body).toHaveProperty('id');
  expect((await bob.patch(`/drives/${ids[0]}`, { notes: 'Mine' })).status).toBe(200);
  const { token } = (await bob.post(`/drives/${ids[0]}/share`, {})).body;
  expect((await app.get(`/share/${token}`)).status).toBe(200);
  await alice.delete(`/vehicles/${car}/shares/${grant.body.id}`);
  expect((await app.get(`/share/${token}`)).status).toBe(404);
});

it('keeps the notes, tags and links of both drives when late data merges them', async () => {
  await alice.put(`/drives/${ids[1]}`, { notes: 'Out', tags: ['x'], purpose: 'business' });
  await alice.put(`/drives/${ids[2]}`, { notes: 'On', tags: ['x', 'y'] });
  for (const id of ids.slice(1)) await alice.post(`/drives/${id}/share`, {});
  const late = [620, 621, 622, 623, 624, 625].flatMap((minute) =>
    at(minute, { Gear: 'D', VehicleSpeed: 5 }).map((signal) => ({
      ...signal,
      ts: signal.ts.replace(':00.', ':05.'),
    })),
  );
  await app.ingest(late, alice);
  const [merged, ...rest] = (await alice.get('/drives')).body;
  expect(rest).toMatchObject([{ notes: 'Mine' }]);
  expect(merged).toMatchObject({ tags: ['x', 'y'], purpose: 'business' });
  expect(merged.notes.split('\n\n').sort()).toEqual(['On', 'Out']);
  expect((await alice.get(`/drives/${merged.id}/shares`)).body).toHaveLength(2);
});
