import type { Micros } from '../time.js';

export interface Thresholds {
  /** A stop in P that is shorter than this does not split a drive. */
  maxStop: Micros;
  /** A silence up to this long stays inside a drive. */
  maxSilence: Micros;
  /** Readings up to this long after the end of a drive or charge still belong to it. */
  settle: Micros;
  /** Anything shorter is neither a drive nor a gap. */
  minDistanceM: number;
  /** A drive first heard within this distance of the parking place is counted from there. */
  maxUnseenStartM: number;
}
