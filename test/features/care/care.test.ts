import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { Redactor } from '../../../src/domain/redaction.js';
import { tellOwners } from '../../../src/features/care/service/notices.js';
import { DriveEntity, fillColumns } from '../../../src/features/history/index.js';
import { DeliveryEntity } from '../../../src/features/notify/index.js';
import { accountFile } from '../../../src/features/transfer/account/account-file.js';
import { AccountRecord } from '../../../src/features/transfer/account/account-schema.js';
import { restoreAdditions } from '../../../src/features/transfer/account/additions.js';
import { succeeds as body } from '../../api/access/household.js';
import { startApp, type TestApp } from '../../support/app.js';
import { newVin } from '../../support/scenarios.js';
import { drive, MILE, place } from './drives.js';

const vin = newVin();
// Monday 2 February, 08:00 and 18:00 in Berlin. Five miles then go unseen.
const HISTORY = [
  ...drive(vin, '2026-02-02T07:00:00Z', 1000, 0, 5),
  ...drive(vin, '2026-02-02T17:00:00Z', 1005, 5, 0),
  ...drive(vin, '2026-02-04T07:00:00Z', 1015, 0, 5),
  ...drive(vin, '2026-02-21T07:00:00Z', 1020, 5, 0),
];

let app: TestApp;
let api: ReturnType<TestApp['as']>;
let car: string;
let home: number;
let work: number;

const drives = async () => (await body(api.get('/drives'))).reverse();
const marks = async () => (await drives()).map(({ purpose, driver }) => `${purpose} ${driver}`);

beforeAll(async () => {
  app = await startApp({ env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User', RATE_LIMIT_PER_MIN: '0' } });
  api = app.as('alice');
  await body(api.put('/settings', { timezone: 'Europe/Berlin', currency: 'EUR' }));
  await app.ingest(HISTORY, api);
  const id = await app.vehicleId(vin);
  car = `/vehicles/${id}`;
  await body(api.put(`/admin/vehicles/${id}/owner`, { subject: 'alice' }));
  home = (await body(api.post('/geofences', { name: 'Home', ...place(0), radius: 200 }))).id;
  work = (await body(api.post('/geofences', { name: 'Work', ...place(5), radius: 200 }))).id;
});
afterAll(() => app.stop());

it('tells the owner of a reminder once, and again after the service has moved it on', async () => {
  const config = { url: `${app.url}/healthz` };
  const { services } = app;
  const { id: owner_id } = await body(api.get('/me'));
  await services.channels.add(services.db, owner_id, { name: 'Hook', type: 'webhook', config });
  const told = async () => {
    await Promise.all([tellOwners(services), tellOwners(services)]);
    const rows = await services.db
      .em()
      .find(DeliveryEntity, { event: 'reminder' }, { orderBy: { id: 'asc' } });
    return rows.map(({ message }) => message);
  };
  const rotate = { title: 'Rotation', due_odometer_m: 1_600_000, every_m: 10_000_000, every_months: 240 };
  const { id, status } = await body(api.post(`${car}/reminders`, rotate));
  await body(api.post(`${car}/reminders`, { title: 'Later', due_on: '2190-01-01' }));
  expect(status).toBe('due');
  expect(await told()).toEqual([expect.stringMatching(/^Rotation is due on .* or at 1,600 km\.$/)]);
  await body(api.patch(`/reminders/${id}`, { title: 'Tyre rotation' }));
  expect(await told()).toHaveLength(1);

  const log = (values: object) =>
    body(api.post(`${car}/services`, { title: 'Rotation', reminder_id: id, ...values }));
  const service = await log({ done_on: '2026-02-04', cost: 40.1 });
  expect(service).toMatchObject({ currency: 'EUR', odometer_m: expect.closeTo(1020 * MILE) });
  expect(await log({ done_on: '2020-01-01', cost: 0.2 })).toMatchObject({ odometer_m: null });
  expect(await body(api.get(`/reminders/${id}`))).toMatchObject({
    status: 'upcoming',
    due_on: '2046-02-04',
    due_odometer_m: service.odometer_m + 10_000_000,
    notified_at: null,
  });
  await body(api.patch(`/reminders/${id}`, { due_on: '2026-02-05' }));
  expect(await told()).toHaveLength(2);

  expect((await body(api.get(`${car}/service-costs`))).costs).toEqual([{ currency: 'EUR', amount: 40.3 }]);
  expect(await body(api.get(`${car}/services?start_date=2026-02-04&end_date=2026-02-04`))).toEqual([service]);
  expect((await api.post(`${car}/reminders`, { title: 'Never' })).status).toBe(400);
  expect((await api.post(`${car}/services`, { title: 'Ahead', done_on: '2190-01-01' })).status).toBe(400);
});

it('gives each set of tyres its drives and gaps, and a deleted set’s to none', async () => {
  const add = (name: string, mounted_at?: string) => body(api.post(`${car}/tire-sets`, { name, mounted_at }));
  const summer = await add('Summer', '2026-02-20T00:00:00Z');
  await add('Winter', '2026-01-01T00:00:00Z');
  expect(await add('Spare')).toMatchObject({ distance_m: 0, efficiency_wh_per_m: null, mounted: false });
  const winter = { name: 'Winter', mounted: false, distance_m: expect.closeTo(20 * MILE, 1) };
  expect(await body(api.get(`${car}/tire-sets`))).toMatchObject([
    { name: 'Summer', mounted: true, efficiency_wh_per_m: expect.closeTo(1000 / (5 * MILE), 4) },
    winter,
    {},
  ]);
  const twice = await api.post(`/tire-sets/${summer.id}/mountings`, { mounted_at: '2026-01-01T00:00:00Z' });
  expect(twice.status).toBe(400);
  await body(api.delete(`/tire-sets/${summer.id}`));
  expect(await body(api.get(`${car}/tire-sets`))).toMatchObject([winter, {}]);
});

it('forecasts a lease once its first odometer reading is known', async () => {
  expect(await body(api.get(`${car}/lease`))).toBeNull();
  const terms = {
    starts_on: '2026-01-01',
    ends_on: '2026-12-31',
    allowance_m: 100_000,
    excess_price_per_km: 1,
  };
  expect(await body(api.put(`${car}/lease`, terms))).toMatchObject({
    reason: 'no_start_odometer',
    driven_m: null,
    excess_cost: null,
  });
  const lease = await body(api.patch(`${car}/lease`, { starts_on: '2026-02-02' }));
  expect(lease.driven_m).toBeCloseTo(25 * MILE, 1);
  expect(lease.excess_cost).toBeCloseTo((25 * MILE * (333 / 19.34) - 100_000) / 1000, 0);
  expect((await api.patch(`${car}/lease`, { ends_on: '2025-01-01' })).status).toBe(400);
});

it('marks many drives, finds them by driver, and hides the name from a model', async () => {
  const [first, second] = await drives();
  const changed = await body(api.patch('/drives', { drive_ids: [first.id, second.id], driver: ' Zoë ' }));
  expect(changed.map(({ driver }) => driver)).toEqual(['Zoë', 'Zoë']);
  await body(api.put(`/drives/${first.id}`, { purpose: 'private' }));
  await body(api.patch(`/drives/${second.id}`, { driver: '' }));
  expect(await body(api.get('/drives?driver=zoe'))).toMatchObject([{ id: first.id }]);
  expect(JSON.stringify(new Redactor().json(changed))).not.toContain('Zoë');
  const [header, row] = (await body(api.get('/export/logbook?format=csv'))).split(/\r?\n/);
  expect([header, row].map((line) => line.split(',').at(-1))).toEqual(['driver', 'Zoë']);
});

it('fills past drives on request and new ones as they end, by the first rule that fits', async () => {
  const add = (rule: object) => body(api.post(`${car}/drive-rules`, rule));
  await add({ name: 'Weekdays', weekdays: [1, 2, 3, 4, 5], purpose: 'business' });
  const hours = { start_time: '08:00', end_time: '09:00' };
  const route = { start_geofence_id: home, end_geofence_id: work };
  await add({ name: 'To work', position: 1, ...route, ...hours, purpose: 'commute', driver: 'Ben' });
  const before = ['private Zoë', 'null null', 'null null', 'null null'];
  const preview = await body(api.get(`${car}/drive-rules/preview`));
  expect(preview.drives.map(({ rule_name }) => rule_name)).toEqual(['To work', 'Weekdays']);
  expect(await marks()).toEqual(before);

  await app.ingest(drive(vin, '2026-02-23T07:00:00Z', 1025, 0, 5), api);
  expect(await marks()).toEqual([...before, 'commute Ben']);
  expect(await body(api.post(`${car}/drive-rules/apply`, {}))).toEqual(preview);
  expect(await marks()).toEqual(['private Zoë', 'business null', 'commute Ben', 'null null', 'commute Ben']);
});

it('keeps a person’s marks over a rule’s through a merge, and gives both back when it is undone', async () => {
  const [first, second] = await drives();
  const before = await marks();
  await body(api.patch(`/drives/${second.id}`, { driver: 'Ben' }));
  await body(api.post(`/data-repair/drive/${first.id}/merge`, { with_id: second.id }));
  expect((await marks())[0]).toMatch(/^private (Zoë & Ben|Ben & Zoë)$/);
  const [edit] = await body(api.get('/data-repair/edits'));
  await body(api.post(`/data-repair/edits/${edit.id}/undo`));
  expect(await marks()).toEqual(before.with(1, 'business Ben'));
});

it('does not let an import hand a rule the purpose that was typed before sources were noted', async () => {
  const { db } = app.services;
  const typed = (await drives())[3];
  await db.query(`update drives set purpose = 'private', purpose_source = null where id = $1`, [typed.id]);
  const given = {
    purpose: 'business',
    purpose_source: 'rule',
    driver: 'Ben',
    driver_source: 'rule',
  } as const;
  await fillColumns(db, 'drive', typed.vehicle_id, typed, given);
  expect(await db.em().findOne(DriveEntity, { id: typed.id })).toMatchObject({
    ...given,
    purpose: 'private',
    purpose_source: null,
  });
});

it('keeps a rule whose place is deleted off, until it has another', async () => {
  expect(await body(api.get(`/dependants?geofence_id=${work}`))).toMatchObject([
    { type: 'drive_rule', name: 'To work' },
  ]);
  await body(api.delete(`/geofences/${work}`));
  const [rule] = await body(api.get(`${car}/drive-rules`));
  expect(rule).toMatchObject({ enabled: false, deleted_end_place: 'Work', start_geofence_id: home });
  for (const change of [{}, { end_geofence_id: null }, { start_geofence_id: home }])
    expect((await api.patch(`/drive-rules/${rule.id}`, { ...change, enabled: true })).status).toBe(400);
  const other = await body(
    api.post(`${car}/drive-rules`, { name: 'Home', end_geofence_id: home, driver: 'Al' }),
  );
  expect(other).toMatchObject({ position: 3, deleted_end_place: null });
});

it('gives a buyer’s report without a location', async () => {
  const report = await body(api.get(`${car}/battery/report`));
  expect(report).toMatchObject({ vin, odometer_m: expect.closeTo(1030 * MILE), dc_percent: null });
  expect(JSON.stringify(report)).not.toMatch(/latitude|place|Home/);
});

it('goes with its car, and comes back from an account export, once', async () => {
  const all = async () => {
    const paths = ['services', 'reminders', 'tire-sets', 'lease', 'drive-rules'];
    const replies = await Promise.all(paths.map((path) => body(api.get(`${car}/${path}`))));
    const stable = (key: string, value: unknown) =>
      /^(id|vehicle_id|days_left|allowed_so_far_m)$/.test(key)
        ? undefined
        : key === 'reminder_id'
          ? !!value
          : value;
    return [JSON.parse(JSON.stringify(replies, stable)), await marks()];
  };
  await tellOwners(app.services);
  const before = await all();
  const { id: ownerId } = await body(api.get('/me'));
  const caller = await app.services.directory.callerFor(ownerId);
  const file = await buffer(accountFile(app.services, caller, () => {}));
  const additions = String(gunzipSync(file))
    .trim()
    .split('\n')
    .slice(1, -1)
    .map((line) => JSON.parse(line))
    .filter(({ kind }) => kind !== 'signal' && kind !== 'address')
    .map((line) => AccountRecord.parse(line));

  await body(api.delete(car));
  const tables = 'service_records service_reminders tire_sets tire_mountings vehicle_leases drive_rules';
  for (const table of tables.split(' '))
    expect(await app.services.db.query(`select from ${table}`)).toEqual([]);

  await app.services.registry.revive([vin]);
  await app.ingest([...HISTORY, ...drive(vin, '2026-02-23T07:00:00Z', 1025, 0, 5)], api);
  const id = await app.vehicleId(vin);
  car = `/vehicles/${id}`;
  await body(api.put(`/admin/vehicles/${id}/owner`, { subject: 'alice' }));
  for (const _ of ['first', 'second'])
    await restoreAdditions(app.services, additions, { ownerId, vehicleIds: new Map([[vin, id]]) });
  expect(await all()).toEqual(before);
});
