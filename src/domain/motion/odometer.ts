import { SECOND } from '../time.js';
import { IMPOSSIBLE_SPEED_MPS, type Judge, type Physics, type Reading, weigh } from './trail.js';

/** A poll can trail the stream by this much. */
const LAG_M = 1_000;
/** A reading that was cached or stamped late can be this far off, but not further. */
const STALE_M = 100_000;

function isWithinReach(earlier: Reading, later: Reading, allowanceM: number): boolean {
  const distance = later.value - earlier.value;
  return distance >= 0 && distance <= ((later.at - earlier.at) / SECOND) * IMPOSSIBLE_SPEED_MPS + allowanceM;
}

const ODOMETER: Physics<number> = {
  metres: (from, to) => Math.abs(to - from),
  follows: (earlier, later) => isWithinReach(earlier, later, LAG_M),
};

/** Refuses a reading that runs backwards or jumps, until more readings show that the odometer is there. */
export const judgeOdometer: Judge<number> = (trail, reading) => {
  const behindM = trail ? trail.last.value - reading.value : 0;
  return trail && behindM > 0 && (behindM < LAG_M || reading.value === 0)
    ? { verdict: 'ignored', trail }
    : weigh(ODOMETER, trail, reading);
};

/** Whether no driving leads from one believed reading to the next: the whole scale has moved. */
export function isNewScale(earlier: Reading, later: Reading): boolean {
  return !isWithinReach(earlier, later, STALE_M);
}
