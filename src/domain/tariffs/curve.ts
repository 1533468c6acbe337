import { HOUR, type Micros } from '../time.js';

export interface Point {
  ts: Micros;
  value: number;
}

/** Energy that flowed evenly over a span. */
export interface Flow {
  from: Micros;
  to: Micros;
  wh: number;
}

/** A counter that loses more than this share has started again; a smaller fall is noise. */
const RESET_SHARE = 0.5;

export function counterFlows(points: readonly Point[]): Flow[] {
  return points.flatMap(({ ts, value }, index) => {
    const before = points[index - 1];
    if (!before) return [];
    const wh = value < before.value * RESET_SHARE ? value : value - before.value;
    return wh > 0 ? [{ from: before.ts, to: ts, wh }] : [];
  });
}

/** Each power holds until the next. */
export function powerFlows(points: readonly Point[], end: Micros): Flow[] {
  return points
    .map(({ ts, value }, index) => {
      const to = points[index + 1]?.ts ?? end;
      return { from: ts, to, wh: (value * (to - ts)) / HOUR };
    })
    .filter(({ wh }) => wh > 0);
}

/** The curve with the most detail; of equals, the first. */
export function finest(curves: readonly Flow[][]): Flow[] {
  return curves.reduce((best, curve) => (curve.length > best.length ? curve : best), []);
}

export function energyBetween(curve: readonly Flow[], from: Micros, to: Micros): number {
  return curve.reduce((sum, flow) => {
    const shared = Math.min(to, flow.to) - Math.max(from, flow.from);
    return shared > 0 ? sum + (flow.wh * shared) / (flow.to - flow.from) : sum;
  }, 0);
}
