import type { Cost } from '../diary/price.js';
import type { Micros } from '../time.js';

/** Of several that are on together, the first takes the fall, less Sentry's own draw. */
export const PARKED_CAUSES = ['exported', 'climate', 'sentry', 'standby'] as const;
export type ParkedCause = (typeof PARKED_CAUSES)[number];

export interface Span {
  from: Micros;
  to: Micros;
}

/** `timed` is the part of a cause that shows its rate: so many watt-hours in so many hours. */
export type Term =
  | `${'added' | 'stored_change' | 'driving' | 'unseen_driving' | 'charging_loss' | ParkedCause}_wh`
  | `timed_${ParkedCause}_${'wh' | 'hours'}`
  | 'unpriced_wh'
  | 'range_lost_m';

/** Null is unknown. A term that is absent had no occasion. */
export type Amounts = Partial<Record<Term, number | null>>;

/** Amounts that came about evenly over a span. */
export interface Entry extends Span {
  amounts: Amounts;
  paid?: Cost | undefined;
}

export const lengthOf = ({ from, to }: Span): Micros => to - from;

export const sum = (values: readonly number[]): number => values.reduce((all, value) => all + value, 0);

/** The index of the first item that has been reached, in a list where all later ones have been too. */
export function firstIndex<Item>(items: readonly Item[], reached: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (reached(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}
