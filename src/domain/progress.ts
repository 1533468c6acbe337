import type { Micros } from './time.js';

export interface ProgressMark {
  at: Micros;
  fraction: number;
}

/** At the pace kept between the two marks. Null until there is one. */
export function timeLeft(first: ProgressMark, latest: ProgressMark): Micros | null {
  const done = latest.fraction - first.fraction;
  return done > 0 ? Math.round(((latest.at - first.at) * Math.max(0, 1 - latest.fraction)) / done) : null;
}
