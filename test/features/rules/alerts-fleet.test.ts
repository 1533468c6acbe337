import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { formatTimestamp, MINUTE, SECOND } from '../../../src/domain/time.js';
import { UserEntity } from '../../../src/features/accounts/index.js';
import { LinkEntity, SyncedVehicleEntity } from '../../../src/features/connection/index.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';

const CARS = [1, 2, 3];
const clock = new ManualClock('2026-03-02T12:00:00Z');
let app: TestApp;
let group_id: number;

/** All the cars report at once, and so pass as one batch. */
async function report(valuesOf: (car: number) => object) {
  clock.advance(30 * SECOND);
  const signals = CARS.flatMap((car) =>
    Object.entries(valuesOf(car)).map(([field, value]) => ({
      vin: `5YJ3E1EA7KF00000${car}`,
      field,
      value,
      ts: clock.now(),
    })),
  );
  await app.services.intake.append(signals, 'poll');
  await app.services.worker.drain();
}

async function addRule(rule: object) {
  const { status, body } = await app.post('/alerts/rules', { name: 'Rule', group_id, ...rule });
  expect(status).toBe(201);
  return body;
}

const alerted = async (type: string) =>
  (await app.get('/alerts')).body
    .filter((alert) => alert.type === type)
    .map((alert) => alert.vehicle_id)
    .sort();

beforeAll(async () => {
  app = await startApp({ clock });
  await app.services.scheduler.stop();
  await report(() => ({ BatteryLevel: 50, Gear: 'P', Odometer: 1e6 }));
  group_id = (await app.post('/groups', { name: 'All', vehicle_ids: CARS })).body.id;
});
afterAll(() => app.stop());

test('each car of a batch is judged by its own signals', async () => {
  await addRule({ type: 'battery_low', threshold: 20 });
  await report((car) => ({ BatteryLevel: car === 2 ? 10 : 50 }));
  expect(await alerted('battery_low')).toEqual([2]);
  await report((car) => ({ BatteryLevel: car === 1 ? 49 : 9 }));
  expect(await alerted('battery_low')).toEqual([2, 3]);

  const [newest, older] = (await app.get('/alerts')).body;
  await app.post(`/alerts/${newest.id}/read`);
  expect((await app.get('/alerts?read=false')).body).toEqual([older]);
});

test('only the cars that drove tell of an ended drive', async () => {
  await addRule({ type: 'drive_ended' });
  for (const [step, Gear] of ['D', 'D', 'D', 'P'].entries())
    await report((car) =>
      car === 2 ? {} : { Gear, VehicleSpeed: Gear === 'D' ? 20 : 0, Odometer: 1e6 + 600 * step },
    );
  clock.advance(20 * MINUTE);
  await app.services.worker.drain();
  await app.runJob('alert-nudges');
  await app.services.worker.drain();
  expect(await alerted('drive_ended')).toEqual([1, 3]);
});

test("a car's connection is broken only when none of its links has a token", async () => {
  const { db, secrets, worker } = app.services;
  const link = async (refresh_token: string | null) =>
    db.insert(LinkEntity, {
      owner_id: (await db.insert(UserEntity, { subject: randomUUID() })).id,
      refresh_token,
      revision: randomUUID(),
      expires_at: formatTimestamp(clock.now()),
    });
  const [lapsed, sound] = [await link(null), await link(secrets.seal('token'))];
  for (const [vehicle_id, { id }] of [
    [1, lapsed],
    [2, lapsed],
    [2, sound],
  ])
    await db.insert(SyncedVehicleEntity, { vehicle_id, link_id: id });
  await addRule({ type: 'connection_broken' });
  await worker.drain();
  expect(await alerted('connection_broken')).toEqual([1]);
});

test('a change keeps the fields that it leaves out, and clears those that are null', async () => {
  const rule = await addRule({
    type: 'speed_limit',
    threshold: 40,
    channel_ids: [],
    command: { command: 'flash_lights' },
  });
  expect(rule).toMatchObject({ channel_ids: [], command: { command: 'flash_lights' }, enabled: true });
  const change = async (body: object) => (await app.put(`/alerts/rules/${rule.id}`, body)).body;
  expect(await change({ threshold: 50 })).toEqual({ ...rule, threshold: 50 });
  const cleared = { channel_ids: null, command: null };
  expect(await change(cleared)).toEqual({ ...rule, threshold: 50, ...cleared });
  expect(
    await app.services.db.query('select revision from alert_rules where id = $1 and channel_ids is null', [
      rule.id,
    ]),
  ).toEqual([{ revision: 1 }]);
  expect((await app.delete(`/alerts/rules/${rule.id}`)).status).toBe(200);
  expect((await app.get(`/alerts/rules/${rule.id}`)).status).toBe(404);
});
