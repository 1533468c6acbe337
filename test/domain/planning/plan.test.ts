import { expect, test } from 'vitest';
import { demandOf, durationOf, MOST_WINDOWS, planCharge } from '../../../src/domain/planning/index.js';
import { HOUR, MINUTE, SECOND, toMicros } from '../../../src/domain/time.js';

const START = toMicros('2026-03-02T20:00:00Z');
const at = (minute) => START + minute * MINUTE;
const priced = (prices, minutes = 60) =>
  prices.map((perKwh, index) => ({ from: at(index * minutes), to: at((index + 1) * minutes), perKwh }));
const windows = (...spans) => spans.map(([from, to]) => ({ from: at(from), to: at(to) }));
const lasting = (minutes) => [{ energyWh: minutes * 100, powerW: 6000 }];

/** Two hours of charging within six. */
const plan = (prices, more = {}) =>
  planCharge({
    prices: priced(prices),
    demand: lasting(120),
    from: START,
    readyBy: at(360),
    margin: 0,
    windowFee: 0.02,
    ...more,
  });

test('it splits a charge only when that saves more than the fee', () => {
  const prices = [0.4, 0.1, 0.2, 0.11, 0.4, 0.4];
  expect(plan(prices)).toEqual({
    windows: windows([60, 120], [180, 240]),
    cost: expect.closeTo(1.26),
    fees: 0.02,
    costIfImmediate: expect.closeTo(3),
    reachable: true,
  });
  expect(plan(prices, { windowFee: 0.55 }).windows).toEqual(windows([60, 180]));
});

test('among equal prices it starts early, in one piece', () => {
  expect(plan([0.3, 0.1, 0.1, 0.1, 0.1, 0.1]).windows).toEqual(windows([60, 180]));
  expect(plan([0.1, 0.3, 0.1, 0.1, 0.1, 0.3], { windowFee: 0 }).windows).toEqual(windows([120, 240]));
  expect(plan([0, 0, 0, 0, 0, 0], { from: at(7.5) }).windows).toEqual(windows([7.5, 127.5]));
});

test('it keeps the margin as far as there is time, and says when there is too little', () => {
  const falling = [6, 5, 4, 3, 2, 1];
  const margin = 15 * MINUTE;
  expect(plan(falling, { margin }).windows).toEqual(windows([225, 345]));
  const atOnce = windows([0, 120]);
  expect(plan(falling, { margin, readyBy: at(120) })).toMatchObject({ windows: atOnce, reachable: true });
  expect(plan(falling, { margin, readyBy: at(119) })).toMatchObject({
    windows: atOnce,
    reachable: false,
    cost: 66,
  });
});

test('with no prices it starts at once, and with nothing to take it plans nothing', () => {
  expect(plan([])).toMatchObject({ windows: windows([0, 120]), cost: null, costIfImmediate: null });
  expect(plan([0.3], { demand: [] })).toMatchObject({ windows: [], cost: 0, reachable: true });
});

test('hours without a price are used only when the known ones are too few', () => {
  expect(plan([null, 0.5, 0.4, 0.3])).toMatchObject({ windows: windows([120, 240]), costIfImmediate: null });
  expect(plan([null, -0.1, -0.1]).windows).toEqual(windows([60, 180]));
  expect(plan([0.5])).toMatchObject({ windows: windows([0, 120]), cost: null, reachable: true });
});

test('the urgent part comes first, whatever it costs', () => {
  const prices = [0.9, 0.9, 0.9, 0.1, 0.1, 0.9];
  expect(plan(prices, { urgentWh: 3000 }).windows).toEqual(windows([0, 30], [180, 270]));
  expect(plan(prices, { urgentWh: 3000, windowFee: 10 }).windows).toEqual(windows([0, 120]));
  expect(plan(prices, { urgentWh: 99_000 }).windows).toEqual(windows([0, 120]));
  const current = windows([180, 300]);
  expect(plan(prices, { urgentWh: 3000, current }).windows).toEqual(windows([0, 30], [180, 270]));
});

test('windows fall on whole minutes, unless that is dear', () => {
  const demand = lasting(90.5);
  expect(plan([0.3, 0.21, 0.2, 0.3, 0.3, 0.3], { demand }).windows).toEqual(windows([89, 179.5]));
  expect(plan([9, 5, 0.01, 9, 9, 9], { demand: lasting(60.5) }).windows).toEqual(windows([119.5, 180]));
});

test('a plan that is being followed holds through small changes', () => {
  const current = windows([60, 120], [180, 240]);
  const prices = [0.4, 0.2, 0.4, 0.2, 0.195, 0.4];
  expect(plan(prices).windows).toEqual(windows([180, 300]));
  expect(plan(prices, { current }).windows).toEqual(current);
  const behind = { current, from: at(90), demand: lasting(95) };
  expect(plan(prices, behind).windows).toEqual(windows([90, 120], [180, 245]));
});

test('it gives way to one that is clearly cheaper, or when it would be late', () => {
  expect(plan([0.4, 0.2, 0.2, 0.1, 0.1, 0.4], { current: windows([60, 180]) }).windows).toEqual(
    windows([180, 300]),
  );
  const running = { current: windows([220, 340]), margin: 20 * MINUTE };
  const falling = [6, 5, 4, 3, 2, 1];
  expect(plan(falling, { ...running, demand: lasting(128) }).windows).toEqual(windows([220, 348]));
  expect(plan(falling, { ...running, demand: lasting(135) }).windows).toEqual(windows([205, 340]));
});

test('a week of jagged prices, off the minute, still gives a whole plan that a car can hold', () => {
  const prices = priced(
    Array.from({ length: 2016 }, (_, index) => ((index * 37) % 101) / 100),
    5,
  ).map((period) => ({ ...period, from: period.from + SECOND, to: period.to + SECOND }));
  const { windows, cost, costIfImmediate } = plan([], {
    prices,
    demand: lasting(3000),
    from: at(1),
    readyBy: START + 168 * HOUR,
    windowFee: 0,
  });
  expect(windows.length).toBeLessThanOrEqual(MOST_WINDOWS);
  expect(windows.reduce((sum, { from, to }) => sum + to - from, 0)).toBe(3000 * MINUTE);
  expect(cost).toBeLessThan(costIfImmediate);
});

test('a demand counts the losses, and slows where the car tapers', () => {
  const taper = [
    { level: 85, powerW: 12_000 },
    { level: 90, powerW: 5000 },
    { level: 98, powerW: 2000 },
  ];
  const model = { powerW: 10_000, efficiency: 0.8, capacityWh: 80_000, taper };
  expect(demandOf(model, 70, 80)).toEqual([{ energyWh: 10_000, powerW: 10_000 }]);
  expect(demandOf(model, 92, 95)).toEqual([{ energyWh: 3000, powerW: 5000 }]);
  expect(durationOf(demandOf(model, 70, 100))).toBe((120 + 96 + 60) * MINUTE);
  expect(demandOf(model, 81, 80)).toEqual([]);
});
