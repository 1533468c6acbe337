import type { Micros } from '../time.js';
import type { ChargeRecord, DriveRecord, GapRecord, TimelineState } from '../timeline/index.js';

export const EDIT_ACTIONS = ['merge', 'split', 'close', 'correct', 'hide', 'to_drive'] as const;
export const EDITABLE_KINDS = ['drive', 'charge', 'gap'] as const;

export type Session = DriveRecord | ChargeRecord;
export type Editable = Session | GapRecord;

/** Values that replace the computed ones, by the record's field names. */
export type Corrections = { started_at?: Micros; ended_at?: Micros } & Record<string, unknown>;

export interface Edit {
  kind: Editable['kind'];
  action: (typeof EDIT_ACTIONS)[number];
  /** The time that the records covered, before and after the edit. */
  from_ts: Micros;
  to_ts: Micros;
  at_ts: Micros | null;
  corrections: Corrections;
}

/** No record that is still to be settled starts before this time. */
function horizon(state: TimelineState, settle: Micros): Micros {
  const { at, car, drive, charge, anchor, heldDrive, heldGap } = state;
  const held = [heldDrive?.drive.startedAt, heldGap?.started_at];
  const silence = car.silence && at !== null && at - car.silence.to <= settle ? car.silence.from : null;
  const starts = [drive?.startedAt, charge?.startedAt, anchor?.at, car.heardAt, silence, ...held];
  return Math.min(...starts.map((start) => start ?? Infinity));
}

/** The edits that may have records on both sides of a checkpoint. A pass can neither start nor stop there. */
export function editsCutBy(edits: readonly Edit[], ts: Micros, state: TimelineState, settle: Micros): Edit[] {
  const unsettledFrom = Math.min(ts, horizon(state, settle));
  // An edit of one charge can make a later one the first of its visit.
  const visitFrom = Math.min(unsettledFrom, state.plug.visit?.since ?? ts);
  return edits.filter(
    ({ kind, from_ts, to_ts }) => from_ts < ts && to_ts >= (kind === 'charge' ? visitFrom : unsettledFrom),
  );
}
