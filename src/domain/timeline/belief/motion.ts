import { distanceBetween } from '../../geometry.js';
import {
  isBelieved,
  isNewScale,
  judgeFix,
  judgeOdometer,
  type Reading,
  repeats,
  type Trail,
} from '../../motion/index.js';
import type { Coordinates } from '../../signals/types.js';
import { MINUTE, type Micros } from '../../time.js';
import { type Frame, isPositive } from '../frame.js';
import { releaseHeld, takeBackOdometer } from '../held.js';
import type { Snapshot } from '../snapshot.js';
import type { Moment, TimelineState } from '../state.js';

/** A fix that nothing has contradicted for this long stands. */
const FIX_TRIAL: Micros = 10 * MINUTE;

/** A state from earlier rules has the car's last readings, but no trails. */
function trailFrom<T>(last: Reading<T> | null): Trail<T> | null {
  return last && { last: { value: last.value, at: last.at }, trial: null, rival: null };
}

function isMoving({ drive, car }: TimelineState): boolean {
  return drive?.endedAt === null && isPositive(car.speedMps);
}

function amendSnapshots(state: TimelineState, amend: (point: Snapshot) => Snapshot): void {
  const { anchor, gap, drive, charge } = state;
  if (anchor) anchor.snapshot = amend(anchor.snapshot);
  if (gap) gap.end = amend(gap.end);
  for (const session of [drive, charge]) {
    if (session) Object.assign(session, { start: amend(session.start), end: amend(session.end) });
  }
}

/** Leaves out a fix that no car could have reached, and takes back those that a later one shows to be wild. */
export function doubtFix({ state, now }: Moment, frame: Frame): Frame {
  const known = state.fixes ?? trailFrom(state.car.place);
  const before = known?.trial && now - known.last.at > FIX_TRIAL ? { ...known, trial: null } : known;
  state.fixes = before;
  const { Location: fix, ...rest } = frame;
  if (!fix || (isMoving(state) && repeats(before, fix))) return frame;
  const { verdict, trail } = judgeFix(before, { value: fix, at: now });
  state.fixes = trail;
  if (before && (verdict === 'returned' || verdict === 'overturned')) {
    const truth = trail.trial?.first ?? trail.last;
    const isWild = (place: Coordinates | null): boolean =>
      place !== null && distanceBetween(place, before.last.value) < distanceBetween(place, truth.value) / 2;
    amendSnapshots(state, (point) => (isWild(point.place) ? { ...point, place: truth.value } : point));
    state.car = { ...state.car, place: truth };
  }
  if (verdict === 'moved' && trail.trial) {
    // What began while its fixes were doubted began where they said.
    const { first } = trail.trial;
    for (const session of [state.drive, state.charge]) {
      if (session && session.startedAt >= first.at) session.start = { ...session.start, place: first.value };
    }
  }
  return isBelieved(verdict) ? frame : rest;
}

/** When the odometer's whole scale moves, what was measured on the old scale moves with it. That is no distance. */
function shiftScale(moment: Moment, shiftM: number): void {
  const { state } = moment;
  releaseHeld(moment);
  amendSnapshots(state, (point) =>
    point.odometerM === null ? point : { ...point, odometerM: point.odometerM + shiftM },
  );
  const { odometer } = state.car;
  state.car = { ...state.car, odometer: odometer && { ...odometer, value: odometer.value + shiftM } };
}

/** Leaves out an odometer spike, and takes back readings that a later one shows to be one. */
export function doubtOdometer(moment: Moment, frame: Frame): Frame {
  const { state, now } = moment;
  const { Odometer: value, ...rest } = frame;
  if (value == null) return frame;
  const before = state.odometers ?? trailFrom(state.car.odometer);
  // A car that has just been driven is not back where it was: that is an old reading, sent again.
  const driven = state.drive && before?.trial && before.trial.first.at > state.drive.startedAt;
  if (driven && value === before.trial?.base?.value) return rest;
  if (repeats(before, value)) {
    // The last drive's track shows that the car has gone further than this.
    if (state.heldDrive?.seenM && value === state.heldDrive.drive.end.odometerM) return rest;
    if (isMoving(state)) return frame;
  }
  const { verdict, trail } = judgeOdometer(before, { value, at: now });
  state.odometers = trail;
  if (!isBelieved(verdict)) return rest;
  if (!before || !trail.trial || verdict === 'believed' || verdict === 'leapt') return frame;
  const { first, base } = trail.trial;
  if (verdict !== 'moved' && base) takeBackOdometer(state, first.value);
  else if (isNewScale(before.last, trail.last)) shiftScale(moment, first.value - before.last.value);
  return frame;
}
