import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DAY } from '../../../src/domain/time.js';
import { HEADER, household, refusal, succeeds } from '../../api/access/household.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { Mirror, servedRecords } from '../../support/mirror.js';
import { scenario } from '../../support/scenarios.js';

const clock = new ManualClock('2026-03-10T12:00:00Z');
const PLACE = { name: 'Home', latitude: 0, longitude: 0, radius: 100 };
let app: TestApp;
const { as, carOf, userId } = household(() => app);

beforeAll(async () => {
  app = await startApp({ clock, env: { FORWARD_AUTH_HEADER: HEADER, RATE_LIMIT_PER_MIN: '0' } });
  await userId('admin');
});
afterAll(() => app.stop());

/** A user with a car that has driven and charged, and a copy that is up to date. */
async function commuter(subject: string) {
  const [api, car, mirror] = [as(subject), await carOf(subject), new Mirror()];
  await app.ingest(scenario('commute', car.vin), as('admin'));
  await mirror.catchUp(api);
  const [drive] = await succeeds(api.get('/drives'));
  const [charge] = await succeeds(api.get('/charging'));
  /** What the feed says of a call, once it is known to leave the copy right. */
  async function newsOf(call: Promise<unknown>): Promise<string[]> {
    await call;
    const changes = await mirror.catchUp(api);
    expect(mirror.records).toEqual(await servedRecords(api));
    return changes.map(({ type, id, record }) => `${type} ${id}${record ? '' : ' gone'}`);
  }
  return { api, car, mirror, drive, charge, newsOf };
}

describe('the change feed', () => {
  test('gives every record without a cursor, whatever the size of a page, and no earlier deletion', async () => {
    const { api, drive } = await commuter('first');
    await succeeds(api.request('DELETE', `/data-repair/drive/${drive.id}`, { reason: 'Towed' }));
    for (const limit of [1, 2, 1000]) {
      const mirror = new Mirror();
      const changes = await mirror.catchUp(api, limit);
      expect(mirror.records).toEqual(await servedRecords(api));
      expect(changes).toHaveLength(Object.keys(mirror.records).length);
    }
    const { body } = await api.get('/changes?limit=1');
    expect(Object.keys(body)).toEqual(['changes', 'next']);
    expect(Object.keys(body.changes[0])).toEqual(['cursor', 'type', 'id', 'vehicle_id', 'record']);
  });

  test('tells of a note, a hidden drive, its return, a place and its price', async () => {
    const { api, drive, charge, newsOf } = await commuter('editor');
    expect(await newsOf(api.patch(`/drives/${drive.id}`, { notes: 'Dentist' }))).toEqual([
      `drive ${drive.id}`,
    ]);
    const hiding = succeeds(api.request('DELETE', `/data-repair/drive/${drive.id}`, { reason: 'Towed' }));
    expect(await newsOf(hiding)).toContain(`drive ${drive.id} gone`);
    const undone = await newsOf(api.post(`/data-repair/edits/${(await hiding).edit.id}/undo`));
    expect(undone).toContainEqual(expect.stringMatching(/^drive \d+$/));

    const { latitude, longitude } = charge;
    const making = succeeds(api.post('/geofences', { ...PLACE, latitude, longitude }));
    expect(await newsOf(making)).toContain(`charge ${charge.id}`);
    const { id } = await making;
    expect(await newsOf(api.put(`/geofences/${id}`, { cost_per_kwh: 0.3 }))).toEqual([
      `geofence ${id}`,
      `charge ${charge.id}`,
    ]);
    expect(await newsOf(api.delete(`/geofences/${id}`))).toContain(`geofence ${id} gone`);
  });

  test('changes a saved trip with its charge', async () => {
    const { api, car, charge, newsOf } = await commuter('tripper');
    const dates = { start_date: '2026-03-01', end_date: '2026-03-05' };
    const trip = await succeeds(api.post('/trips', { vehicle_id: car.id, name: 'March', ...dates }));
    await newsOf(Promise.resolve());
    expect(await newsOf(api.patch(`/charging/${charge.id}`, { cost: 12 }))).toEqual([
      `charge ${charge.id}`,
      `trip ${trip.id}`,
    ]);
  });

  test('says nothing of live values, of a change that changes nothing, or of other users', async () => {
    const { api, car, drive, newsOf } = await commuter('quiet');
    const level = { vin: car.vin, field: 'InsideTemp', value: 31, ts: '2026-03-10T11:59:59Z' };
    expect(await newsOf(app.ingest([level], as('admin')))).toEqual([]);
    expect(await newsOf(api.patch(`/drives/${drive.id}`, { notes: null }))).toEqual([]);
    expect(await newsOf(carOf('stranger'))).toEqual([]);
    expect(await newsOf(as('stranger').post('/geofences', PLACE))).toEqual([]);
  });

  test('gives each record of a deleted car its own null', async () => {
    const { api, car, mirror, newsOf } = await commuter('seller');
    const held = Object.keys(mirror.records).map((key) => `${key} gone`);
    expect((await newsOf(api.delete(`/vehicles/${car.id}`))).sort()).toEqual(held.sort());
  });

  test('brings a shared car whole, and takes it away again, even halfway through', async () => {
    const { api, car } = await commuter('lender');
    const [guest, mirror] = [as('borrower'), new Mirror()];
    const share = (level: string) =>
      succeeds(api.post(`/vehicles/${car.id}/shares`, { subject: 'borrower', level }));
    await mirror.catchUp(guest);
    const withdraw = (id: number) => succeeds(api.delete(`/vehicles/${car.id}/shares/${id}`));

    const { id } = await share('viewer');
    await mirror.step(guest, 2);
    await withdraw(id);
    await mirror.catchUp(guest, 2);
    expect(mirror.records).toEqual({});
    for (const level of ['viewer', 'driver']) {
      await share(level);
      await mirror.catchUp(guest, 2);
      expect(mirror.records).toEqual(await servedRecords(guest));
      expect(mirror.records[`vehicle ${car.id}`]).toMatchObject({ level });
    }
  });

  test('narrows to types and to a car, and can start from now', async () => {
    const { api, car, drive } = await commuter('narrow');
    const other = await carOf('narrow');
    const typesOf = async (query: string) => [
      ...new Set((await api.get(`/changes?${query}`)).body.changes.map(({ type }: { type: string }) => type)),
    ];
    expect(await typesOf('types=state')).toEqual(['state']);
    expect(await typesOf(`vehicle_id=${other.id}`)).toEqual(['vehicle']);
    const { changes, next } = await succeeds(api.get('/changes?after=now'));
    expect(changes).toEqual([]);
    await api.patch(`/drives/${drive.id}`, { notes: 'Later' });
    expect((await api.get(`/changes?after=${next}`)).body.changes).toMatchObject([
      { id: drive.id, vehicle_id: car.id, record: { notes: 'Later' } },
    ]);
  });

  test("refuses what is no cursor, another user's, and too large a page", async () => {
    const { next } = await succeeds(as('one').get('/changes'));
    expect(await refusal(as('one').get('/changes?after=yesterday'))).toBe('400 BAD_REQUEST');
    expect(await refusal(as('one').get('/changes?limit=1001'))).toBe('400 BAD_REQUEST');
    expect(await refusal(as('another').get(`/changes?after=${next}`))).toBe('410 CURSOR_EXPIRED');
  });

  test('takes no edited cursor, which would name the later records of a car that was lost', async () => {
    const { api, car, mirror } = await commuter('seller');
    await succeeds(as('admin').put(`/admin/vehicles/${car.id}/owner`, { subject: 'buyer' }));
    const dates = { start_date: '2026-03-01', end_date: '2026-03-05' };
    await succeeds(as('buyer').post('/trips', { vehicle_id: car.id, name: 'Later', ...dates }));
    const head = (await succeeds(api.get('/changes?after=now'))).next.split('_')[1];
    const edited = mirror.cursor.replace(/_\d+/, `_${head}`);
    expect(await refusal(api.get(`/changes?after=${edited}`))).toBe('410 CURSOR_EXPIRED');
    const held = Object.keys(mirror.records).sort();
    expect((await mirror.catchUp(api)).map(({ type, id }) => `${type} ${id}`).sort()).toEqual(held);
    expect(mirror.records).toEqual({});
  });

  test('gives a key only its cars, and a group filter only its members', async () => {
    const { api, car } = await commuter('keeper');
    const other = await carOf('keeper');
    const carsIn = (changes: { vehicle_id: number }[]) => [...new Set(changes.map((one) => one.vehicle_id))];
    const { key } = await succeeds(
      api.post('/api-keys', { name: 'One', scopes: ['read'], vehicle_ids: [other.id] }),
    );
    expect(carsIn(await new Mirror().catchUp(app.with({ authorization: `Bearer ${key}` })))).toEqual([
      other.id,
    ]);
    const group = await succeeds(api.post('/groups', { name: 'Some', vehicle_ids: [other.id] }));
    const { next } = await succeeds(api.get(`/changes?group_id=${group.id}`));
    await succeeds(api.put(`/groups/${group.id}`, { name: 'Some', vehicle_ids: [car.id] }));
    const { changes } = await succeeds(api.get(`/changes?group_id=${group.id}&after=${next}`));
    expect(carsIn(changes.filter(({ record }) => record))).toEqual([car.id]);
    expect(carsIn(changes.filter(({ record }) => !record))).toEqual([other.id]);
  });

  test('expires a cursor that has missed a forgotten deletion, and still gives a full copy', async () => {
    const { api, mirror: idle } = await commuter('away');
    const { id } = await succeeds(api.post('/geofences', PLACE));
    await succeeds(api.delete(`/geofences/${id}`));
    const busy = new Mirror();
    await busy.catchUp(api);
    for (const days of [20, 20]) {
      clock.advance(days * DAY);
      await busy.catchUp(api);
    }
    await app.runJob('change-retention');
    await app.runJob('change-retention');
    expect(await app.services.db.query('select 1 from changes where gone_at < $1', ['2026-03-11'])).toEqual(
      [],
    );
    expect(await refusal(api.get(`/changes?after=${idle.cursor}`))).toBe('410 CURSOR_EXPIRED');
    const fresh = new Mirror();
    for (const mirror of [busy, fresh]) {
      await mirror.catchUp(api, 1);
      expect(mirror.records).toEqual(await servedRecords(api));
    }
  });
});
