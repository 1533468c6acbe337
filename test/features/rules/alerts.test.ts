import { afterAll, beforeAll, expect, test } from 'vitest';
import { DAY, formatTimestamp, MINUTE, SECOND } from '../../../src/domain/time.js';
import { accessChanged } from '../../../src/features/accounts/access/cache.js';
import { startApp, type TestApp } from '../../support/app.js';

const vin = '5YJ3E1EA7KF000001';
let app: TestApp;
let vehicle_id: number;
let start: number;
const alice = () => app.as('alice');
const report = (value: number, offset: number, field = 'BatteryLevel') =>
  app.ingest([{ vin, field, value, ts: formatTimestamp(start + offset) }], alice());
const alerts = async (user = 'alice') => (await app.as(user).get('/alerts')).body;
const low = () => ({ name: 'Low', type: 'battery_low', threshold: 20, vehicle_id });

beforeAll(async () => {
  app = await startApp({ env: { FORWARD_AUTH_HEADER: 'X-Forwarded-User', RATE_LIMIT_PER_MIN: '0' } });
  start = app.services.clock.now();
  await report(1000, -MINUTE, 'Odometer');
  vehicle_id = await app.vehicleId(vin);
  expect((await alice().post('/alerts/rules', low())).status).toBe(201);
});
afterAll(() => app.stop());

test('an imported year and old signals raise nothing, but a preview shows their episodes', async () => {
  const year = Array.from({ length: 366 }, (_, day) => ({
    vin,
    field: 'BatteryLevel',
    value: day % 2 ? 80 : 5,
    ts: start - day * DAY - MINUTE,
  }));
  await app.services.intake.append(year, { importId: 1 });
  await report(5, -DAY / 2);
  await report(80, -DAY / 4);
  expect(await alerts()).toEqual([]);
  expect(await app.services.db.query('select 1 from deliveries')).toEqual([]);
  const { body } = await alice().post('/alerts/rules/preview', {
    ...low(),
    from: formatTimestamp(start - 5 * DAY),
  });
  expect(body.firings).toHaveLength(4);
});

test('an episode raises one alert, through late signals and a restart', async () => {
  await report(15, SECOND);
  expect(await alerts()).toMatchObject([{ type: 'battery_low', vehicle_id, read: false }]);
  await report(90, SECOND / 2);
  await app.restart();
  await report(14, 2 * SECOND);
  expect(await alerts()).toHaveLength(1);
  await report(80, 3 * SECOND);
  await report(10, 4 * SECOND);
  await alice().post('/alerts/read-all');
  expect(await alerts()).toMatchObject([{ read: true }, { read: true }]);
});

test('a rule stops when its owner loses the car', async () => {
  const { db, bus } = app.services;
  expect((await app.as('bob').post('/alerts/rules', low())).status).toBeGreaterThanOrEqual(403);
  await db.query(
    `insert into shares (user_id, vehicle_id, level, created_at) select id, $1, 'viewer', now() from users where subject = 'bob'`,
    [vehicle_id],
  );
  bus.publish(accessChanged);
  const { body: rule } = await app.as('bob').post('/alerts/rules', low());
  await report(9, 5 * SECOND);
  const { length: whileShared } = await alerts('bob');
  expect(whileShared).toBeGreaterThan(0);
  expect((await app.as('bob').put(`/alerts/rules/${rule.id}`, { name: 'Flat' })).body).toMatchObject({
    name: 'Flat',
    threshold: 20,
  });
  await db.query('delete from shares');
  bus.publish(accessChanged);
  await report(80, 6 * SECOND);
  await report(10, 7 * SECOND);
  expect(await alerts()).toHaveLength(3);
  expect(await db.query('select 1 from alerts where rule_id = $1', [rule.id])).toHaveLength(whileShared);
});
