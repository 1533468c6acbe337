import type { Micros } from '../time.js';
import { type MeasuredCharge, MIN_POINTS } from './capacity.js';

export interface Burst {
  at: Micros;
  /** The same for all charges of one plug-in. */
  visit: Micros;
  addedWh: number;
  startLevel: number;
  endLevel: number;
}

export interface Measurement<B extends Burst = Burst> extends MeasuredCharge {
  at: Micros;
  runs: number;
  last: B;
}

/**
 * Adds up the bursts of each plug-in, oldest first. Only what each burst gained counts, so what the battery lost
 * between them is left out. After a deep fall the battery is filled anew, which is a measurement of its own.
 */
export function measureVisits<B extends Burst>(bursts: readonly B[]): Measurement<B>[] {
  const all: Measurement<B>[] = [];
  for (const burst of bursts) {
    const { at, addedWh, startLevel, endLevel } = burst;
    const points = endLevel - startLevel;
    const open = all.at(-1);
    const fall = open ? open.last.endLevel - startLevel : 0;
    if (open?.last.visit !== burst.visit || (fall >= MIN_POINTS && open.points >= MIN_POINTS)) {
      all.push({ at, addedWh, points, runs: 1, last: burst });
      continue;
    }
    open.addedWh += addedWh;
    open.points += points;
    open.runs += fall === 0 ? 0 : 1;
    open.last = burst;
  }
  return all.filter(({ points }) => points >= MIN_POINTS);
}
