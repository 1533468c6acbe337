import { expect, test } from 'vitest';
import { planLate } from '../../../src/domain/planning/plan-late.js';
import { HOUR } from '../../../src/domain/time.js';

const hours = (from: number, to: number) => ({ from: from * HOUR, to: to * HOUR });
const price = (from: number, to: number, perKwh: number) => ({ ...hours(from, to), perKwh });

test.each([
  ['one price', [price(0, 24, 0.3)], hours(20.5, 23), 3],
  ['a cheap stretch', [price(0, 15, 0.1), price(15, 24, 0.3)], hours(12.5, 15), 1],
  ['no prices', [], hours(20.5, 23), null],
])('with %s, takes the last of the cheapest hours at their true cost', (_, prices, window, cost) => {
  const demand = [{ energyWh: 10_000, powerW: 4000 }];
  const plan = planLate({ prices, demand, from: 0, readyBy: 24 * HOUR, margin: HOUR, windowFee: 0.02 });
  expect(plan).toMatchObject({ windows: [window], cost, costIfImmediate: cost, reachable: true });
});
