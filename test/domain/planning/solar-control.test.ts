import { expect, test } from 'vitest';
import {
  beginRun,
  type Car,
  decide,
  type Goal,
  intend,
  type Run,
  type Step,
  settle,
} from '../../../src/domain/planning/control/index.js';
import { DAY, HOUR, MINUTE, toMicros } from '../../../src/domain/time.js';
import { PRICES } from '../../../src/features/connection/usage/bill.js';

const START = toMicros('2026-06-01T10:00:00Z');
const DEADLINE = START + 21 * HOUR;
const SPOT = { latitude: 52, longitude: 13 };
const goal: Goal = {
  targetLevel: 80,
  minLevel: 0,
  readyBy: '07:00',
  weekdays: null,
  zone: 'UTC',
  margin: 15 * MINUTE,
  solar: true,
};
const model = {
  powerW: 7360,
  maxAmps: 32,
  wattsPerAmp: 230,
  efficiency: 0.9,
  capacityWh: 75_000,
  taper: [],
  charges: 3,
};

/** One look at a car that charges at 32 A. Gives the steps that were sent, and the run after them. */
function look({
  level = 70,
  surplusW = 2300,
  leftUsd = 10,
  fails = '',
  now = START,
  before = null as Run | null,
}) {
  const car: Car = {
    state: 'charging',
    since: START,
    heardAt: now,
    position: SPOT,
    odometerM: 0,
    fastCharger: false,
    level,
    limit: { value: 80, at: START },
    amps: { value: 32, at: START },
    maxAmps: 32,
    chargingW: 7360,
  };
  const surplus = { exportW: surplusW - 7360, at: now };
  const task = {
    goal,
    model,
    surplus,
    prices: [{ from: 0, to: DEADLINE, perKwh: 0.3 }],
    windowFee: 0.02,
    asked: null,
  };
  const budget = { leftUsd, otherRuns: 0, monthLeft: 29 * DAY, prices: PRICES };
  const steps: Step[] = [];
  let run = before ?? beginRun(now, goal, car, SPOT);
  while (steps.length < 10) {
    const { step, run: next } = decide({ now, car, task, budget, barred: null }, run);
    run = next;
    if (!step) break;
    steps.push(step);
    run = settle(intend(run, step), { result: step.kind === fails ? 'failed' : 'done' }, now);
  }
  return { steps, run, kinds: steps.map(({ kind }) => kind) };
}

test.each([
  [70, 1200, 5],
  [60, 1200, 5],
  [40, 1400, 9],
  [10, 2000, 14],
])(
  'from %i points with %i W, a schedule that suffices at %i A comes before that current',
  (level, surplusW, value) => {
    const { steps, run } = look({ level, surplusW });
    expect(steps).toMatchObject([
      { kind: 'schedule', slot: { to: null } },
      { kind: 'amps', value },
    ]);
    const neededWh = ((80 - level) / 100) * (model.capacityWh / model.efficiency);
    const hours = (DEADLINE - goal.margin - (run.schedules[0]?.from ?? Infinity)) / HOUR;
    expect(hours * value * 230).toBeGreaterThan(neededWh);
  },
);

test('waits for the plan when the sun is far short of what the deadline calls for', () => {
  expect(look({ level: 10, surplusW: 1200 }).kinds).toEqual(['schedule', 'stop']);
});

test('lowers nothing while the car takes no schedule, and follows the sun once it does', () => {
  const { kinds, run } = look({ fails: 'schedule' });
  expect(kinds).toEqual(['schedule']);
  expect(look({ before: run, now: START + 2 * MINUTE }).kinds).toEqual(['schedule', 'amps']);
});

test('leaves the money that the stream will need', () => {
  expect(look({ leftUsd: 4 }).kinds).toEqual(['schedule', 'stop']);
});
