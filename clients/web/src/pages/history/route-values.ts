import type { Position } from '../../map';

export interface RoutePoint extends Position {
  /** Seconds, from any start. */
  at: number;
  speed_mps: number | null;
  power_w: number | null;
}

/** Power swings with every touch of the pedal, so consumption is taken over a stretch. */
const STRETCH_M = 500;
/** A long drive is cut into about this many. */
const STRETCHES = 60;

/** Wh per metre at each point: that of the stretch it lies in. Null where speed or power is unknown. */
export function consumptionAlong(points: RoutePoint[]): (number | null)[] {
  const steps = points.map(({ at, speed_mps, power_w }, index) => {
    const seconds = (points[index + 1]?.at ?? at) - at;
    if (speed_mps === null || power_w === null) return null;
    return { metres: speed_mps * seconds, wh: (power_w * seconds) / 3600 };
  });
  const length = Math.max(STRETCH_M, steps.reduce((sum, step) => sum + (step?.metres ?? 0), 0) / STRETCHES);
  let stretch = { metres: 0, wh: 0 };
  const stretches = steps.map((step) => {
    if (!step) return null;
    if (stretch.metres >= length && step.metres > 0) stretch = { metres: 0, wh: 0 };
    stretch.metres += step.metres;
    stretch.wh += step.wh;
    return stretch;
  });
  return stretches.map((own) => (own?.metres ? own.wh / own.metres : null));
}

/** -1 among no times. */
export function nearestIndex(times: number[], at: number): number {
  const distances = times.map((time) => Math.abs(time - at));
  return distances.indexOf(Math.min(...distances));
}
