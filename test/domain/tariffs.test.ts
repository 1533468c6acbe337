import { expect, test } from 'vitest';
import { chargeCost, pricesEnergy, toCents } from '../../src/domain/tariffs/cost.js';
import { counterFlows } from '../../src/domain/tariffs/curve.js';
import { pricePeriods } from '../../src/domain/tariffs/periods.js';
import { type Pricing, PricingInput } from '../../src/domain/tariffs/schema.js';
import { HOUR, toMicros } from '../../src/domain/time.js';

const base: Pricing = {
  cost_per_kwh: 0.4,
  cost_per_minute: null,
  session_fee: null,
  currency: null,
  tariffs: null,
};
const night = { tariffs: [{ cost_per_kwh: 0.1, start_time: '22:00', end_time: '03:00' }] };

/** A charge at 10 kW in Berlin. */
function cost(change: Partial<Pricing>, start: string, hours: number, wh: number | null = hours * 10_000) {
  const pricing = { ...base, ...change };
  const from = toMicros(start);
  const periods = pricePeriods(pricing, 'Europe/Berlin', from, from + hours * HOUR);
  return chargeCost(
    pricing,
    { duration_s: hours * 3600, energy_added_wh: wh, energy_drawn_wh: null },
    pricesEnergy(pricing) ? periods : null,
    [],
  );
}

test.each([
  ['an ordinary night', '2026-03-27T21:00:00+01:00', 5 * 1 + 3 * 4],
  ['the night that loses an hour', '2026-03-28T21:00:00+01:00', 4 * 1 + 4 * 4],
  ['the night that repeats an hour', '2026-10-24T21:00:00+02:00', 6 * 1 + 2 * 4],
])('a night tariff over %s', (_, start, expected) => expect(cost(night, start, 8)).toBe(expected));

test('validity dates and weekdays change at local midnight, and prices may be negative', () => {
  const friday = '2026-07-31T23:00:00+02:00';
  expect(cost({ tariffs: [{ cost_per_kwh: 0.2, valid_to: '2026-07-31' }] }, friday, 3)).toBe(10);
  expect(cost({ tariffs: [{ cost_per_kwh: -0.3, weekdays: [6, 7] }] }, friday, 3)).toBe(-2);
  expect(cost({ tariffs: [{ cost_per_kwh: 1, start_time: '23:07', end_time: '23:13' }] }, friday, 1)).toBe(
    4.6,
  );
});

test('fees add up, and what is unknown is null', () => {
  const start = '2026-01-05T21:00:00+01:00';
  expect(cost({ cost_per_minute: 0.01, session_fee: 1.5 }, start, 1)).toBe(6.1);
  expect(cost({ ...night, cost_per_kwh: null }, start, 2)).toBeNull();
  expect(cost({}, start, 1, null)).toBeNull();
  expect([1.005, -1.005, -0.001].map(toCents)).toEqual([1.01, -1.01, 0]);
});

test('a counter left over from the last charge adds nothing', () => {
  const points = [30_000, 500, 1500].map((value, ts) => ({ ts, value }));
  expect(counterFlows(points).map(({ wh }) => wh)).toEqual([500, 1000]);
});

test.each([
  [{ start_time: '25:00' }, 'start_time'],
  [{ weekdays: [0] }, 'weekdays'],
  [{ valid_from: '2026-02-02', valid_to: '2026-02-01' }, 'valid_to'],
])('%j is refused', (tariff, field) => {
  const { error } = PricingInput.safeParse({ tariffs: [{ cost_per_kwh: 1, ...tariff }] });
  expect(error?.issues[0]?.path).toContain(field);
});
