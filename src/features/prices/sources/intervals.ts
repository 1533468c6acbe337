import { byStart } from '../../../domain/tariffs/market.js';
import { HOUR, MINUTE, type Micros } from '../../../domain/time.js';
import type { MarketPrice, SourceRequest } from './source.js';

/**
 * For sources that give only starts. A price lasts until the next start, which is an hour away before
 * October 2025 and a quarter since. The last one, and one before a gap, is as long as the one before it.
 */
export function untilNextStart(points: { from: Micros; perKwh: number | null }[]): MarketPrice[] {
  const starts = [...new Map(points.map(({ from, perKwh }) => [from, perKwh]))].sort(([a], [b]) => a - b);
  let length = 15 * MINUTE;
  return starts.flatMap(([from, perKwh], index) => {
    const toNext = (starts[index + 1]?.[0] ?? Infinity) - from;
    if (toNext <= HOUR) length = toNext;
    return perKwh === null ? [] : { from, to: from + length, perKwh, forecast: false };
  });
}

/** Those that touch the request's span, rising. Of two that overlap the earlier wins, or the first given. */
export function inOrder(prices: MarketPrice[], span: Pick<SourceRequest, 'from' | 'to'>): MarketPrice[] {
  const kept: MarketPrice[] = [];
  for (const price of prices.toSorted(byStart)) {
    const from = Math.max(price.from, kept.at(-1)?.to ?? -Infinity);
    // Dividing by 100 or 1,000 leaves noise in the last digits.
    const perKwh = Number(price.perKwh.toPrecision(12));
    if (from < price.to && from < span.to && price.to > span.from) kept.push({ ...price, from, perKwh });
  }
  return kept;
}
