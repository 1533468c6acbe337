import { afterAll, beforeAll, expect, it } from 'vitest';
import { listMigrations } from '../../../src/platform/database/migrations.sql.js';
import { HEADER, succeeds } from '../../api/access/household.js';
import { startApp, type TestApp } from '../../support/app.js';

let app: TestApp;
let alice: ReturnType<TestApp['as']>;
let vehicle_id: number;
let made = 0;

const make = (path: string, body: object) => succeeds(alice.post(path, { name: `Thing ${++made}`, ...body }));
const read = (path: string) => succeeds(alice.get(path));
const place = () => make('/geofences', { latitude: 52, longitude: 13, radius: 100 });
const channel = () => make('/notifications', { type: 'webhook', config: { url: 'http://127.0.0.1:21899/' } });
const rule = (body: object) => make('/alerts/rules', { type: 'geofence_enter', vehicle_id, ...body });
const digest = (body: object) => make('/notifications/schedules', { cron: '0 0 1 1 *', ...body });
const automation = (body: object) =>
  make('/automations', {
    vehicle_id,
    trigger: 'cron',
    cron: '0 0 1 1 *',
    actions: [{ type: 'notification', message: 'Hello' }],
    ...body,
  });
const scheduledExport = (body: object) =>
  make('/scheduled-exports', { cron: '0 0 1 1 *', type: 'drives', format: 'csv', ...body });
const lacking = (kind: string, name: string | null) => ({ enabled: false, missing: [{ kind, name }] });
const whole = { enabled: true, missing: [] };
const fates = async (query: string) =>
  (await read(`/dependants?${query}`)).map(({ name, fate }) => [name, fate]);

async function addCar(vin: string): Promise<number> {
  await app.ingest([{ vin, field: 'BatteryLevel', value: 50, ts: '2026-03-02T12:00:00Z' }], alice);
  const id = await app.vehicleId(vin);
  await succeeds(alice.put(`/admin/vehicles/${id}/owner`, { subject: 'alice' }));
  return id;
}

beforeAll(async () => {
  app = await startApp({ env: { FORWARD_AUTH_HEADER: HEADER, RATE_LIMIT_PER_MIN: '0' } });
  alice = app.as('alice');
  await read('/me');
  vehicle_id = await addCar('5YJ3E1EA7KF000001');
});
afterAll(() => app?.stop());

it("keeps a deleted place's dependants off until they have another, and never for any place", async () => {
  const [home, work] = [await place(), await place()];
  const arrives = await rule({ geofence_id: home.id });
  const follows = await automation({ trigger: 'rule', rule_id: arrives.id });
  const there = await automation({ conditions: [{ type: 'place', geofence_id: home.id }] });
  const drives = await scheduledExport({ geofence_id: home.id });
  expect(await fates(`geofence_id=${home.id}`)).toEqual(
    [arrives, follows, there, drives].map(({ name }) => [name, 'switched_off']),
  );
  await succeeds(alice.delete(`/geofences/${home.id}`));
  const cures = {
    [`/alerts/rules/${arrives.id}`]: { geofence_id: work.id },
    [`/automations/${follows.id}`]: {},
    [`/automations/${there.id}`]: { conditions: [{ type: 'place', geofence_id: work.id }] },
    [`/scheduled-exports/${drives.id}`]: { geofence_id: work.id },
  };
  for (const path of Object.keys(cures)) {
    const stored = await read(path);
    expect(await succeeds(alice.put(path, stored))).toMatchObject(lacking('geofence', home.name));
    expect((await alice.put(path, { ...stored, enabled: true })).status).toBe(400);
  }
  expect((await alice.post(`/scheduled-exports/${drives.id}/run`)).status).toBe(400);
  const exported = await read('/settings/export');
  expect([exported.alert_rules, exported.automations, exported.left_out.length]).toEqual([[], [], 3]);
  for (const [path, cure] of Object.entries(cures))
    expect(await succeeds(alice.put(path, { ...cure, enabled: true }))).toMatchObject(whole);
});

it('takes a deleted channel out of every list, and no list becomes every channel', async () => {
  const [one, other] = [await channel(), await channel()];
  const both = await rule({ channel_ids: [one.id, other.id] });
  const only = { channel_ids: [one.id] };
  const paths = [
    `/alerts/rules/${(await rule(only)).id}`,
    `/automations/${(await automation(only)).id}`,
    `/notifications/schedules/${(await digest(only)).id}`,
  ];
  expect((await fates(`channel_id=${one.id}`)).filter(([, fate]) => fate === 'kept')).toEqual([
    [both.name, 'kept'],
  ]);
  await succeeds(alice.delete(`/notifications/${one.id}`));
  expect(await read(`/alerts/rules/${both.id}`)).toMatchObject({ ...whole, channel_ids: [other.id] });
  for (const path of paths) {
    const stored = await read(path);
    expect(stored).toMatchObject(lacking('channel', one.name));
    const saved = await succeeds(alice.put(path, { ...stored, enabled: true }));
    expect(saved).toMatchObject({ ...whole, channel_ids: [] });
  }
});

it("moves dependants to another of the caller's, which stay on", async () => {
  const [from, to, first, second] = [await place(), await place(), await channel(), await channel()];
  const [moved, heir] = [
    await rule({ geofence_id: from.id, channel_ids: [first.id, second.id] }),
    await rule({}),
  ];
  const conditions = [{ type: 'place', geofence_id: from.id }];
  const { id } = await automation({ trigger: 'rule', rule_id: moved.id, conditions });
  const bobs = await succeeds(
    app.as('bob').post('/geofences', { name: 'Far', latitude: 1, longitude: 1, radius: 9 }),
  );
  expect((await alice.delete(`/geofences/${from.id}?move_to=${from.id}`)).status).toBe(400);
  expect((await alice.delete(`/geofences/${from.id}?move_to=${bobs.id}`)).status).toBe(403);
  await succeeds(alice.delete(`/geofences/${from.id}?move_to=${to.id}`));
  await succeeds(alice.delete(`/notifications/${first.id}?move_to=${second.id}`));
  expect(await read(`/alerts/rules/${moved.id}`)).toMatchObject({
    ...whole,
    geofence_id: to.id,
    channel_ids: [second.id],
  });
  await succeeds(alice.delete(`/alerts/rules/${moved.id}?move_to=${heir.id}`));
  expect(await read(`/automations/${id}`)).toMatchObject({
    ...whole,
    rule_id: heir.id,
    conditions: [{ geofence_id: to.id }],
  });

  await succeeds(alice.delete(`/alerts/rules/${heir.id}`));
  expect(await succeeds(alice.put(`/automations/${id}`, { name: 'Renamed' }))).toMatchObject(
    lacking('alert_rule', heir.name),
  );
  expect((await alice.patch(`/automations/${id}/toggle`)).status).toBe(400);
  expect((await succeeds(alice.post(`/automations/${id}/test-run`))).would_run).toBe(false);
});

it('keeps the rules of a deleted group or car, and moves the automations of a car', async () => {
  const [sold, traded] = [await addCar('5YJ3E1EA7KF000002'), await addCar('5YJ3E1EA7KF000003')];
  const group = await make('/groups', { vehicle_ids: [sold] });
  const ofGroup = `/alerts/rules/${(await rule({ vehicle_id: undefined, group_id: group.id })).id}`;
  const exported = `/scheduled-exports/${(await scheduledExport({ group_id: group.id })).id}`;
  const ofCar = `/alerts/rules/${(await rule({ vehicle_id: sold })).id}`;
  const weekly = `/notifications/schedules/${(await digest({ vehicle_ids: [sold] })).id}`;
  const moved = await automation({ vehicle_id: traded });
  expect(await fates(`vehicle_id=${traded}`)).toEqual([[moved.name, 'deleted']]);
  for (const path of [
    `/groups/${group.id}`,
    `/vehicles/${sold}`,
    `/vehicles/${traded}?move_to=${vehicle_id}`,
  ])
    await succeeds(alice.delete(path));
  expect(await read(`/automations/${moved.id}`)).toMatchObject({ ...whole, vehicle_id });
  expect(await read(ofGroup)).toMatchObject(lacking('group', group.name));
  for (const path of [ofGroup, exported, ofCar, weekly]) {
    expect((await alice.put(path, { enabled: true })).status).toBe(400);
    const cure = path === weekly ? { vehicle_ids: [vehicle_id] } : { vehicle_id };
    expect(await succeeds(alice.put(path, { ...cure, enabled: true }))).toMatchObject(whole);
  }
});

it('mends on upgrade what earlier deletions stranded, and stops nothing that still worked', async () => {
  const [home, gone, kept, trigger] = [await place(), await channel(), await channel(), await rule({})];
  const only = { channel_ids: [gone.id] };
  const expected = {
    [`/alerts/rules/${(await rule(only)).id}`]: { ...whole, channel_ids: [] },
    [`/automations/${(await automation({ ...only, actions: [{ type: 'command', command: 'lock' }] })).id}`]: {
      ...whole,
      channel_ids: [],
      next_run_at: expect.any(String),
    },
    [`/alerts/rules/${(await rule({ channel_ids: [gone.id, kept.id] })).id}`]: {
      ...whole,
      channel_ids: [kept.id],
    },
    [`/alerts/rules/${(await rule({})).id}`]: { ...whole, channel_ids: null },
    [`/notifications/schedules/${(await digest(only)).id}`]: {
      ...lacking('channel', null),
      next_run_at: null,
    },
    [`/automations/${(await automation({})).id}`]: { ...whole, channel_ids: null },
    [`/automations/${(await automation({ trigger: 'rule', rule_id: trigger.id })).id}`]: lacking(
      'alert_rule',
      null,
    ),
    [`/automations/${(await automation({ conditions: [{ type: 'place', geofence_id: home.id }] })).id}`]:
      lacking('geofence', null),
  };
  const { db } = app.services;
  for (const [table, { id }] of Object.entries({ geofences: home, channels: gone, alert_rules: trigger }))
    await db.query(`delete from ${table} where id = $1`, [id]);
  const migration = listMigrations().find(({ file }) => file.endsWith('_dependants.sql'));
  await db.query(migration.sql().replace(/alter table[^;]*;/g, ''));
  for (const [path, state] of Object.entries(expected)) expect(await read(path), path).toMatchObject(state);
});
