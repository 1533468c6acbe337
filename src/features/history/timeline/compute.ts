import { applyEdits, type Entry } from '../../../domain/repair/index.js';
import { type Projection, project, TIMELINE_FIELDS } from '../../../domain/timeline/index.js';
import { idsOf, type Pass, type SetAside, type StepResult, scanMany } from '../../../signals/index.js';
import type { Needs } from '../needs.js';
import { type StoredEdit, surveyorOf } from './edits.js';
import { editsOf } from './edits.sql.js';
import { type Replay, replay, startingPoints } from './replay.js';
import type { Rules } from './rules.js';

export interface History extends StepResult, Pick<Replay, 'stretch' | 'checkpoints'> {
  /** `extra` holds the columns that other modules add. */
  records: (Entry & { extra?: object })[];
  /** Null when the pass stopped before the end of the log. */
  present: Projection | null;
  edits: StoredEdit[];
}

/** An edit that was just made or undone is as new as a sample. */
function covering(pass: Pass, edits: StoredEdit[]): Pass & { edits: StoredEdit[] } {
  let { dirtyFrom, dirtyTo } = pass;
  for (const { from_ts, to_ts } of edits.filter(({ status }) => status !== 'applied')) {
    dirtyFrom = Math.min(dirtyFrom ?? from_ts, from_ts);
    if (dirtyTo !== null) dirtyTo = Math.max(dirtyTo, to_ts);
  }
  return { ...pass, dirtyFrom, dirtyTo, edits };
}

/** What the rules and the user's edits make of the stretch of the log that each pass covers. Writes nothing. */
export async function computeHistories(
  { db, signalLog }: Needs<'db' | 'signalLog'>,
  rules: Rules,
  passes: readonly Pass[],
  setAside?: SetAside,
): Promise<History[]> {
  if (passes.length === 0) return [];
  const edits = await editsOf(db, idsOf(passes));
  const cars = passes.map((pass) => covering(pass, edits(pass.vehicleId)));
  const asks = cars.map((car) => ({ ...car, ts: car.dirtyFrom ?? Number.MAX_SAFE_INTEGER }));
  const starts = await startingPoints(db, rules, asks);
  const reads = cars.map((car) => ({ ...car, fields: TIMELINE_FIELDS, from: starts.get(car.vehicleId)?.ts }));

  const histories: History[] = [];
  for (const car of await scanMany(signalLog, reads)) {
    if (car.long && setAside?.(car)) continue;
    const { vehicleId, now, edits } = car;
    const { stretch, settled, checkpoints, state } = await replay(db, rules, car, starts.get(vehicleId));
    const present = stretch.to === null ? project(state, now, rules.thresholds) : null;
    const unsettled = present?.records.map((record) => ({ record, settledAt: null })) ?? [];
    const records = await applyEdits(
      [...settled, ...unsettled],
      edits.filter(({ status }) => status !== 'undoing'),
      surveyorOf(signalLog, vehicleId),
    );
    // A pass that stopped early has not looked at the present, so the next one does at once.
    const wakeAt = present ? present.wakeAt : now;
    histories.push({ vehicleId, wakeAt, stretch, checkpoints, records, present, edits });
  }
  return histories;
}
