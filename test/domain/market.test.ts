import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { meanRetail, overlay, retailPeriods } from '../../src/domain/tariffs/market.js';
import { HOUR, toMicros } from '../../src/domain/time.js';

/** Rising spans within 0 to 40, which may touch or leave holes. */
const spans = fc
  .uniqueArray(fc.integer({ min: 0, max: 40 }))
  .chain((edges) =>
    fc.tuple(
      fc.constant(edges.toSorted((a, b) => a - b)),
      fc.infiniteStream(fc.option(fc.nat(), { freq: 3 })),
    ),
  )
  .map(([edges, prices]) =>
    edges.slice(1).flatMap((to, index) => {
      const perKwh: number | null = prices.next().value;
      return perKwh === null ? [] : [{ from: edges[index] ?? 0, to, perKwh }];
    }),
  );

test('an overlay has the newer price wherever there is one, and else the older', () => {
  fc.assert(
    fc.property(spans, spans, (older, newer) => {
      const merged = overlay(older, newer);
      expect(merged.every(({ from, to }, index) => from < to && from >= (merged[index - 1]?.to ?? 0))).toBe(
        true,
      );
      const at = (list: typeof older, time: number) =>
        list.find(({ from, to }) => from <= time && time < to)?.perKwh;
      const times = Array.from({ length: 41 }, (_, time) => time);
      expect(times.map((time) => at(merged, time))).toEqual(
        times.map((time) => at(newer, time) ?? at(older, time)),
      );
    }),
    { seed: 36, numRuns: 300 },
  );
});

describe('retail prices', () => {
  // Berlin's clocks go back at 01:00 UTC, so 02:00 to 03:00 comes twice.
  const hour = (count: number) => toMicros('2026-10-25T00:00:00Z') + count * HOUR;
  const surcharges = [{ cost_per_kwh: 0.05, start_time: '02:00', end_time: '03:00' }];
  const markup = { surcharge_per_kwh: 0.15, surcharges, tax_rate: 0.2 };

  test('cover the span exactly, with holes, and follow the local clock', () => {
    const prices = [
      { from: hour(-2), to: hour(3), perKwh: 0.1 },
      { from: hour(4), to: hour(5), perKwh: -0.2 },
    ];
    expect(retailPeriods(prices, markup, 'Europe/Berlin', { from: hour(-1), to: hour(6) })).toEqual([
      { from: hour(-1), to: hour(0), perKwh: 0.3 },
      { from: hour(0), to: hour(2), perKwh: 0.18 },
      { from: hour(2), to: hour(3), perKwh: 0.3 },
      { from: hour(3), to: hour(4), perKwh: null },
      { from: hour(4), to: hour(5), perKwh: -0.06 },
      { from: hour(5), to: hour(6), perKwh: null },
    ]);
  });

  test('are averaged over an interval in which the surcharge changes', () => {
    expect(meanRetail({ from: hour(-0.25), to: hour(0.75), perKwh: 0.1 }, markup, 'Europe/Berlin')).toBe(
      0.21,
    );
  });
});
