import { energyBetween, type Flow } from './curve.js';
import type { PricePeriod } from './periods.js';
import type { Pricing } from './schema.js';

export interface Consumption {
  duration_s: number;
  energy_added_wh: number | null;
  energy_drawn_wh: number | null;
}

const pricesEnergy = ({ cost_per_kwh, tariffs }: Pricing): boolean =>
  cost_per_kwh !== null || Boolean(tariffs?.length);

export function isPriced(pricing: Pricing): boolean {
  return pricesEnergy(pricing) || pricing.cost_per_minute !== null || pricing.session_fee !== null;
}

/** To the cent, halves away from zero. The first rounding removes binary noise, as in 1.005 * 100. */
export function toCents(amount: number): number {
  return (Math.sign(amount) * Math.round(Number((Math.abs(amount) * 100).toFixed(6)))) / 100 || 0;
}

/** Weighted by the energy of each period, or without a curve by its length. */
function meanPrice(periods: readonly PricePeriod[], curve: readonly Flow[]): number | null {
  if (periods.length === 1) return periods[0]?.perKwh ?? null;
  const energies = periods.map(({ from, to }) => energyBetween(curve, from, to));
  const weights = energies.some((wh) => wh > 0) ? energies : periods.map(({ from, to }) => to - from);
  let sum = 0;
  for (const [index, { perKwh }] of periods.entries()) {
    const weight = weights[index] ?? 0;
    if (weight > 0 && perKwh === null) return null;
    sum += weight * (perKwh ?? 0);
  }
  return sum / weights.reduce((total, weight) => total + weight);
}

/** Null when the energy, or the price of any of it, is unknown. */
export function chargeCost(
  pricing: Pricing,
  { duration_s, energy_added_wh: added, energy_drawn_wh: drawn }: Consumption,
  periods: readonly PricePeriod[],
  curve: readonly Flow[],
): number | null {
  const fees = (pricing.session_fee ?? 0) + ((pricing.cost_per_minute ?? 0) * duration_s) / 60;
  if (!pricesEnergy(pricing)) return toCents(fees);
  const price = meanPrice(periods, curve);
  if (price === null) return null;
  if (added === null && drawn === null && price !== 0) return null;
  return toCents(fees + (price * Math.max(added ?? 0, drawn ?? 0)) / 1000);
}
