import { median, sum } from './statistics.js';

/** Below this rise in level, rounding says more than the battery does. */
export const MIN_POINTS = 10;
/** Two levels, each rounded to a whole percent, differ from the truth by this deviation. */
const ROUNDING_POINTS = Math.sqrt(2 / 12);
const METER_ERROR = 0.01;
const OUTLIER_DEVIATIONS = 4;
const MAX_UNCERTAINTY = 0.05;

export const CAPACITY_REASONS = ['no_charges', 'no_usable_charges', 'too_uncertain'] as const;

export interface MeasuredCharge {
  addedWh: number;
  /** The rise in battery level. */
  points: number;
}

export interface Capacity {
  wh: number | null;
  /** Two standard errors. */
  uncertaintyWh: number | null;
  charges: number;
  reason: (typeof CAPACITY_REASONS)[number] | null;
}

/** The mean of energy added per level gained, each charge weighted by how exact it can be. */
export function estimateCapacity(charges: readonly MeasuredCharge[]): Capacity {
  const samples = charges
    .filter(({ addedWh, points }) => addedWh > 0 && points >= MIN_POINTS)
    .map(({ addedWh, points }) => ({
      wh: (100 * addedWh) / points,
      error: Math.hypot(ROUNDING_POINTS / points, METER_ERROR),
    }));
  const centre = median(samples.map(({ wh }) => wh));
  if (centre === null) return { wh: null, uncertaintyWh: null, charges: 0, reason: 'no_usable_charges' };

  // 1.48 median deviations make a standard deviation.
  const scatter = 1.48 * (median(samples.map(({ wh }) => Math.abs(wh / centre - 1))) ?? 0);
  const kept = samples.filter(
    ({ wh, error }) => Math.abs(wh / centre - 1) <= OUTLIER_DEVIATIONS * Math.max(error, scatter),
  );
  const weight = sum(kept, ({ error }) => error ** -2);
  const mean = sum(kept, ({ wh, error }) => wh / error ** 2) / weight;
  const excess = sum(kept, ({ wh, error }) => ((wh / mean - 1) / error) ** 2) / Math.max(1, kept.length - 1);
  const uncertainty = 2 * Math.sqrt(Math.max(1, excess) / weight);
  return uncertainty > MAX_UNCERTAINTY
    ? { wh: null, uncertaintyWh: null, charges: kept.length, reason: 'too_uncertain' }
    : { wh: mean, uncertaintyWh: mean * uncertainty, charges: kept.length, reason: null };
}

export function degradationPercent(currentWh: number | null, originalWh: number | null): number | null {
  return currentWh === null || originalWh === null ? null : Math.max(0, 100 * (1 - currentWh / originalWh));
}
