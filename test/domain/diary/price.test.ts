import { expect, test } from 'vitest';
import { costsOf, type PaidCharge, PRICE_MEMORY, runningPrice } from '../../../src/domain/diary/price.js';

type Fill = [from: number, to: number, perKwh: number | null, currency?: string];

/** Charges of a 50 kWh pack, at the times 0, 1, 2 and so on. */
const chargesOf = (fills: Fill[]): PaidCharge[] =>
  fills.map(([from, to, perKwh, currency = 'EUR'], started_at) => ({
    started_at,
    energy_added_wh: (to - from) * 500,
    start_battery_level: from,
    end_battery_level: to,
    start_range_m: null,
    end_range_m: null,
    cost: perKwh === null ? null : ((to - from) / 2) * perKwh,
    currency: perKwh === null ? null : currency,
  }));

const kwhAfter = (...fills: Fill[]) =>
  costsOf(1000, runningPrice(chargesOf(fills))(fills.length)).map(
    ({ amount, currency }) => `${amount} ${currency}`,
  );

test('the price is unknown until a charge has a cost, which then stands for the whole battery', () => {
  expect(kwhAfter()).toEqual([]);
  expect(kwhAfter([20, 80, null])).toEqual([]);
  expect(kwhAfter([20, 80, null], [60, 80, 0.3])).toEqual(['0.3 EUR']);
  expect(runningPrice(chargesOf([[20, 80, 0.3]]))(0)).toBeNull();
});

test('each charge mixes its cost into what was stored', () => {
  expect(kwhAfter([20, 80, 0.2], [20, 80, 0.6])).toEqual(['0.5 EUR']);
  expect(kwhAfter([20, 80, 0.2], [79, 80, 1])).toEqual(['0.21 EUR']);
});

test('a free charge lowers the price, in whatever currency', () => {
  expect(kwhAfter([20, 80, 0.2], [40, 80, 0, 'CHF'])).toEqual(['0.1 EUR']);
  expect(kwhAfter([20, 80, 0])).toEqual(['0 EUR']);
});

test('a charge without a cost is not free, and too much of it makes the price unknown', () => {
  expect(kwhAfter([20, 80, 0.2], [60, 80, null])).toEqual(['0.2 EUR']);
  expect(kwhAfter([20, 80, 0.2], [20, 80, null])).toEqual([]);
  expect(kwhAfter([20, 80, 0.2], [50, 80, null], [50, 80, null])).toEqual([]);
});

test('currencies stay apart, until one is used up', () => {
  const abroad: Fill[] = [
    [20, 80, 0.2],
    [40, 80, 0.6, 'CHF'],
  ];
  expect(kwhAfter(...abroad)).toEqual(['0.3 CHF', '0.1 EUR']);
  expect(kwhAfter(...abroad, [20, 80, 0.2], [20, 80, 0.2], [20, 80, 0.2])).toEqual(['0.2 EUR']);
});

test('a price does not depend on how much older history is given', () => {
  const charges = chargesOf(Array.from({ length: 500 }, (_, n): Fill => [79, 80, (n % 7) / 10]));
  expect(runningPrice(charges.slice(400 - PRICE_MEMORY))(400)).toEqual(runningPrice(charges)(400));
});
