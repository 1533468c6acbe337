import pg from 'pg';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MINUTE } from '../../../src/domain/time.js';
import { timelineChanged } from '../../../src/features/history/timeline/schema.js';
import { startApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';

const START = Date.parse('2026-03-02T12:00:00Z');
const vinOf = (car: number) => `5YJ3E1EA7KF000${100 + car}`;

/** The worker runs only when a test drains it. */
async function startFleet() {
  const clock = new ManualClock('2026-03-02T12:02:00Z');
  const app = await startApp({ clock });
  onTestFinished(() => app.stop());
  await app.services.scheduler.stop();
  const { db, intake, worker } = app.services;

  /** Car n drives at 10 + n m/s, and the even ones park after a minute. */
  async function drive(cars: number[], from: number, to: number) {
    const signals = [];
    for (const car of cars) {
      for (let second = from; second < to; second += 5) {
        const moved = (10 + car) * (car % 2 === 0 ? Math.min(second, 60) : second);
        const parked = car % 2 === 0 && second >= 60;
        const values = {
          Gear: parked ? 'P' : 'D',
          VehicleSpeed: parked ? 0 : 10 + car,
          Odometer: 1e6 + moved,
          Location: { latitude: 48 + car / 10 + moved / 111_195, longitude: 11 },
        };
        for (const [field, value] of Object.entries(values))
          signals.push({ vin: vinOf(car), field, value, ts: (START + second * 1000) * 1000 });
      }
    }
    await intake.append(signals, 'poll');
    await worker.drain();
  }

  const distances = async () =>
    (await db.query('select distance_m from drives order by vehicle_id')).map((row) => row.distance_m);
  const fallbacks = async () => {
    const { values } = await app.services.metrics.getSingleMetric('voltrail_pass_fallbacks_total').get();
    return Object.fromEntries(values.map(({ labels, value }) => [labels.reason, value]));
  };
  return { app, clock, drive, distances, fallbacks };
}

const range = (from: number, to: number) => Array.from({ length: to - from }, (_, index) => from + index);

test('cars that share their passes get the history that they get one by one', async () => {
  const histories = [];
  for (const groups of [[range(0, 6)], range(0, 6).map((car) => [car])]) {
    const { app, drive, distances } = await startFleet();
    for (const from of [40, 0, 80]) for (const cars of groups) await drive(cars, from, from + 40);
    expect(await distances()).toEqual([600, 1265, 720, 1495, 840, 1725]);
    const table = (columns: string, name: string) =>
      app.services.db.query(`select vehicle_id, ${columns} from ${name} order by 1, 2`);
    histories.push([
      await table('digest', 'drives'),
      await table('digest', 'states'),
      await table('ts, is_trailing, state', 'timeline_checkpoints'),
      await app.services.db.query('select id, state from vehicles order by id'),
    ]);
  }
  expect(histories[0]).toEqual(histories[1]);
});

test('twenty cars with rules take as many statements as two', async () => {
  const { app, drive } = await startFleet();
  const cars = range(0, 20).map((index) => 2 * index + 1);
  await drive(cars, 0, 20);
  const group = await app.post('/groups', { name: 'All', vehicle_ids: range(1, 21) });
  const rule = { name: 'Fast', type: 'speed_limit', threshold: 70, group_id: group.body.id };
  expect((await app.post('/alerts/rules', rule)).status).toBe(201);
  await drive(cars, 20, 40);

  const statements = vi.spyOn(pg.Client.prototype, 'query');
  onTestFinished(() => statements.mockRestore());
  await drive(cars, 40, 60);
  const forTwenty = statements.mock.calls.length;
  statements.mockClear();
  await drive(cars.slice(0, 2), 60, 80);
  expect(forTwenty).toBeGreaterThan(10);
  expect(forTwenty).toBe(statements.mock.calls.length);
});

test("one car's failing write costs the others nothing, and stores nothing of its own", async () => {
  const { app, clock, drive, distances, fallbacks } = await startFleet();
  let broken = true;
  app.services.worker.addStep({
    compute: async (passes) => passes.map(({ vehicleId }) => ({ vehicleId, wakeAt: null })),
    store: async (tx, results) => {
      if (broken && results.some(({ vehicleId }) => vehicleId === 2)) await tx.query('select 1 / 0');
    },
  });
  const announced = [];
  app.services.bus.subscribe(timelineChanged, (changes) => {
    for (const { kind, row } of changes) if (kind === 'drive') announced.push(row.vehicle_id);
  });
  await drive([1, 3, 5], 0, 120);
  expect(await distances()).toEqual([1265, 1725]);
  expect(announced.sort()).toEqual([1, 3]);
  expect(await fallbacks()).toEqual({ failed: 3, long: 0 });
  expect(JSON.stringify(app.logLines)).toContain('Could not update a batch of vehicles');

  broken = false;
  clock.advance(MINUTE);
  await app.services.worker.drain();
  expect(await distances()).toEqual([1265, 1495, 1725]);
});

test('a car whose claim passed to another replica is left out of the commit', async () => {
  const { app, drive, distances } = await startFleet();
  const { db, worker } = app.services;
  worker.addStep({
    compute: async () => {
      // As that replica leaves it once its own pass is stored.
      await db.query('update vehicle_work set holder = null, claimed_from = null where vehicle_id = 2');
      return [];
    },
  });
  await drive([1, 3, 5], 0, 120);
  expect(await distances()).toEqual([1265, 1725]);
});

test('a late signal that starts a long replay leaves the batch, and holds up nobody', async () => {
  const { app, drive, distances, fallbacks } = await startFleet();
  const { worker } = app.services;
  await drive([1], -3000, 0);
  await drive([1], 0, 120);
  const [before] = await distances();

  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  onTestFinished(release);
  worker.addStep({
    compute: async (passes) => {
      if (passes.some(({ vehicleId }) => vehicleId === 1)) await released;
      return [];
    },
  });
  const late = { vin: vinOf(1), field: 'VehicleSpeed', value: 40, ts: (START - 2_001_000) * 1000 };
  await app.services.intake.append([late], 'poll');
  const drained = drive([3, 5], 0, 120);
  await expect.poll(distances, { timeout: 15_000 }).toEqual([before, 1495, 1725]);
  release();
  await drained;
  expect(await fallbacks()).toEqual({ failed: 0, long: 1 });
  expect(await app.services.db.query('select max_speed_mps from drives where vehicle_id = 1')).toEqual([
    { max_speed_mps: 40 },
  ]);
});
