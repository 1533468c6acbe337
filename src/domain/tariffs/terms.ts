import type { Micros } from '../time.js';
import type { Pricing } from './schema.js';

/** How a place is priced: by what the owner typed, and perhaps by a feed. */
export interface Terms {
  pricing: Partial<Pricing>;
  price_feed_id: number | null;
}

function hasNewEnergyPrice(before: Terms['pricing'], { cost_per_kwh, tariffs }: Terms['pricing']): boolean {
  // A stored object's keys come back in another order.
  const text = (list: Pricing['tariffs'] = null): string =>
    JSON.stringify(
      list?.map((tariff) =>
        Object.entries(tariff)
          .filter(([, value]) => value !== null)
          .sort(),
      ),
    );
  if (typeof cost_per_kwh === 'number' && cost_per_kwh !== before.cost_per_kwh) return true;
  return Boolean(tariffs?.length) && text(tariffs) !== text(before.tariffs);
}

/**
 * What prices the charges before a feed's first price after an edit, newest first. They keep the terms that they
 * had. A new fixed price is the exception: beside a feed, it can only be meant for them.
 */
export function formerTerms(before: Terms, after: Terms, former: readonly Terms[]): Terms[] {
  if (after.price_feed_id === null) return [];
  const { pricing, price_feed_id } = before;
  const past = [{ pricing, price_feed_id }, ...(price_feed_id === null ? [] : former)];
  const retyped = hasNewEnergyPrice(pricing, after.pricing);
  return past
    .filter((terms) => terms.price_feed_id !== after.price_feed_id)
    .map((terms) => (retyped && terms.price_feed_id === null ? { ...terms, pricing: after.pricing } : terms));
}

/** The first terms that hold for a charge which starts at `time`. `firstPriceAt` is null for a feed without prices. */
export function termsAt<One extends Terms>(
  newestFirst: readonly One[],
  time: Micros,
  firstPriceAt: (feedId: number) => Micros | null,
): One | undefined {
  return newestFirst.find(
    ({ price_feed_id }) => price_feed_id === null || (firstPriceAt(price_feed_id) ?? Infinity) <= time,
  );
}
