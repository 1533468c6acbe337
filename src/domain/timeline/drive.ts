import { isInGear } from '../signals/readings.js';
import { type Micros, SECOND } from '../time.js';
import type { Car } from './car.js';
import { locateStart, measureDrive } from './drive-measures.js';
import { driveRecord, isRealDrive } from './drive-record.js';
import { isPositive } from './frame.js';
import { anchorAt, emitGapBefore, settleGap } from './gap.js';
import { isOnTrial, releaseHeld, unreadPart } from './held.js';
import { EMPTY_INTEGRAL } from './integral.js';
import { snapshot } from './snapshot.js';
import { type Drive, emit, type Moment, type Step, type TimelineState } from './state.js';
import { retract, returnToRest } from './stretches.js';
import type { Thresholds } from './thresholds.js';

/** A speed that arrives this soon after P was measured before it. */
const SPEED_LAG: Micros = 5 * SECOND;
/** A car that stands in gear for this many times `maxSilence` is parked, and its P was lost. */
const STANDSTILL_IN_GEAR = 4;

/** The frame shows the car in gear or moving. */
export function showsDriving({ frame, state, now }: Step): boolean {
  if (isInGear(frame.Gear)) return true;
  const { gear } = state.car;
  return isPositive(frame.VehicleSpeed) && !(gear?.value === 'P' && now - gear.at <= SPEED_LAG);
}

function stopDrive(state: TimelineState, drive: Drive, at: Micros, lost: boolean): void {
  drive.endedAt = at;
  returnToRest(state, at, lost);
}

/** Ends a drive whose P never came, and forgets the gear and speed that the car can no longer have. */
export function parkDrive(state: TimelineState, drive: Drive, at: Micros): void {
  stopDrive(state, drive, at, false);
  state.car = { ...state.car, gear: null, speedMps: null };
}

export function settleDrive(moment: Moment, car: Car): void {
  const { state, thresholds } = moment;
  const { drive, anchor } = state;
  if (!drive || drive.endedAt === null) return;
  state.drive = null;
  const fromM = drive.start.odometerM ?? anchor?.snapshot.odometerM ?? null;
  let accountedM = fromM;
  emitGapBefore(moment, drive);

  const record = driveRecord(drive, drive.endedAt, state.calibration, thresholds);
  if (isRealDrive(record, thresholds)) {
    releaseHeld(moment);
    const { endedAt } = drive;
    const fixedAt = car.place?.at ?? 0;
    const unread = unreadPart(drive, endedAt, record.end_odometer_m !== null, fixedAt);
    if (fromM !== null && (unread.mostM > 0 || isOnTrial(state))) {
      const located = endedAt - fixedAt <= thresholds.settle;
      state.heldDrive = { drive, endedAt, calibration: state.calibration, fromM, located, ...unread };
    } else emit(moment, record);
    // A drive measured by its track is accounted for too, or the next odometer reading would repeat it as a gap.
    if (record.end_odometer_m !== null) accountedM = drive.end.odometerM;
    else if (accountedM !== null) accountedM += record.distance_m ?? 0;
  } else {
    retract(state, 'driving', drive.startedAt);
  }
  state.anchor = anchorAt(car, drive.endedAt, accountedM);
}

/** The last time at which the open drive still is open, if nothing more is heard. */
export function driveDeadline(drive: Drive, car: Car, { maxSilence }: Thresholds): Micros {
  return (car.heardAt ?? drive.startedAt) + maxSilence;
}

export function elapseDrive(moment: Moment): void {
  const { state, now, thresholds } = moment;
  const { drive, car } = state;
  if (!drive) return;
  if (drive.endedAt === null && now > driveDeadline(drive, car, thresholds)) {
    stopDrive(state, drive, car.heardAt ?? drive.startedAt, true);
  }
  if (drive.endedAt !== null && now - drive.endedAt > Math.max(thresholds.settle, thresholds.maxStop)) {
    settleDrive(moment, state.car);
  }
}

function startDrive(step: Step): Drive {
  const { state, before, now, thresholds } = step;
  settleDrive(step, before);
  const { gap, anchor } = state;
  if (gap && anchor) {
    // Fields return one by one after a silence. Unless the car was heard parked there, it was already on its way.
    const gearAt = before.gear?.at ?? anchor.at;
    if (gearAt > anchor.at && gearAt >= gap.endedAt - thresholds.settle) settleGap(step, before);
  }
  const start = { ...snapshot(state.car), odometerM: null };
  const drive: Drive = {
    startedAt: now,
    endedAt: null,
    movedAt: now,
    gear: 'unheard',
    start,
    end: start,
    unseen: null,
    trackM: 0,
    read: null,
    maxSpeedMps: null,
    metered: false,
    power: EMPTY_INTEGRAL,
    regen: EMPTY_INTEGRAL,
    poweredAt: null,
    coarse: 0,
    blind: 0,
    chargedWh: 0,
    outsideTemp: EMPTY_INTEGRAL,
  };
  if (state.gap && state.car.odometer) locateStart(step, drive, state.car.odometer.value);
  state.gap = null;
  return drive;
}

function resumeOrStart(step: Step): Drive {
  const { drive, charge } = step.state;
  if (!drive) return startDrive(step);
  if (drive.endedAt === null) return drive;
  const charged = charge !== null && charge.startedAt >= drive.endedAt;
  if (charged || step.now - drive.endedAt >= step.thresholds.maxStop) return startDrive(step);
  drive.endedAt = null;
  drive.gear = 'unheard';
  return drive;
}

function stopIfParked({ state, frame, now, thresholds }: Step, drive: Drive): void {
  if (frame.Gear !== undefined) drive.gear = isInGear(frame.Gear) ? 'engaged' : 'null';
  const still = !isPositive(state.car.speedMps);
  // A parked car has no speed at all, which is the only sign of parking when the gear is not sent.
  const gearless = drive.gear === 'null' || (drive.gear === 'unheard' && frame.VehicleSpeed === null);
  const patience = thresholds.maxSilence * (drive.gear === 'engaged' ? STANDSTILL_IN_GEAR : 1);
  if (frame.Gear === 'P' || (gearless && still)) stopDrive(state, drive, now, false);
  else if (now - drive.movedAt > patience) parkDrive(state, drive, drive.movedAt);
  else if (frame.Connectivity === 'asleep') stopDrive(state, drive, state.car.heardAt ?? now, false);
}

export function stepDrive(step: Step): void {
  const { state } = step;
  if (showsDriving(step)) state.drive = resumeOrStart(step);
  const { drive } = state;
  if (!drive) return;
  measureDrive(step, drive);
  if (drive.endedAt === null) stopIfParked(step, drive);
}
