import { byStart } from '../../../domain/tariffs/market.js';
import { toMicros } from '../../../domain/time.js';
import { badField } from '../../../platform/procedure/index.js';
import type { MarketPrice } from '../sources/source.js';
import { ALL_TIME } from './changes.js';
import type { PushedPrice } from './schema.js';

/** Puts the rows in order. Two that overlap are refused, since either could be the one that is meant. */
export function readPushed(rows: readonly PushedPrice[]): MarketPrice[] {
  const prices = rows.map(({ start, end, price_per_kwh }, index) => {
    const [from, to] = [toMicros(start), toMicros(end)];
    if (to <= from) throw badField(`prices.${index}.end`, 'Must be after start');
    if (from < ALL_TIME.from || to > ALL_TIME.to)
      throw badField(`prices.${index}`, 'Expected times between the years 1970 and 2200');
    return { from, to, perKwh: price_per_kwh, forecast: false, index };
  });
  for (const [place, { from, index }] of prices.sort(byStart).entries()) {
    const before = prices[place - 1];
    if (before && before.to > from) throw badField(`prices.${index}`, `Overlaps prices.${before.index}`);
  }
  return prices;
}
