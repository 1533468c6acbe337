import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { addBill } from '../../../src/features/costs/index.js';
import {
  changeColumns,
  fillColumns,
  mergeListeners,
  recomputeColumns,
} from '../../../src/features/history/index.js';
import { addBaseline } from '../../../src/features/insight/index.js';
import { startApp, type TestApp } from '../../support/app.js';

let app: TestApp;
const query = (text: string, ...params: unknown[]) => app.services.db.query(text, params);
const column = async (name: string) =>
  (await query(`select ${name} as value from charges order by id`)).map(({ value }) => value);

/** Each lasts an hour, and their ids count from 1. */
const addCharges = (count: number, hoursApart = 2) =>
  query(
    `insert into charges (id, vehicle_id, digest, started_at, ended_at, duration_s, inferred)
     select n, 1, 'first', at, at + interval '1 hour', 3600, false
     from generate_series(1, $1::int) n, lateral (select '2025-01-01Z'::timestamptz + (n - 1) * $2::int * interval '1 hour' as at) start`,
    count,
    hoursApart,
  );

beforeAll(async () => {
  app = await startApp();
  await app.services.scheduler.stop();
  await query("insert into vehicles (id, vin) values (1, '5YJ3E1EA7KF000001'), (2, '5YJ3E1EA7KF000002')");
});
beforeEach(() => query('delete from charges'));
afterAll(() => app.stop());

it('recomputes each record once, also where a batch ends among equal starts', async () => {
  await addCharges(1002, 0);
  const seen: number[] = [];
  await recomputeColumns(app.services.db, 'charge', 1, {}, async (rows) => {
    seen.push(...rows.map(({ id }) => id));
    return rows.map(({ id }) => ({ place: `${id}` }));
  });
  expect(seen).toEqual(Array.from({ length: 1002 }, (_, index) => index + 1));
  expect(await column('place')).toEqual(seen.map(String));
});

it('leaves a record that a pass has rewritten meanwhile', async () => {
  await addCharges(2);
  await recomputeColumns(app.services.db, 'charge', 1, {}, async (rows) => {
    await query("update charges set digest = 'second', place = 'New' where id = 2");
    return rows.map(() => ({ place: 'Old' }));
  });
  expect(await column('place')).toEqual(['Old', 'New']);
});

it('loses none of the changes that are made at once, and writes no computed column or other vehicle', async () => {
  await addCharges(1);
  const raise = (vehicleId: number) =>
    changeColumns(app.services.db, 'charge', vehicleId, { id: 1 }, ({ manual_cost }) => ({
      manual_cost: (manual_cost ?? 0) + 1,
      duration_s: 0,
    }));
  await Promise.all([1, 1, 1, 1, 1, 2].map(raise));
  expect(await query('select cost, duration_s from charges')).toEqual([{ cost: 5, duration_s: 3600 }]);
});

it('fills only what is empty, in the record that overlaps most', async () => {
  await addCharges(2);
  const fill = (started_at: string, ended_at: string | null, values: object) =>
    fillColumns(app.services.db, 'charge', 1, { started_at, ended_at }, values);
  expect(await fill('2025-01-01T00:50:00Z', '2025-01-01T02:30:00Z', { manual_cost: 1 })).toBe(true);
  expect(await fill('2025-01-01T02:00:00Z', null, { manual_cost: 2, billed_cost: 3 })).toBe(true);
  expect(await fill('2025-01-01T03:00:00Z', null, { manual_cost: 4 })).toBe(false);
  expect([await column('manual_cost'), await column('billed_cost')]).toEqual([
    [null, 1],
    [null, 3],
  ]);
});

it("takes imported costs back after a merge, but not the user's own", async () => {
  await addCharges(3);
  const { db, offers, setImportedCosts } = app.services;
  await query("update charges set manual_cost = 7, manual_currency = 'EUR' where id = 3");
  await setImportedCosts(
    1,
    [1, 2, 3].map((charge_id) => ({ charge_id, amount: charge_id / 10, currency: 'EUR' })),
  );
  await db.transaction(async (tx) => {
    for (const listener of offers.of(mergeListeners))
      await listener(tx, { kind: 'charge', vehicleId: 1, fromId: 1, intoId: 2 });
  });
  expect(await column('cost')).toEqual([0.1, 0.3, 7]);
  await setImportedCosts(1, []);
  expect(await column('cost')).toEqual([null, null, 7]);
});

it('keeps the bill and the baseline that a vehicle has', async () => {
  const span = { started_at: '2025-01-01T01:00:00+01:00', ended_at: '2025-01-01T01:00:00Z' };
  for (const amount of [1, 2]) {
    await addBill(app.services.db, { vehicle_id: 1, session: 'a', ...span, amount, currency: 'EUR' });
    await addBaseline(app.services.db, 1, amount);
  }
  expect(await query('select amount, capacity_wh from billed_charges, battery_baselines')).toEqual([
    { amount: 1, capacity_wh: 1 },
  ]);
});
