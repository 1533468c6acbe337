import { median, sum } from './statistics.js';

/** Below this rise in level, rounding says more than the battery does. */
export const MIN_POINTS = 10;
/** Two levels, each rounded to a whole percent, differ from the truth by this deviation. */
const ROUNDING_POINTS = Math.sqrt(2 / 12);
const METER_ERROR = 0.01;
const OUTLIER_DEVIATIONS = 4;
const MAX_UNCERTAINTY = 0.05;
/** So many median deviations make a standard deviation. */
export const DEVIATIONS_PER_MEDIAN = 1.48;

export const CAPACITY_REASONS = ['no_charges', 'no_usable_charges', 'too_uncertain'] as const;

export interface MeasuredCharge {
  addedWh: number;
  /** The rise in battery level. */
  points: number;
  /** The unbroken rises that make it up, each with two rounded ends. One if absent. */
  runs?: number;
}

export interface Capacity {
  wh: number | null;
  /** Two standard errors. */
  uncertaintyWh: number | null;
  charges: number;
  reason: (typeof CAPACITY_REASONS)[number] | null;
}

const errorOf = (points: number, runs: number): number =>
  Math.hypot((ROUNDING_POINTS * Math.sqrt(runs)) / points, METER_ERROR);

/** The capacity that one measurement shows, and its standard error as a share. */
export function sampleOf({ addedWh, points, runs = 1 }: MeasuredCharge): { wh: number; error: number } {
  return { wh: (100 * addedWh) / points, error: errorOf(points, runs) };
}

/** The mean of energy added per level gained, each charge weighted by how exact it can be. */
export function estimateCapacity(charges: readonly MeasuredCharge[]): Capacity {
  const samples = charges
    .filter(({ addedWh, points }) => addedWh > 0 && points >= MIN_POINTS)
    .map((charge) => ({ ...sampleOf(charge), points: charge.points }));
  const centre = median(samples.map(({ wh }) => wh));
  if (centre === null) return { wh: null, uncertaintyWh: null, charges: 0, reason: 'no_usable_charges' };

  const scatter = DEVIATIONS_PER_MEDIAN * (median(samples.map(({ wh }) => Math.abs(wh / centre - 1))) ?? 0);
  const kept = samples.filter(
    ({ wh, error }) => Math.abs(wh / centre - 1) <= OUTLIER_DEVIATIONS * Math.max(error, scatter),
  );
  const weight = sum(kept, ({ error }) => error ** -2);
  const mean = sum(kept, ({ wh, error }) => wh / error ** 2) / weight;
  const excess = sum(kept, ({ wh, error }) => ((wh / mean - 1) / error) ** 2) / Math.max(1, kept.length - 1);
  const uncertainty = 2 * Math.sqrt(Math.max(1, excess) / weight);
  // Pauses widen the uncertainty that is given, but a rise that would do in one go also does in bursts.
  const unbroken = 2 * Math.sqrt(Math.max(1, excess) / sum(kept, ({ points }) => errorOf(points, 1) ** -2));
  return unbroken > MAX_UNCERTAINTY
    ? { wh: null, uncertaintyWh: null, charges: kept.length, reason: 'too_uncertain' }
    : { wh: mean, uncertaintyWh: mean * uncertainty, charges: kept.length, reason: null };
}

export function degradationPercent(currentWh: number | null, originalWh: number | null): number | null {
  return currentWh === null || originalWh === null ? null : Math.max(0, 100 * (1 - currentWh / originalWh));
}
