import { energyBetween, type Flow } from '../tariffs/curve.js';
import type { PricePeriod } from '../tariffs/periods.js';
import type { Micros } from '../time.js';
import type { Window } from './types.js';

export interface Slot extends Window {
  perKwh: number;
}

/** Cuts prices to a span, with a null in each hole and equal neighbours joined. */
export function cover(prices: readonly PricePeriod[], from: Micros, to: Micros): PricePeriod[] {
  const periods: PricePeriod[] = [];
  const extend = (until: Micros, perKwh: number | null): void => {
    const last = periods.at(-1);
    const start = last?.to ?? from;
    if (until <= start) return;
    if (last?.perKwh === perKwh) last.to = until;
    else periods.push({ from: start, to: until, perKwh });
  };
  for (const price of prices.toSorted((a, b) => a.from - b.from)) {
    extend(Math.min(price.from, to), null);
    extend(Math.min(price.to, to), price.perKwh);
  }
  extend(to, null);
  return periods;
}

/** An unknown hour counts as a little dearer than every known one, so it is used only as far as it must be. */
export function assumeUnknown(periods: readonly PricePeriod[]): Slot[] {
  const highest = periods.reduce((most, { perKwh }) => Math.max(most, Math.abs(perKwh ?? 0)), 0);
  const assumed = highest * 1.1 || 1;
  return periods.map((period) => ({ ...period, perKwh: period.perKwh ?? assumed }));
}

/** Of flows that the periods cover. Null if energy flows at an unknown price. */
export function costOf(periods: readonly Slot[], flows: readonly Flow[]): number;
export function costOf(periods: readonly PricePeriod[], flows: readonly Flow[]): number | null;
export function costOf(periods: readonly PricePeriod[], flows: readonly Flow[]): number | null {
  let cost = 0;
  for (const { from, to, perKwh } of periods) {
    const wh = energyBetween(flows, from, to);
    if (wh === 0) continue;
    if (perKwh === null) return null;
    cost += (wh * perKwh) / 1000;
  }
  return cost;
}

/** Moves each edge between slots up to a multiple of `step`. What falls together gets its mean price. */
export function align(slots: readonly Slot[], step: Micros): Slot[] {
  const end = slots.at(-1)?.to ?? 0;
  const aligned: Slot[] = [];
  let sum = 0;
  let from = slots[0]?.from ?? 0;
  let to = from;
  for (const slot of slots) {
    for (let at = slot.from; at < slot.to; ) {
      if (at === from) to = Math.min(end, Math.ceil(slot.to / step) * step);
      const until = Math.min(to, slot.to);
      sum += slot.perKwh * (until - at);
      at = until;
      if (at < to) continue;
      aligned.push({ from, to, perKwh: sum / (to - from) });
      from = to;
      sum = 0;
    }
  }
  return aligned;
}
