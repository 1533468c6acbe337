import { createHash } from 'node:crypto';
import { SECOND } from '../../../domain/time.js';
import { type Thresholds, TIMELINE_VERSION } from '../../../domain/timeline/index.js';
import type { Config } from '../../../platform/config/index.js';
import type { Database } from '../../../platform/database/index.js';
import { changeInstall } from '../../../platform/install.js';
import { markDirty } from '../../../signals/index.js';

export interface Rules {
  thresholds: Thresholds;
  /** Names the code and the thresholds. A checkpoint of another version is never resumed. */
  version: string;
}

export function rulesFrom(config: Config): Rules {
  const thresholds: Thresholds = {
    maxStop: Math.round(config.DRIVE_MAX_STOP_S * SECOND),
    maxSilence: Math.round(config.DRIVE_MAX_SILENCE_S * SECOND),
    settle: Math.round(config.SESSION_SETTLE_S * SECOND),
    minDistanceM: config.DRIVE_MIN_DISTANCE_M,
    maxUnseenStartM: config.DRIVE_MAX_UNSEEN_START_M,
  };
  const digest = createHash('sha256').update(JSON.stringify(thresholds)).digest('hex').slice(0, 8);
  return { thresholds, version: `${TIMELINE_VERSION}-${digest}` };
}

/** History is a function of the log and the rules, so new rules have it all computed again. */
export function adoptRules(db: Database, { version }: Rules): Promise<void> {
  return db.transaction(async (tx) => {
    const other = { $or: [{ timeline_version: null }, { timeline_version: { $ne: version } }] };
    if (await changeInstall(tx, { timeline_version: version }, other)) await markDirty(tx, null);
  });
}
