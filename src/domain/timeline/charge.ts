import { HOUR, MINUTE, type Micros } from '../time.js';
import { calibrate } from './battery.js';
import { odometerAt, THROTTLE } from './car.js';
import { flowsIn, markCharge, measureCharge, newCharge, showsChargerPower } from './charge-measures.js';
import { chargeRecord, chargerType, isRealCharge } from './charge-record.js';
import {
  awaitsTheCar,
  countedOn,
  endWhenEnergyWasIn,
  isJustHeardAgain,
  noteSilence,
} from './charge-silence.js';
import { parkDrive, showsDriving } from './drive.js';
import { isPositive } from './frame.js';
import { earnedByHeld } from './held.js';
import { AT_CHARGER_M, movedFrom, rise } from './snapshot.js';
import { type Charge, emit, type Moment, type Step, type TimelineState } from './state.js';
import { retract, returnToRest } from './stretches.js';

/** With no sign of charging for this long, the end was missed. */
const MAX_QUIET_AC: Micros = 12 * HOUR;
const MAX_QUIET_DC: Micros = 2 * HOUR;
/** A car that is further on after this long a silence has left the charger. */
const LEFT_AFTER: Micros = 5 * MINUTE;
/** For this long, a counter that runs on can show that the end of a charge was a stale reading. */
const END_IN_DOUBT: Micros = 30 * MINUTE;

function stopCharge(state: TimelineState, charge: Charge, at: Micros, lost = false): void {
  if (!charge.confirmed) {
    state.charge = null;
    return;
  }
  charge.endedAt = at;
  returnToRest(state, at, lost);
}

export function settleCharge(moment: Moment): void {
  const { state } = moment;
  const { charge } = state;
  if (!charge || charge.endedAt === null) return;
  state.charge = null;
  const record = chargeRecord(charge, charge.endedAt, state.calibration);
  if (!isRealCharge(charge, record)) {
    retract(state, 'charging', charge.startedAt);
    return;
  }
  emit(moment, record);
  state.lastChargeEndedAt = charge.endedAt;
  if (record.energy_source === 'counter' && record.energy_added_wh !== null) {
    const points = rise(charge.start.level, charge.end.level);
    const rangeM = rise(charge.start.rangeM, charge.end.rangeM);
    state.calibration = calibrate(state.calibration, record.energy_added_wh, points, rangeM);
  }
}

/** The last time at which the open charge still is open, if nothing more is heard. */
export function chargeDeadline(charge: Charge): Micros {
  return charge.activeAt + (chargerType(charge) === 'dc' ? MAX_QUIET_DC : MAX_QUIET_AC);
}

/** The charge has ended, and its last readings may still come. */
export function isSettling(moment: Moment, charge: Charge): boolean {
  if (charge.endedAt === null) return false;
  return moment.now - charge.endedAt <= moment.thresholds.settle || isJustHeardAgain(moment, charge);
}

function isEndInDoubt({ state, now }: Moment, { beforeEnd, endedAt }: Charge): boolean {
  if (!beforeEnd || endedAt === null) return false;
  return now - endedAt <= END_IN_DOUBT && !movedFrom(beforeEnd.end, state.car, AT_CHARGER_M);
}

export function elapseCharge(moment: Moment): void {
  const { state, now, thresholds } = moment;
  const { charge } = state;
  if (!charge) return;
  const deadline = charge.confirmed ? chargeDeadline(charge) : charge.startedAt + thresholds.maxSilence;
  if (charge.endedAt === null && now > deadline) {
    const heardAt = state.car.heardAt ?? now;
    const lost = heardAt - charge.activeAt <= THROTTLE;
    if (lost) charge.cutOff = { heardAt, at: deadline };
    stopCharge(state, charge, charge.activeAt, lost);
  }
  const mayChange =
    isSettling(moment, charge) || isEndInDoubt(moment, charge) || awaitsTheCar(moment, charge);
  if (!mayChange) settleCharge(moment);
}

function hasLeft({ state, before, now }: Step): boolean {
  const reading = odometerAt(state.car, now);
  const lateM = earnedByHeld(state, reading, state.car.place?.value ?? null);
  const movedM = (rise(before.odometer?.value ?? null, reading) ?? 0) - lateM;
  return movedM > AT_CHARGER_M && now - (before.heardAt ?? now) > LEFT_AFTER;
}

function powerHasStopped({ state, before, frame, now }: Step, charge: Charge): boolean {
  const { car } = state;
  const powered = isPositive(car.acW) || isPositive(car.dcW);
  if (!powered && (isPositive(before.acW) || isPositive(before.dcW))) return true;
  // ChargeState describes the on-board charger, which idles through a DC charge.
  const idle = frame.ChargeState === 'Idle' || frame.ChargeState === 'Shutdown';
  if (idle && chargerType(charge) !== 'dc') return true;
  if (frame.PackCurrent == null || flowsIn(frame.PackCurrent)) return false;
  return charge.confirmed ? !powered && !car.chargerEnabled : now - charge.startedAt > THROTTLE;
}

/** When the charge ended, if this frame shows that it has. */
function endShownBy(step: Step, charge: Charge): Micros | null {
  const { frame, before, now, thresholds } = step;
  const overdue = now - charge.activeAt > thresholds.maxSilence;
  if (hasLeft(step)) return charge.activeAt;
  if (showsDriving(step) || frame.Connectivity === 'asleep') return overdue ? charge.activeAt : now;
  const told = frame.DetailedChargeState;
  if (told === 'Charging' || told === 'Starting') return null;
  if (told || (before.fastCharger && frame.FastChargerPresent === false)) return now;
  if (charge.declared) return null;
  if (powerHasStopped(step, charge)) return now;
  // The charger runs on, but for the cabin.
  const starved = frame.PackCurrent != null && !flowsIn(frame.PackCurrent) && !flowsIn(before.packAmps);
  return starved && overdue ? charge.activeAt : null;
}

/** Power is a reason to watch for a charge only when the car has not just said that there is none. */
function hintsAtCharge({ state, frame, now, thresholds }: Step): boolean {
  const { car, drive } = state;
  const told = car.chargeState;
  if (told?.value && told.value !== 'Charging' && now - told.at <= thresholds.settle) return false;
  if (isPositive(car.speedMps)) return false;
  if (showsChargerPower(frame)) return true;
  // In a drive, current into the pack is regeneration.
  return drive?.endedAt !== null && (frame.ChargeState === 'Enable' || flowsIn(frame.PackCurrent));
}

function startIfShown(step: Step): void {
  const { state, frame, now } = step;
  if (showsDriving(step) || frame.Connectivity === 'asleep') return;
  const declared = frame.DetailedChargeState === 'Charging';
  const { charge, drive } = state;
  if (charge?.endedAt === null && charge.confirmed) {
    if (frame.DetailedChargeState !== undefined) charge.declared = frame.DetailedChargeState !== null;
    return;
  }
  // Power after an end that the car announced is for the cabin, or shows that the end was false.
  const busy =
    charge && (charge.endedAt === null || isSettling(step, charge) || (charge.declared && charge.beforeEnd));
  if (!declared && (busy || !hintsAtCharge(step))) return;
  settleCharge(step);
  if (drive?.endedAt === null) parkDrive(state, drive, now);
  state.charge = newCharge(step, declared);
}

function stopIfShown(step: Step, charge: Charge): void {
  const { state, before, frame, now } = step;
  const endedAt = endShownBy(step, charge);
  if (endedAt === null) return;
  const heardAt = before.heardAt ?? now;
  if (endedAt === now && frame.heard && !isJustHeardAgain(step, charge))
    charge.beforeEnd = markCharge(charge, before);
  if ((endedAt < now || !frame.heard) && heardAt - charge.activeAt <= THROTTLE)
    charge.cutOff = { heardAt, at: now };
  stopCharge(state, charge, endedAt);
}

function takeReadings(step: Step, charge: Charge): void {
  if (isJustHeardAgain(step, charge) && countedOn(step, charge)) charge.cutOff = null;
  if (charge.endedAt !== null && !isSettling(step, charge)) return;
  if (charge.cutOff && isJustHeardAgain(step, charge)) return;
  measureCharge(step, charge);
  endWhenEnergyWasIn(step, charge);
}

export function stepCharge(step: Step): void {
  const { state } = step;
  if (state.charge) {
    // What a car counts after it has left may be another charge's.
    if (!hasLeft(step)) noteSilence(step, state.charge);
    if (state.charge.endedAt === null) stopIfShown(step, state.charge);
    elapseCharge(step);
  }
  startIfShown(step);
  if (state.charge) takeReadings(step, state.charge);
}
