import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MOST_WINDOWS, planCharge } from '../../../src/domain/planning/index.js';
import { HOUR, MINUTE, SECOND, toMicros } from '../../../src/domain/time.js';

// The reference shares no code and no theory with the planner: it tries charging and resting in every tick.
// Each time and length below is whole ticks, so no plan can beat it.
const TICK = 30 * SECOND;
const MIDNIGHT = toMicros('2026-03-28T23:00:00Z');
const DAYS = 30;

function bruteForce(priceAt, kwhAt, fee) {
  const resting = new Float64Array(kwhAt.length + 1).fill(Infinity).fill(0, 0, 1);
  const charging = new Float64Array(kwhAt.length + 1).fill(Infinity);
  for (const price of priceAt) {
    for (let done = kwhAt.length; done > 0; done--) {
      resting[done] = Math.min(resting[done], charging[done]);
      const before = Math.min(charging[done - 1], resting[done - 1] + (done > 1 ? fee : 0));
      charging[done] = before + price * kwhAt[done - 1];
    }
  }
  return Math.min(resting.at(-1), charging.at(-1));
}

const SHAPES = {
  smooth: (hour, noise) => 0.28 + 0.1 * Math.sin(hour / 2) + 0.02 * noise,
  noisy: (_hour, noise) => 0.05 + 0.4 * noise,
  spiky: (_hour, noise) => (noise > 0.8 ? 3 * noise : 0.02 + 0.05 * noise),
  negative: (hour, noise) => 0.1 * Math.cos(hour / 3) + 0.1 * noise - 0.03,
  flat: () => 0.3,
  'two-rate': (_hour, noise) => (noise > 0.6 ? 0.09 : 0.31),
};

const between = (min, max) => fc.noBias(fc.integer({ min, max }));
const day = fc.record({
  quarters: fc.constantFrom(92, 96, 100),
  /** The minutes that a price lasts, hour by hour in turn. */
  steps: fc.constantFrom([15], [15], [60], [30], [5], [60, 60, 15, 15, 5]),
  noise: fc.array(between(0, 9999), { minLength: 300, maxLength: 300 }),
  start: between(0, 1200),
  margin: fc.constantFrom(0, 30, 30, 47),
  ticks: between(10, 1100),
  powerW: fc.constantFrom(2300, 3680, 7400, 11_000, 22_000),
  taper: fc.oneof(fc.constant([]), fc.array(between(5, 70), { minLength: 1, maxLength: 3 })),
  windowFee: fc.constantFrom(0, 0.002, 0.02, 0.02, 0.25, 5),
});

function gapOf(shape, { quarters, steps, noise, start, margin, ticks, powerW, taper, windowFee }) {
  const prices = [];
  for (let hour = 0; hour < quarters / 4; hour++) {
    const step = steps[hour % steps.length] * MINUTE;
    for (let from = MIDNIGHT + hour * HOUR; from < MIDNIGHT + (hour + 1) * HOUR; from += step)
      prices.push({ from, to: from + step, perKwh: shape(hour, noise[prices.length] / 10_000) });
  }
  const priceAt = prices.flatMap(({ from, to, perKwh }) => Array((to - from) / TICK).fill(perKwh));
  const stages = [ticks, ...taper].map((length, index) => ({ length, powerW: powerW * 0.6 ** index }));
  const kwhAt = stages.flatMap(({ length, powerW }) => Array(length).fill((powerW * TICK) / HOUR / 1000));
  const [from, readyBy] = [MIDNIGHT + start * TICK, prices.at(-1).to];
  const demand = stages.map(({ length, powerW }) => ({ powerW, energyWh: (powerW * length * TICK) / HOUR }));

  const plan = planCharge({ prices, demand, from, readyBy, margin: margin * TICK, windowFee });

  const edges = plan.windows.flatMap((window) => [window.from, window.to]);
  expect(edges).toEqual([...new Set(edges)].sort((a, b) => a - b));
  expect(edges[0]).toBeGreaterThanOrEqual(from);
  expect(edges.at(-1)).toBeLessThanOrEqual(readyBy - margin * TICK);
  expect(plan.windows.length).toBeLessThanOrEqual(MOST_WINDOWS);
  const paid = plan.windows.flatMap(({ from, to }) =>
    priceAt.slice((from - MIDNIGHT) / TICK, (to - MIDNIGHT) / TICK),
  );
  expect(paid.length).toBe(kwhAt.length);
  const cost = paid.reduce((sum, price, tick) => sum + price * kwhAt[tick], 0);
  expect(plan.cost).toBeCloseTo(cost, 8);
  expect(plan.fees).toBeCloseTo((plan.windows.length - 1) * windowFee, 8);

  const best = bruteForce(priceAt.slice(start, priceAt.length - margin), kwhAt, windowFee);
  return (cost + plan.fees - best) / Math.abs(best);
}

test.each(Object.keys(SHAPES))(
  'on %s days, a plan with its fees is within one percent of the best',
  (name) => {
    const seed = Object.keys(SHAPES).indexOf(name);
    const gaps = fc.sample(day, { seed, numRuns: DAYS }).map((each) => gapOf(SHAPES[name], each));
    expect(Math.max(...gaps)).toBeLessThan(0.01);
    expect(Math.min(...gaps)).toBeGreaterThan(-1e-9);
  },
);
