import { energyBetween, type Flow } from './curve.js';
import type { PricePeriod } from './periods.js';
import type { Pricing } from './schema.js';

export interface Consumption {
  duration_s: number;
  energy_added_wh: number | null;
  energy_drawn_wh: number | null;
}

export const pricesEnergy = ({ cost_per_kwh, tariffs }: Pricing): boolean =>
  cost_per_kwh !== null || Boolean(tariffs?.length);

export function isPriced(pricing: Pricing): boolean {
  return pricesEnergy(pricing) || pricing.cost_per_minute !== null || pricing.session_fee !== null;
}

/** To the cent, halves away from zero. The first rounding removes binary noise, as in 1.005 * 100. */
export function toCents(amount: number): number {
  return (Math.sign(amount) * Math.round(Number((Math.abs(amount) * 100).toFixed(6)))) / 100 || 0;
}

/** What is paid for: the larger of drawn and added. */
export function billedEnergy({ energy_added_wh: added, energy_drawn_wh: drawn }: Consumption): number | null {
  return added === null && drawn === null ? null : Math.max(added ?? 0, drawn ?? 0);
}

/** The energy of each period, or without a curve its length. */
function weightsOf(periods: readonly PricePeriod[], curve: readonly Flow[]): number[] {
  const energies = periods.map(({ from, to }) => energyBetween(curve, from, to));
  return energies.some((wh) => wh > 0) ? energies : periods.map(({ from, to }) => to - from);
}

/** Per kWh. Null when energy flowed at a time without a price. */
export function meanPrice(periods: readonly PricePeriod[], curve: readonly Flow[]): number | null {
  if (periods.length <= 1) return periods[0]?.perKwh ?? null;
  const weights = weightsOf(periods, curve);
  let sum = 0;
  for (const [index, { perKwh }] of periods.entries()) {
    const weight = weights[index] ?? 0;
    if (weight > 0 && perKwh === null) return null;
    sum += weight * (perKwh ?? 0);
  }
  return sum / weights.reduce((total, weight) => total + weight);
}

/** Mixes the sun's price into each period, by its share of the `wh` that flowed along the curve. */
export function withSolar(
  periods: readonly PricePeriod[],
  { wh, curve }: { wh: number; curve: readonly Flow[] },
  solar: { perKwh: number; flows: readonly Flow[] },
): PricePeriod[] {
  const weights = weightsOf(periods, curve);
  const whole = weights.reduce((total, weight) => total + weight, 0);
  return periods.map((period, index) => {
    const taken = (wh * (weights[index] ?? 0)) / whole;
    const share = taken > 0 ? energyBetween(solar.flows, period.from, period.to) / taken : 0;
    if (share >= 1) return { ...period, perKwh: solar.perKwh };
    if (period.perKwh === null) return period;
    return { ...period, perKwh: share * solar.perKwh + (1 - share) * period.perKwh };
  });
}

/** `periods` is null where energy has no price of its own. Null when the energy, or the price of any of it, is unknown. */
export function chargeCost(
  { session_fee, cost_per_minute }: Pick<Pricing, 'session_fee' | 'cost_per_minute'>,
  charge: Consumption,
  periods: readonly PricePeriod[] | null,
  curve: readonly Flow[],
): number | null {
  const fees = (session_fee ?? 0) + ((cost_per_minute ?? 0) * charge.duration_s) / 60;
  const price = periods ? meanPrice(periods, curve) : 0;
  const wh = billedEnergy(charge);
  if (price === null || (wh === null && price !== 0)) return null;
  return toCents(fees + (price * (wh ?? 0)) / 1000);
}
