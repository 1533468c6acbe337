import { distanceBetween } from '../geometry.js';
import type { Coordinates } from '../signals/types.js';
import { type Micros, SECOND } from '../time.js';
import { CLEAR_MOVEMENT_M, driveRecord } from './drive-record.js';
import { rise } from './snapshot.js';
import { type Drive, emit, type HeldDrive, type Moment, type TimelineState } from './state.js';

// A drive or gap that has ended is held, unsettled, while a later odometer reading can still change its distance.

/** Assumed since a drive's last odometer reading, unless the car was seen going faster. */
const TOWN_SPEED_MPS = 25;
/** Fixes of a car that stands lie this close together. */
const SAME_PLACE_M = 50;

/** How far a drive can have gone beyond its distance so far, and how much of that its track shows. */
export function unreadPart(
  drive: Drive,
  endedAt: Micros,
  byOdometer: boolean,
  fixedAt: Micros,
): Pick<HeldDrive, 'mostM' | 'seenM'> {
  const speedMps = Math.max(TOWN_SPEED_MPS, 1.25 * (drive.maxSpeedMps ?? 0));
  const since = byOdometer ? (drive.read?.at ?? drive.startedAt) : drive.startedAt;
  const byTimeM = (Math.max(0, endedAt - since) / SECOND) * speedMps;
  if (!byOdometer) return { mostM: Math.max(0, byTimeM - drive.trackM), seenM: 0 };
  const surplusM = drive.trackM - (rise(drive.start.odometerM, drive.end.odometerM) ?? 0);
  const tailM = drive.trackM - (drive.read?.trackM ?? 0);
  // Fixes that have stood still since the odometer last rose leave nothing to come.
  const stood = fixedAt === endedAt && drive.trackM > 0 && tailM === 0;
  return {
    mostM: Math.max(stood ? 0 : byTimeM, 2 * tailM, surplusM >= CLEAR_MOVEMENT_M ? 2 * surplusM : 0),
    seenM: tailM >= CLEAR_MOVEMENT_M ? tailM : 0,
  };
}

export function releaseHeld(moment: Moment): void {
  const { state, thresholds } = moment;
  const { heldDrive: held, heldGap } = state;
  if (held) emit(moment, driveRecord(held.drive, held.endedAt, held.calibration, thresholds));
  if (heldGap && heldGap.distance_m >= thresholds.minDistanceM) emit(moment, heldGap);
  state.heldDrive = null;
  state.heldGap = null;
}

/** The odometer is believed, but may yet prove a spike. */
export function isOnTrial({ odometers }: TimelineState): boolean {
  return odometers?.trial?.base != null;
}

/** Releases what a reading that has not moved confirms. */
export function confirmHeld(moment: Moment): void {
  const { state, now, thresholds } = moment;
  const held = state.heldDrive;
  // Polls repeat a cached value, so a drive waits on for as long as its track says that more is to come.
  const waits = held && (held.seenM > 0 || now - held.endedAt <= thresholds.maxSilence);
  if (!waits && !isOnTrial(state)) releaseHeld(moment);
}

/**
 * How much of the distance from the anchor to a reading the held drive earned. `place` is where the car was found,
 * and `ownM` is the most that it can have driven from there before the reading.
 */
export function earnedByHeld(
  { heldDrive: held, anchor }: TimelineState,
  reading: number | null,
  place: Coordinates | null,
  ownM = 0,
): number {
  const lateM = rise(anchor?.snapshot.odometerM ?? null, reading) ?? 0;
  if (!held || lateM <= 0) return 0;
  const parked = held.drive.end.place;
  const awayM = held.located && parked && place ? distanceBetween(parked, place) : 0;
  const elsewhere = awayM > Math.max(SAME_PLACE_M, lateM / 4);
  if (elsewhere || lateM - ownM > held.mostM) return Math.max(0, Math.min(held.seenM, lateM - awayM));
  return Math.min(lateM, Math.max(held.seenM, lateM - ownM));
}

/** Gives the held drive its part of a later reading, moves the anchor on by as much, and releases what is held. */
export function payHeld(moment: Moment, reading: number | null, place: Coordinates | null, ownM = 0): void {
  const { heldDrive: held, anchor } = moment.state;
  const earnedM = earnedByHeld(moment.state, reading, place, ownM);
  if (held && anchor?.snapshot.odometerM != null && earnedM > 0) {
    const { drive } = held;
    const odometerM = anchor.snapshot.odometerM + earnedM;
    const end = !held.located && place && odometerM === reading ? { odometerM, place } : { odometerM };
    drive.start = { ...drive.start, odometerM: held.fromM };
    drive.end = { ...drive.end, ...end };
    anchor.snapshot = { ...anchor.snapshot, ...end };
  }
  releaseHeld(moment);
}

/** What was measured beyond this reading was a spike. */
export function takeBackOdometer(state: TimelineState, reading: number): void {
  const { heldDrive, heldGap, anchor, gap, charge, car } = state;
  const capped = <T extends { odometerM: number | null }>(point: T): T =>
    point.odometerM !== null && point.odometerM > reading ? { ...point, odometerM: reading } : point;
  if (heldDrive) heldDrive.drive.end = capped(heldDrive.drive.end);
  if (anchor && heldGap && (heldGap.end_odometer_m ?? 0) > reading) {
    anchor.snapshot = { ...anchor.snapshot, odometerM: heldGap.start_odometer_m };
    state.heldGap = null;
  }
  if (anchor) anchor.snapshot = capped(anchor.snapshot);
  if (gap && capped(gap.end) !== gap.end) state.gap = null;
  if (charge) Object.assign(charge, { start: capped(charge.start), end: capped(charge.end) });
  if (car.odometer && car.odometer.value > reading)
    state.car = { ...car, odometer: { ...car.odometer, value: reading } };
}
