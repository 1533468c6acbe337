import { type Micros, SECOND } from './time.js';
import { type Calibration, levelToWh, rangeToWh } from './timeline/battery.js';

export const LOSS_SOURCES = ['energy_remaining', 'range', 'level', 'nominal'] as const;

export interface Gauges {
  energyWh: number | null;
  rangeM: number | null;
  level: number | null;
  /** Points of charge that a cold pack holds back. */
  lockedPoints: number | null;
}

export interface Loss {
  wh: number;
  source: (typeof LOSS_SOURCES)[number];
}

export function fall(from: number | null, to: number | null): number | null {
  return from === null || to === null ? null : from - to;
}

/** What a parked car lost, by its best gauge. Null for a pack that cooled: that energy comes back. */
export function parkedLoss(start: Gauges, end: Gauges, calibration: Calibration): Loss | null {
  if ((fall(end.lockedPoints, start.lockedPoints) ?? 0) >= 1) return null;
  const wh = fall(start.energyWh, end.energyWh);
  if (wh !== null && wh > 0) return { wh, source: 'energy_remaining' };
  const rangeM = fall(start.rangeM, end.rangeM);
  const points = fall(start.level, end.level);
  if (rangeM !== null && rangeM > 0 && (calibration.whPerM !== null || !points)) {
    return { wh: rangeToWh(rangeM, calibration), source: calibration.whPerM === null ? 'nominal' : 'range' };
  }
  if (points === null || points < 0) return null;
  return {
    wh: levelToWh(points, calibration),
    source: calibration.whPerPoint === null ? 'nominal' : 'level',
  };
}

/** How long a switch was on within a span, each value holding until the next. Null if it was never known. */
export function secondsOn(
  changes: { ts: Micros; on: boolean | null }[],
  from: Micros,
  to: Micros,
): number | null {
  let total: number | null = null;
  for (const [index, { ts, on }] of changes.entries()) {
    if (ts >= to) break;
    const overlap = Math.min(changes[index + 1]?.ts ?? to, to) - Math.max(ts, from);
    if (overlap > 0 && on !== null) total = (total ?? 0) + (on ? overlap / SECOND : 0);
  }
  return total;
}
