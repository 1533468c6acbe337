import { DAY, type Micros } from '../time.js';
import { DEVIATIONS_PER_MEDIAN, type MeasuredCharge, sampleOf } from './capacity.js';
import { median, sum } from './statistics.js';

/** Fewer odd measurements in a row are outliers. */
const MIN_RUN = 3;
/** How many are compared on each side: few find a pack that was not in for long, and many a small step. */
const WINDOWS = [5, 12];
/** Less is the season, or the gauge being recalibrated. */
const MIN_STEP = 0.05;
/** Four standard errors of a median, which is a quarter less exact than a mean. */
const STEP_DEVIATIONS = 5;
const MIN_AGREEMENT = 0.75;
/** What a pack may lose while nothing is recorded. */
const AGEING_PER_DAY = 0.04 / 365;

interface Point {
  at: Micros;
  /** A logarithm, so that differences are shares. */
  size: number;
  error: number;
}

const middle = (points: readonly Point[], of: keyof Point): number =>
  median(points.map((point) => point[of])) ?? 0;

function misfit(points: readonly Point[]): number {
  const centre = middle(points, 'size');
  return sum(points, ({ size }) => Math.abs(size - centre));
}

/** How much better two capacities fit than one. 0 unless the step is large, certain and kept to on both sides. */
function stepBetween(before: Point[], after: Point[], scatter: number): number {
  const step = middle(after, 'size') - middle(before, 'size');
  const ageing = step < 0 ? (AGEING_PER_DAY * (middle(after, 'at') - middle(before, 'at'))) / DAY : 0;
  const sides = [before, after];
  const variance = sum(sides, (side) => Math.max(scatter, middle(side, 'error')) ** 2 / side.length);
  if (Math.abs(step) - ageing < Math.max(MIN_STEP, STEP_DEVIATIONS * Math.sqrt(variance))) return 0;
  const lasting = sides.every((side) => {
    const centre = middle(side, 'size');
    const near = side.filter(({ size }) => Math.abs(size - centre) < Math.abs(step) / 2);
    return near.length >= Math.max(MIN_RUN, MIN_AGREEMENT * side.length);
  });
  return lasting ? misfit([...before, ...after]) - misfit(before) - misfit(after) : 0;
}

/** Where each later pack starts: at the clearest step, and at those on either side of it. */
function stepsIn(points: Point[], scatter: number): number[] {
  let best = { index: 0, gain: 0 };
  for (let index = MIN_RUN; index <= points.length - MIN_RUN; index++) {
    for (const window of WINDOWS) {
      const before = points.slice(Math.max(0, index - window), index);
      const gain = stepBetween(before, points.slice(index, index + window), scatter);
      if (gain > best.gain) best = { index, gain };
    }
  }
  const { index } = best;
  if (index === 0) return [];
  const later = stepsIn(points.slice(index), scatter).map((step) => index + step);
  return [...stepsIn(points.slice(0, index), scatter), index, ...later];
}

/** Divides measurements, oldest first, at each lasting step in capacity, up or down. There is always one pack. */
export function splitIntoPacks<M extends MeasuredCharge & { at: Micros }>(measurements: readonly M[]): M[][] {
  const points = measurements.map((measurement) => {
    const { wh, error } = sampleOf(measurement);
    return { at: measurement.at, size: Math.log(wh), error };
  });
  // From one measurement to the next, neither ageing nor a step adds to the noise.
  const jumps = points.slice(1).map(({ size }, index) => Math.abs(size - (points[index]?.size ?? size)));
  const scatter = (DEVIATIONS_PER_MEDIAN * (median(jumps) ?? 0)) / Math.SQRT2;
  const starts = [0, ...stepsIn(points, scatter)];
  return starts.map((start, index) => measurements.slice(start, starts[index + 1]));
}
