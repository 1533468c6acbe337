import { applyEdits, type Entry } from '../../../domain/repair/index.js';
import { type Projection, project } from '../../../domain/timeline/index.js';
import type { Services } from '../../../platform/services.js';
import type { Pass } from '../../../signals/index.js';
import { editsOf, type StoredEdit, surveyorOf } from './edits.js';
import { type Replay, replay } from './replay.js';
import type { Rules } from './rules.js';

export interface History extends Pick<Replay, 'stretch' | 'checkpoints'> {
  records: Entry[];
  /** Null when the pass stopped before the end of the log. */
  present: Projection | null;
  edits: StoredEdit[];
}

/** An edit that was just made or undone is as new as a sample. */
function covering(pass: Pass, edits: StoredEdit[]): Pass {
  let { dirtyFrom, dirtyTo } = pass;
  for (const { from_ts, to_ts } of edits.filter(({ status }) => status !== 'applied')) {
    dirtyFrom = Math.min(dirtyFrom ?? from_ts, from_ts);
    if (dirtyTo !== null) dirtyTo = Math.max(dirtyTo, to_ts);
  }
  return { ...pass, dirtyFrom, dirtyTo };
}

/** What the rules and the user's edits make of the stretch of the log that a pass covers. Writes nothing. */
export async function computeHistory(
  services: Pick<Services, 'db' | 'signalLog'>,
  rules: Rules,
  pass: Pass,
): Promise<History> {
  const edits = await editsOf(services.db, pass.vehicleId);
  const { stretch, settled, checkpoints, state } = await replay(
    services,
    rules,
    covering(pass, edits),
    edits,
  );
  const present = stretch.to === null ? project(state, pass.now, rules.thresholds) : null;
  const unsettled = present?.records.map((record) => ({ record, settledAt: null })) ?? [];
  const records = await applyEdits(
    [...settled, ...unsettled],
    edits.filter(({ status }) => status !== 'undoing'),
    surveyorOf(services.signalLog, pass.vehicleId),
  );
  return { stretch, checkpoints, records, present, edits };
}
