import { expect, test } from 'vitest';
import { alignSteps, pointsOf, stepRuns } from '../../clients/web/src/charts/points.js';
import { type Step, Stepper } from '../../src/domain/steps.js';
import { Thinner } from '../../src/domain/thinning.js';

function stepsOf(field: string, readings: object, states: object, from = 0): object {
  const steps = {};
  const changes = Object.entries(states).map(([ts, state]) => ({ ts: Number(ts), state }));
  const stepper = new Stepper(field, changes, from, ({ ts, value }) => Object.assign(steps, { [ts]: value }));
  for (const [ts, value] of Object.entries(readings)) stepper.read({ ts: Number(ts), value });
  stepper.finish();
  return steps;
}

const NIGHT = { 0: 'parked', 10: 'asleep', 20: 'parked', 30: 'offline', 40: 'parked' };

test('a power is unknown from sleep until it is read again, while a lock lasts through sleep', () => {
  expect(stepsOf('Power', { 1: 500, 25: 300 }, NIGHT)).toEqual({ 1: 500, 10: null, 25: 300, 30: null });
  expect(stepsOf('Locked', { 1: true }, NIGHT)).toEqual({ 1: true, 30: null, 40: true });
});

test('a value is held from before the period, unless the car slept since', () => {
  expect(stepsOf('Power', { 1: 500 }, NIGHT, 5)).toEqual({ 5: 500, 10: null });
  expect(stepsOf('Power', { 1: 500 }, NIGHT, 22)).toEqual({});
  expect(stepsOf('BatteryLevel', { 1: 80, 45: 79 }, NIGHT, 15)).toEqual({ 15: 80, 30: null, 40: 80, 45: 79 });
});

test("a speed ends with its drive, though the car's 0 was lost", () => {
  const states = { 0: 'driving', 10: 'parked' };
  expect(stepsOf('VehicleSpeed', { 1: 30 }, states)).toEqual({ 1: 30, 10: null });
  expect(stepsOf('VehicleSpeed', { 1: 30, 10: 20 }, states)).toEqual({ 1: 30, 10: null });
  expect(stepsOf('VehicleSpeed', { 1: 30, 9: 0 }, states)).toEqual({ 1: 30, 9: 0 });
});

test.each([false, true])(
  'thinning keeps the value that holds through a silence (keepLast %s)',
  (keepLast) => {
    const thinner = new Thinner<Step>(12, { first: 0, last: 10_000 }, ({ value }) => Number(value), keepLast);
    const values = [...Array(20).fill(5), 136, -50, 0];
    for (const [ts, value] of values.entries()) thinner.add({ ts, value });
    expect(thinner.result().map(({ value }) => value)).toEqual([136, -50, 0]);
  },
);

test('a chart draws only level steps, up to a break and on to its end', () => {
  const points = pointsOf([30, 0, 10], [{ from: 15, to: 25 }], 40);
  const ys = points.map(({ index }) => (index === null ? null : [3, 1, 2][index]));
  const runs = stepRuns(
    points.map(({ at }) => at),
    ys,
  );
  expect(runs.map((run) => run.join(' '))).toEqual(['0,1 10,1 10,2 15,2', '30,3 40,3 40,3 40,3']);
});

test('series on one axis each hold their own value', () => {
  const left = [
    { at: 0, value: 1 },
    { at: 9, value: null },
  ];
  expect(alignSteps([left, [{ at: 5, value: 2 }]])).toEqual({
    x: [0, 5, 9],
    columns: [
      [1, 1, null],
      [null, 2, 2],
    ],
  });
});
