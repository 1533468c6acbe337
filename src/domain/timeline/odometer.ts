import { type Micros, SECOND } from '../time.js';

const IMPOSSIBLE_SPEED_MPS = 150;
/** Readings can be cached or stamped late, so only a jump far beyond the possible is refused. */
const JUMP_ALLOWANCE_M = 100_000;
/** A poll can trail the stream by this much. */
const LAG_M = 1_000;

export type Reading<T = number> = { value: T; at: Micros };

export type Odometer = Reading & {
  /** The reading before, which shows whether the last was a spike. */
  previous: Reading | null;
  /** A refused reading. If the next one continues from it, the odometer really is there. */
  suspect: Reading | null;
  /** By how much this reading moved the whole scale. That is no distance. */
  shiftM: number;
};

function follows(earlier: Reading, later: Reading): boolean {
  const distance = later.value - earlier.value;
  const reach = ((later.at - earlier.at) / SECOND) * IMPOSSIBLE_SPEED_MPS;
  return distance >= 0 && distance <= reach + JUMP_ALLOWANCE_M;
}

/** Takes a reading unless it runs backwards or jumps absurdly. A taken reading sets `at`. */
export function readOdometer(odometer: Odometer | null, reading: Reading): Odometer {
  const take = (previous: Reading | null, shiftM = 0): Odometer => ({
    value: reading.value,
    at: reading.at,
    previous,
    suspect: null,
    shiftM,
  });
  if (!odometer) return take(null);
  const { value, at, previous, suspect } = odometer;
  if (follows(odometer, reading)) return take(reading.value > value ? { value, at } : previous);
  if (reading.value < value && value - reading.value < LAG_M) return odometer;
  if (previous && reading.value > previous.value && follows(previous, reading)) return take(previous);
  if (suspect && reading.value > suspect.value && follows(suspect, reading)) {
    return take(suspect, suspect.value - value);
  }
  return { ...odometer, suspect: reading.value > 0 ? reading : suspect };
}
