import { levelToWh, storedEnergy } from '../battery.js';
import { type Car, chargerOf, hear, THROTTLE } from '../car.js';
import { chargeDeadline, isSettling, settleCharge } from '../charge.js';
import {
  CONFIRMING_POINTS,
  CONFIRMING_WH,
  flowsIn,
  measureCharge,
  newCharge,
  showsChargerPower,
  tellsAnEnd,
} from '../charge-measures.js';
import { MAX_DC_W } from '../charge-record.js';
import { claimedWh, deliverableWh, startCounter } from '../counter.js';
import { type Frame, isPositive } from '../frame.js';
import { AT_CHARGER_M, movedFrom, rise, snapshot, withBattery } from '../snapshot.js';
import type { Charge, Moment, Step, Unannounced } from '../state.js';
import { updateStretches } from '../stretches.js';
import { showsMotion, standSince, withoutMotion } from './standing.js';

// A charge that the car's state, gear or speed denies is measured on the side, as if the car stood. It enters
// the history, from its start, once the counter and the level have both risen.

function standingStep(moment: Moment, before: Car, heard: Frame): Step {
  const frame = withoutMotion(heard);
  const car = hear(before, frame, moment.now, moment.thresholds.settle);
  return { ...moment, state: { ...moment.state, car }, before, frame };
}

/** What a counter has gained in this frame, from zero if it started again. */
function countedWh(before: number | null, value: number | null | undefined): number {
  if (before === null || value == null) return 0;
  return value < before / 2 ? value : value - before;
}

/** With no power to show the start, a rising counter does: the charge began when the car was last heard. */
function chargeSinceLastHeard(step: Step): Charge | null {
  const { state, before, frame, now, thresholds } = step;
  const wh = Math.max(
    countedWh(before.addedWh, frame.DCChargingEnergyIn),
    countedWh(before.drawnWh, frame.ACChargingEnergyIn),
  );
  if (wh <= 0) return null;
  // Just after a charge, it is that charge's late reading.
  if (state.charge || tellsAnEnd(step)) return null;
  const { silence } = state.car;
  const heardAt = silence && now - silence.to <= thresholds.settle ? silence.from : before.heardAt;
  if (heardAt === null || now - heardAt > thresholds.maxSilence) return null;
  const since = Math.max(heardAt, state.lastChargeEndedAt ?? heardAt, state.drive?.endedAt ?? heardAt);
  if (wh > deliverableWh(MAX_DC_W, now - since)) return null;
  return {
    ...newCharge(step, false),
    startedAt: since,
    start: snapshot(before),
    added: startCounter(before.addedWh, since, false),
    drawn: startCounter(before.drawnWh, since, false),
  };
}

function suspect(moment: Moment, frame: Frame): Unannounced | null {
  const { charge, car } = moment.state;
  if (charge?.confirmed && (charge.endedAt === null || isSettling(moment, charge))) return null;
  const claimed = showsChargerPower(frame) || frame.DetailedChargeState === 'Charging';
  if (!claimed && frame.DCChargingEnergyIn == null && frame.ACChargingEnergyIn == null) return null;
  const step = standingStep(moment, car, frame);
  const begun = claimed ? newCharge(step, false) : chargeSinceLastHeard(step);
  return begun && { charge: begun, car, drive: null, motion: null };
}

/** The ordinary rules have a charge that says as much, or are about to. */
function isCovered({ state }: Moment, frame: Frame, { startedAt }: Charge): boolean {
  if (frame.DetailedChargeState === 'Charging' && !showsMotion(frame)) return true;
  const { charge } = state;
  if (!charge?.confirmed) return false;
  return charge.endedAt === null
    ? charge.declared || charge.startedAt <= startedAt
    : charge.endedAt > startedAt;
}

function drives({ state }: Moment, step: Step, frame: Frame, charge: Charge): boolean {
  const newSpeed = isPositive(frame.VehicleSpeed) && frame.VehicleSpeed !== state.car.speedMps;
  return (newSpeed && step.now > charge.startedAt) || movedFrom(charge.start, step.state.car, AT_CHARGER_M);
}

function isProven({ state, now }: Step, charge: Charge): boolean {
  if (charge.pack === 'idle') return false;
  // It takes a while for the odometer to show that a car rolls downhill.
  const told = state.car.chargeState?.value === 'Charging';
  if (state.drive?.endedAt === null && !told && now - charge.startedAt < THROTTLE) return false;
  const points = rise(charge.start.level, charge.end.level);
  const stored = storedEnergy(charge.start, charge.end, state.calibration);
  const gainedWh = stored?.source === 'energy_remaining' ? stored.wh : 0;
  if (charge.added.value === null) {
    // The grid's counter also runs for the cabin, so the battery must show more.
    const supplied = charge.peakW > 0 || claimedWh(charge.drawn) >= CONFIRMING_WH;
    return supplied && Math.max(points ?? 0, gainedWh / levelToWh(1, state.calibration)) >= CONFIRMING_POINTS;
  }
  const fills = gainedWh >= CONFIRMING_WH || (points === null ? charge.peakW > 0 : points > 0);
  return fills && claimedWh(charge.added) >= CONFIRMING_WH;
}

function isOver(step: Step, charge: Charge): boolean {
  const { state, before, frame, now, thresholds } = step;
  if (now - charge.activeAt > thresholds.maxSilence) return true;
  if (now === charge.startedAt) return false;
  const powered = ({ acW, dcW }: Car): boolean => isPositive(acW) || isPositive(dcW);
  const starved =
    frame.PackCurrent != null && !flowsIn(frame.PackCurrent) && now - charge.startedAt > THROTTLE;
  return starved || tellsAnEnd(step) || (powered(before) && !powered(state.car));
}

/** Makes it the open charge, as it stood before this frame. */
function adopt(moment: Moment, { charge, car, drive, motion }: Unannounced): void {
  const { state } = moment;
  settleCharge(moment);
  const going = state.drive;
  if (drive && going?.endedAt === null && going.startedAt === drive.startedAt) {
    const { start, unseen } = going;
    state.drive = { ...drive, start, unseen, end: withBattery(going.end, drive.end) };
  }
  standSince(state, charge.startedAt);
  state.car = { ...state.car, ...chargerOf(car) };
  state.charge = { ...charge, confirmed: true, declared: car.chargeState?.value === 'Charging' };
  state.staleMotion = motion ?? state.staleMotion;
  updateStretches(state);
}

export function watchUnannounced(moment: Moment, frame: Frame): void {
  const { state, now } = moment;
  const watched = state.unannounced ?? suspect(moment, frame);
  state.unannounced = null;
  if (!watched || frame.Connectivity === 'asleep' || now > chargeDeadline(watched.charge)) return;
  const step = standingStep(moment, watched.car, frame);
  if (isCovered(moment, frame, watched.charge) || drives(moment, step, frame, watched.charge)) return;

  if (now > watched.charge.startedAt && state.drive?.endedAt === null)
    watched.drive ??= structuredClone(state.drive);
  if (showsMotion(frame)) {
    const gear = frame.Gear ?? watched.motion?.gear ?? null;
    const speedMps = frame.VehicleSpeed ?? watched.motion?.speedMps ?? null;
    watched.motion = { gear, speedMps, where: snapshot(step.state.car) };
  }
  const charge = { ...watched.charge };
  measureCharge(step, charge);
  if (now > charge.startedAt && isProven(step, charge)) adopt(moment, watched);
  else if (!isOver(step, charge)) state.unannounced = { ...watched, charge, car: step.state.car };
}
