import type { Units } from './units.js';

export interface DigestTotals {
  drive_count: number;
  distance_m: number | null;
  energy_used_wh: number | null;
  charge_count: number;
  energy_added_wh: number | null;
  unpriced_charge_count: number;
  costs: { currency: string; amount: number }[];
}

const count = (size: number, noun: string): string => `${size} ${noun}${size === 1 ? '' : 's'}`;
const energy = (wh: number | null): string =>
  wh === null ? 'unknown energy' : `${(wh / 1000).toFixed(1)} kWh`;

function distance(metres: number | null, { distance: { fromSi, label } }: Units): string {
  return metres === null ? 'unknown distance' : `${fromSi(metres).toFixed(1)} ${label}`;
}

function cost({ costs, unpriced_charge_count: unpriced }: DigestTotals): string {
  if (costs.length === 0) return 'cost unknown';
  const paid = costs.map(({ amount, currency }) => `${amount.toFixed(2)} ${currency}`).join(' + ');
  return unpriced > 0 ? `${paid} (${count(unpriced, 'charge')} without a price)` : paid;
}

/** Distance, energy and cost in two sentences. */
export function describeTotals(totals: DigestTotals, units: Units): string {
  const driven =
    totals.drive_count === 0
      ? 'No drives.'
      : `${count(totals.drive_count, 'drive')}: ${distance(totals.distance_m, units)}, ${energy(totals.energy_used_wh)} used.`;
  const charged =
    totals.charge_count === 0
      ? 'No charges.'
      : `${count(totals.charge_count, 'charge')}: ${energy(totals.energy_added_wh)} added, ${cost(totals)}.`;
  return `${driven} ${charged}`;
}
