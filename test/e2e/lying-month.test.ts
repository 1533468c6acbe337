import { afterAll, beforeAll, expect, test } from 'vitest';
import { DAY, formatTimestamp, MINUTE, toMicros } from '../../src/domain/time.js';
import { LIES, type Lie, type Told, tellLies } from '../../src/simulator/index.js';
import { type RawSignal, startApp, type TestApp } from '../support/app.js';
import { BUSY_START, liveBusily } from '../support/busy-car.js';
import { ManualClock } from '../support/clock.js';

const DAYS = 30;
const BATCH = 5000;
/** A gauge is seldom recalibrated, and what it then gains is rightly unexplained. */
const TOLD: Lie[] = [...LIES, ...LIES.filter((lie) => lie !== 'rising gauge')];

const SEED = Number(process.env.MONTH_SEED ?? 1);
const { car, signals: honest } = liveBusily({ seed: SEED, days: DAYS, newPack: { day: 10, kwh: 90 } });
const { signals, told } = tellLies(car, honest, { seed: SEED, lies: TOLD });
const { truth } = car;

let app: TestApp;
let id: number;
beforeAll(async () => {
  app = await startApp({
    clock: new ManualClock(car.now),
    env: { RATE_LIMIT_PER_MIN: '0', LOG_LEVEL: 'warn' },
  });
  for (let from = 0; from < signals.length; from += BATCH)
    await app.ingest(signals.slice(from, from + BATCH) as RawSignal[]);
  id = await app.vehicleId(car.vin);
});
afterAll(() => app?.stop());

// biome-ignore lint/suspicious/noExplicitAny: a test reads whatever the API answered
const list = async (path: string): Promise<any[]> => (await app.get(`${path}?limit=1000`)).body.reverse();
const sum = <T>(rows: T[], of: (row: T) => number): number => rows.reduce((total, row) => total + of(row), 0);

function expectWithin(percent: number, name: string, actual: number, wanted: number) {
  const off = (100 * Math.abs(actual - wanted)) / wanted;
  expect.soft(off, `${name}: ${actual} for ${wanted}, off in %`).toBeLessThan(percent);
}

test('the month holds every lie, and every cause', () => {
  expect(new Set(told.map(({ lie }) => lie))).toEqual(new Set(LIES));
  for (const [cause, wh] of Object.entries(truth.energyWh)) expect(wh, cause).toBeGreaterThan(5000);
  const stops = truth.drives.slice(1).map(({ from }, index) => from - (truth.drives[index]?.to ?? 0));
  expect(stops.filter((stop) => stop < 30 * MINUTE).length).toBeGreaterThan(10);
});

test('every drive and charge is found once, and distance and energy are within 0.5 %', async () => {
  const [drives, charges] = [await list('/drives'), await list('/charging')];
  expect.soft(drives.length, 'drives').toBe(truth.drives.length);
  expect.soft(charges.length, 'charges').toBe(truth.charges.length);
  expectWithin(
    0.5,
    'distance',
    sum(drives, (drive) => drive.distance_m),
    sum(truth.drives, (drive) => drive.distanceM),
  );
  expectWithin(
    0.5,
    'used',
    sum(drives, (drive) => drive.energy_used_wh),
    truth.energyWh.driving,
  );
  expectWithin(
    0.5,
    'added',
    sum(charges, (charge) => charge.energy_added_wh),
    truth.energyWh.added,
  );
});

test('each cause in the ledger is within 5 %, and under 1 % is unexplained', async () => {
  const [from, to] = [BUSY_START, BUSY_START + (DAYS + 1) * DAY].map(formatTimestamp);
  const { status, body: ledger } = await app.get(`/vehicles/${id}/energy-ledger?from=${from}&to=${to}`);
  expect(status).toBe(200);
  const { energyWh } = truth;
  const causes = ['driving', 'climate', 'sentry', 'standby', 'exported'] as const;
  for (const cause of causes) expectWithin(5, cause, ledger[`${cause}_wh`], energyWh[cause]);
  expectWithin(0.5, 'added', ledger.added_wh, energyWh.added);
  expect.soft(Math.abs(ledger.unexplained_wh), 'unexplained').toBeLessThan(ledger.added_wh / 100);
  const parts = [...causes, 'stored_change', 'unexplained'];
  expect.soft(sum(parts, (part) => ledger[`${part}_wh`])).toBeCloseTo(ledger.added_wh, 2);

  // Nothing tells what a charge out of coverage drew.
  const hides = ({ lie, from, to }: Told, at: number) => lie === 'no coverage' && from < at && at < to;
  const heard = truth.charges.filter(({ from }) => !told.some((one) => hides(one, from)));
  expectWithin(
    5,
    'charging loss',
    ledger.charging_loss_wh,
    sum(heard, (charge) => charge.lostWh),
  );
});

test('no route leaves the roads', async () => {
  const drives = await list('/drives');
  for (const { from, to } of told.filter(({ lie }) => lie === 'position spike')) {
    const drive = drives.find((one) => toMicros(one.started_at) < to && toMicros(one.ended_at) > from);
    const { features } = (await app.get(`/drives/${drive.id}/route?format=geojson`)).body;
    const latitudes: number[] = features[0].geometry.coordinates.map(([, latitude]: number[]) => latitude);
    const steps = latitudes.slice(1).map((latitude, index) => Math.abs(latitude - (latitudes[index] ?? 0)));
    expect(Math.max(...steps)).toBeLessThan(0.4);
  }
});

test("the capacity is the new pack's", async () => {
  const { body } = await app.get(`/vehicles/${id}/battery`);
  expectWithin(2, 'capacity', body.current_capacity_wh, car.capacityWh);
});
