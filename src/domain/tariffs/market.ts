import { DAY, type Micros } from '../time.js';
import { type PricePeriod, pricePeriods } from './periods.js';
import { type Tariff, UNPRICED } from './schema.js';

// Every list here rises, and its spans do not overlap.

export interface Span {
  from: Micros;
  to: Micros;
}

export interface Priced extends Span {
  perKwh: number;
}

/** What turns a market price into the one that is paid. */
export interface Markup {
  surcharge_per_kwh: number;
  surcharges: Tariff[] | null;
  tax_rate: number;
}

export const byStart = (a: Span, b: Span): number => a.from - b.from;

/** What is left of each span outside the cuts. */
export function without<Piece extends Span>(spans: readonly Piece[], cuts: readonly Span[]): Piece[] {
  const left: Piece[] = [];
  let next = 0;
  for (const span of spans) {
    let { from } = span;
    for (let cut = cuts[next]; cut && cut.from < span.to; cut = cuts[++next]) {
      if (cut.from > from) left.push({ ...span, from, to: cut.from });
      from = Math.max(from, cut.to);
      // It reaches into the next span too.
      if (cut.to > span.to) break;
    }
    if (from < span.to) left.push({ ...span, from });
  }
  return left;
}

/** The newer spans replace what they overlap, and trim their neighbours. */
export function overlay<Piece extends Span>(older: readonly Piece[], newer: readonly Piece[]): Piece[] {
  return [...without(older, newer), ...newer].sort(byStart);
}

/** Spans that touch become one. */
export function joined(spans: readonly Span[]): Span[] {
  const runs: Span[] = [];
  for (const { from, to } of spans) {
    const last = runs.at(-1);
    if (last?.to === from) last.to = to;
    else runs.push({ from, to });
  }
  return runs;
}

/** From the first start to the last end. */
export function extent(spans: readonly Span[]): Span | undefined {
  const [first, last] = [spans[0], spans.at(-1)];
  return first && last && { from: first.from, to: last.to };
}

/** Drops binary noise, as in 0.1 + 0.2. */
const tidy = (price: number): number => Number(price.toFixed(10));

function withMarkup({ from, to, perKwh }: Priced, markup: Markup, zone: string): Priced[] {
  const surcharges = { ...UNPRICED, cost_per_kwh: markup.surcharge_per_kwh, tariffs: markup.surcharges };
  return pricePeriods(surcharges, zone, from, to).map((period) => ({
    ...period,
    perKwh: tidy((perKwh + (period.perKwh ?? 0)) * (1 + markup.tax_rate)),
  }));
}

/** Covers the span exactly. Where the market has no price, neither has the period. */
export function retailPeriods(
  prices: readonly Priced[],
  markup: Markup,
  zone: string,
  span: Span,
): PricePeriod[] {
  const known = prices
    .map(({ from, to, perKwh }) => ({ from: Math.max(from, span.from), to: Math.min(to, span.to), perKwh }))
    .filter(({ from, to }) => from < to)
    .flatMap((price) => withMarkup(price, markup, zone));
  return overlay<PricePeriod>([{ ...span, perKwh: null }], known);
}

/** One retail price for an interval in which the surcharge may change: the mean, over a day at most. */
export function meanRetail(price: Priced, markup: Markup, zone: string): number {
  const length = Math.min(price.to - price.from, DAY);
  const periods = withMarkup({ ...price, to: price.from + length }, markup, zone);
  return tidy(periods.reduce((sum, { from, to, perKwh }) => sum + perKwh * ((to - from) / length), 0));
}
