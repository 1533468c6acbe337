import { MINUTE, type Micros, SECOND } from '../time.js';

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

export const DEFAULT_THRESHOLDS: Thresholds = {
  maxStop: 30 * SECOND,
  maxSilence: 15 * MINUTE,
  settle: 60 * SECOND,
  minDistanceM: 10,
  maxUnseenStartM: 20_000,
};
