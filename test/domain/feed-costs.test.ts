import { expect, test } from 'vitest';
import { meanPrice, withSolar } from '../../src/domain/tariffs/cost.js';
import { formerTerms } from '../../src/domain/tariffs/terms.js';

const periods = [0.2, null, 0.4].map((perKwh, from) => ({ from, to: from + 1, perKwh }));
const flow = (from: number, wh: number) => ({ from, to: from + 1, wh });

test('a hole counts only if energy flowed in it', () => {
  expect(meanPrice(periods, [flow(0, 3), flow(2, 1)])).toBeCloseTo(0.25);
  expect(meanPrice(periods, [flow(0, 3), flow(1, 1)])).toBeNull();
  expect(meanPrice(periods, [])).toBeNull();
});

test("the sun's share of a period is at most all of it, and then needs no price from the grid", () => {
  const curve = [flow(0, 10), flow(1, 10), flow(2, 10)];
  const prices = (...flows: ReturnType<typeof flow>[]) =>
    withSolar(periods, { wh: 30, curve }, { perKwh: 0, flows }).map(({ perKwh }) => perKwh);
  expect(prices(flow(0, 5), flow(1, 12))).toEqual([0.1, 0, 0.4]);
  expect(prices(flow(1, 9), flow(2, 50))).toEqual([0.2, null, 0]);
});

test('a form that sends the same tariffs back leaves the former prices alone', () => {
  const former = [{ pricing: { cost_per_kwh: 0.5 }, price_feed_id: null }];
  const terms = (tariff: object) => ({
    pricing: { tariffs: [{ cost_per_kwh: 1, ...tariff }] },
    price_feed_id: 1,
  });
  const before = terms({ end_time: '06:00', start_time: '22:00' });
  expect(
    formerTerms(before, terms({ start_time: '22:00', end_time: '06:00', weekdays: null }), former),
  ).toEqual(former);
  const changed = terms({ start_time: '23:00' });
  expect(formerTerms(before, changed, former)).toEqual([{ ...changed, price_feed_id: null }]);
  expect(formerTerms(before, { ...before, price_feed_id: null }, former)).toEqual([]);
});
