import type { Micros } from '../time.js';
import { type Calibration, calibrate, levelToWh, NO_CALIBRATION, rangeToWh } from '../timeline/battery.js';
import { rise } from '../timeline/snapshot.js';

/** A price is mixed from this many charges, so that it is the same whoever asks, and at any length of history. */
export const PRICE_MEMORY = 200;
/** With more of the battery than this from charges that have no cost, its price is unknown. */
const MAX_UNPRICED = 0.5;
/** A currency that paid for less of the battery than this is no longer named. */
const MIN_SHARE = 0.01;
/** Taken for a battery of which no gauge was heard. */
const ASSUMED_LEVEL = 50;

export interface PaidCharge {
  started_at: Micros;
  energy_added_wh: number | null;
  start_battery_level: number | null;
  end_battery_level: number | null;
  start_range_m: number | null;
  end_range_m: number | null;
  cost: number | null;
  currency: string | null;
}

export interface Cost {
  currency: string;
  amount: number;
}

/** What one Wh from the battery costs: the sum of these, since currencies are never converted. */
export type Price = Cost[];

interface Mix {
  /** By currency: how much of the battery it paid for, and what it paid for each Wh of the whole. */
  parts: Map<string, { share: number; perWh: number }>;
  unpriced: number;
}

function storedBefore(charge: PaidCharge, addedWh: number, calibration: Calibration): number {
  const { start_battery_level: start, end_battery_level: end, start_range_m: range } = charge;
  if (start !== null) return levelToWh(start, calibration);
  if (end !== null) return Math.max(0, levelToWh(end, calibration) - addedWh);
  return range === null ? levelToWh(ASSUMED_LEVEL, calibration) : rangeToWh(range, calibration);
}

/** Energy of unknown price, be it stored or added, is valued at the price of the rest. */
function mixIn(
  mix: Mix | null,
  { cost, currency }: PaidCharge,
  storedWh: number,
  addedWh: number,
): Mix | null {
  const totalWh = storedWh + addedWh;
  if (totalWh <= 0) return mix;
  const kept = storedWh / totalWh;
  if (cost === null || currency === null) {
    const unpriced = 1 - kept * (1 - (mix?.unpriced ?? 1));
    return mix && unpriced <= MAX_UNPRICED ? { ...mix, unpriced } : null;
  }
  if (!mix) {
    return addedWh > 0
      ? { parts: new Map([[currency, { share: 1, perWh: cost / addedWh }]]), unpriced: 0 }
      : null;
  }
  const parts: Mix['parts'] = new Map();
  for (const [name, { share, perWh }] of mix.parts)
    parts.set(name, { share: share * kept, perWh: perWh * kept });
  const { share = 0, perWh = 0 } = parts.get(currency) ?? {};
  parts.set(currency, { share: share + 1 - kept, perWh: perWh + cost / totalWh });
  return { parts, unpriced: mix.unpriced * kept };
}

function priceOf(mix: Mix): Price {
  const parts = [...mix.parts].filter(([, { share }]) => share >= MIN_SHARE);
  const whole = parts.reduce((sum, [, { share }]) => sum + share, 0);
  const price = parts.map(([currency, { perWh }]) => ({ currency, amount: perWh / whole }));
  // Free energy lowers the price, but brings in no second currency.
  const paid = price.filter(({ amount }) => amount !== 0);
  return (paid.length > 0 ? paid : price.slice(0, 1)).sort((a, b) => a.currency.localeCompare(b.currency));
}

function priceAfter(charges: readonly PaidCharge[]): Price | null {
  let mix: Mix | null = null;
  let calibration = NO_CALIBRATION;
  for (const charge of charges) {
    const points = rise(charge.start_battery_level, charge.end_battery_level);
    const rangeM = rise(charge.start_range_m, charge.end_range_m);
    calibration = calibrate(calibration, charge.energy_added_wh ?? 0, points, rangeM);
    const addedWh = Math.max(0, charge.energy_added_wh ?? levelToWh(points ?? 0, calibration));
    mix = mixIn(mix, charge, storedBefore(charge, addedWh, calibration), addedWh);
  }
  return mix && priceOf(mix);
}

/**
 * The running mean price of what is in the battery at any time, or null where it is unknown. The charges are
 * oldest first, and include the `PRICE_MEMORY` before the earliest time that is asked for.
 */
export function runningPrice(charges: readonly PaidCharge[]): (at: Micros) => Price | null {
  const known = new Map<number, Price | null>();
  return (at) => {
    const count = charges.findLastIndex(({ started_at }) => started_at < at) + 1;
    if (!known.has(count))
      known.set(count, priceAfter(charges.slice(Math.max(0, count - PRICE_MEMORY), count)));
    return known.get(count) ?? null;
  };
}

/** One amount for each currency, and none if the energy or its price is unknown. */
export function costsOf(wh: number | null, price: Price | null): Cost[] {
  if (wh === null || price === null) return [];
  return price.map(({ currency, amount }) => ({ currency, amount: Number((wh * amount).toFixed(4)) || 0 }));
}
