import { MINUTE, SECOND } from '../../../src/domain/time.js';
import type { Thresholds } from '../../../src/domain/timeline/index.js';

export const DEFAULT_THRESHOLDS: Thresholds = {
  maxStop: 30 * SECOND,
  maxSilence: 15 * MINUTE,
  settle: 60 * SECOND,
  minDistanceM: 10,
  maxUnseenStartM: 20_000,
};
