import type { Micros } from '../time.js';
import { type Car, isParked, odometerAt } from './car.js';
import { confirmHeld, isOnTrial, payHeld, releaseHeld } from './held.js';
import type { GapRecord } from './records.js';
import { ends, rise, rounded, snapshot } from './snapshot.js';
import { type Anchor, type Drive, emit, type Gap, type Moment, type Step } from './state.js';

export function anchorAt(car: Car, at: Micros, odometerM: number | null): Anchor {
  return { at, parked: isParked(car), snapshot: { ...snapshot(car), odometerM } };
}

function gapRecord(from: Anchor, gap: Gap): GapRecord {
  return {
    kind: 'gap',
    started_at: from.at,
    ended_at: gap.endedAt,
    distance_m: rounded(rise(from.snapshot.odometerM, gap.end.odometerM) ?? 0),
    ...ends(from.snapshot, gap.end),
  };
}

/** Emits the gap between the anchor and a drive that was first heard too far from it. */
export function emitGapBefore(moment: Moment, drive: Drive): void {
  const { anchor } = moment.state;
  if (anchor && drive.unseen === 'gap')
    emit(moment, gapRecord(anchor, { endedAt: drive.startedAt, end: drive.start }));
}

export function settleGap(moment: Moment, car: Car): void {
  const { state } = moment;
  if (!state.gap || !state.anchor) return;
  payHeld(moment, state.gap.end.odometerM, state.gap.end.place);
  const record = gapRecord(state.anchor, state.gap);
  if (record.distance_m > 0) state.heldGap = record;
  if (!isOnTrial(state)) releaseHeld(moment);
  // What is too short for a gap is left for the next drive to cover.
  const accounted =
    record.distance_m < moment.thresholds.minDistanceM ? state.anchor.snapshot : state.gap.end;
  state.anchor = anchorAt(car, state.gap.endedAt, accounted.odometerM);
  state.gap = null;
}

export function elapseGap(moment: Moment): void {
  const { state, now, thresholds } = moment;
  const { car } = state;
  if (state.gap && now - state.gap.endedAt > thresholds.settle) settleGap(moment, car);
  if (state.drive || state.gap || !state.anchor || car.heardAt === null) return;
  // Just after a silence, a new position may be ahead of the odometer reading that will reveal a gap.
  if (car.silence && now - car.silence.to <= thresholds.settle) return;
  state.anchor = anchorAt(car, Math.max(car.heardAt, state.anchor.at), state.anchor.snapshot.odometerM);
}

/** Follows the odometer outside drives. */
export function stepGap(step: Step): void {
  const { state, now, thresholds } = step;
  if (state.drive) return;
  const { car, anchor, gap } = state;
  const reading = odometerAt(car, now);
  const from = anchor?.snapshot.odometerM ?? null;
  if (reading === null) {
    if (gap && anchor) gap.end = snapshot(car, anchor.at);
  } else if (anchor && from !== null && reading > from && reading - from >= thresholds.minDistanceM) {
    const endedAt = gap?.end.odometerM === reading ? gap.endedAt : now;
    state.gap = { endedAt, end: snapshot(car, anchor.at) };
  } else {
    // A creep too short for a gap is left for the next drive to cover.
    state.anchor = anchorAt(car, now, Math.min(reading, from ?? reading));
    state.gap = null;
    confirmHeld(step);
  }
}
