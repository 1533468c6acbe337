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
/** A curve with less than this share of a charge's energy has missed a part of it. Losses explain no more. */
const WHOLE_SHARE = 0.7;

export const whOf = (flows: readonly Flow[]): number => flows.reduce((sum, { wh }) => sum + wh, 0);

export function clip(flows: readonly Flow[], { from, to }: Pick<Flow, 'from' | 'to'>): Flow[] {
  return flows
    .filter((flow) => flow.from < to && flow.to > from)
    .map((flow) => ({
      from: Math.max(flow.from, from),
      to: Math.min(flow.to, to),
      wh: energyBetween([flow], from, to),
    }))
    .filter(({ wh }) => wh > 0);
}

/** The same shape, with this much energy. */
export function scaledTo(flows: readonly Flow[], wh: number): Flow[] {
  const scale = wh / whOf(flows);
  return flows.map((flow) => ({ ...flow, wh: flow.wh * scale }));
}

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

/** Of the curves that account for `wh`, if any does, the one with the most detail; of equals, the first. */
export function finest(curves: readonly Flow[][], wh: number | null): Flow[] {
  const whole = curves.filter((curve) => whOf(curve) >= WHOLE_SHARE * (wh ?? 0));
  return (whole.length > 0 ? whole : curves).reduce(
    (best, curve) => (curve.length > best.length ? curve : best),
    [],
  );
}

/** A counter tells how much flowed between two readings, and the power when, so that a pause takes none. */
export function shapedBy(counted: readonly Flow[], power: readonly Flow[]): Flow[] {
  return counted.flatMap((flow) => {
    const during = clip(power, flow);
    return during.length > 0 ? scaledTo(during, flow.wh) : flow;
  });
}

export function energyBetween(curve: readonly Flow[], from: Micros, to: Micros): number {
  return curve.reduce((sum, flow) => {
    const shared = Math.min(to, flow.to) - Math.max(from, flow.from);
    return shared > 0 ? sum + (flow.wh * shared) / (flow.to - flow.from) : sum;
  }, 0);
}
