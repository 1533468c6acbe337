import { HOUR } from '../time.js';
import { batteryLevel, type Car, chargerOf, THROTTLE } from './car.js';
import { claimedWh, readCounter, startCounter } from './counter.js';
import { showsDriving } from './drive.js';
import { type Frame, isPositive } from './frame.js';
import { EMPTY_INTEGRAL, integrate } from './integral.js';
import { completed, rise, snapshot, withBattery } from './snapshot.js';
import type { Charge, ChargeMark, Step } from './state.js';

/** The share of AC power that is assumed to reach the pack when the pack's own power is unknown. */
const AC_EFFICIENCY = 0.9;
const MIN_INFLOW_A = 1;
/** A rise of the counter or the level that shows a charge when there is no pack current to go by. */
export const CONFIRMING_WH = 100;
export const CONFIRMING_POINTS = 1;

export function flowsIn(packAmps: number | null | undefined): boolean {
  return (packAmps ?? 0) > MIN_INFLOW_A;
}

export function showsChargerPower(frame: Frame): boolean {
  return isPositive(frame.ACChargingPower) || isPositive(frame.DCChargingPower);
}

/** The charge state changes to one in which nothing flows. */
export function tellsAnEnd({ before, frame }: Step): boolean {
  const told = frame.DetailedChargeState;
  return Boolean(told) && told !== 'Charging' && told !== 'Starting' && told !== before.chargeState?.value;
}

function levelRise({ before, state }: Step): number {
  return rise(batteryLevel(before)?.value ?? null, batteryLevel(state.car)?.value ?? null) ?? 0;
}

export function newCharge(step: Step, declared: boolean): Charge {
  const { state, before, frame, now, thresholds } = step;
  // A poll finds a charge already under way, so the counters count from the frame before.
  // After a long silence they do so only if the level agrees: a sleeping car's counters drift.
  const heardAt = before.heardAt ?? now;
  const underWay = levelRise(step) > 0 && frame.DCChargingEnergyIn != null;
  const since = underWay || now - heardAt <= thresholds.maxSilence ? heardAt : now;
  const current = snapshot(state.car);
  return {
    startedAt: now,
    endedAt: null,
    activeAt: now,
    declared,
    confirmed: declared,
    pack: 'unheard',
    start: underWay ? snapshot(before) : current,
    end: current,
    added: startCounter(before.addedWh, since, before.countersStale),
    drawn: startCounter(before.drawnWh, since, before.countersStale),
    peakW: 0,
    sawFastCharger: false,
    sawAc: false,
    sawDc: false,
    acPower: EMPTY_INTEGRAL,
    packPower: EMPTY_INTEGRAL,
    outsideTemp: EMPTY_INTEGRAL,
    beforeEnd: null,
    cutOff: null,
    silence: null,
  };
}

function intoPackW(car: Car, charge: Charge): number | null {
  if (charge.pack !== 'unheard' && car.packAmps !== null) {
    if (car.packAmps <= 0) return 0;
    if (car.packVolts !== null) return car.packAmps * car.packVolts;
  }
  if (isPositive(car.acW) && !car.fastCharger) return car.acW * AC_EFFICIENCY;
  if (isPositive(car.dcW)) return car.dcW;
  return car.packW !== null && car.packW < 0 ? -car.packW : null;
}

/** The charge as it stands, with `car` as last heard. */
export function markCharge(charge: Charge, car: Car): ChargeMark {
  const { added, drawn, acPower, packPower, end } = charge;
  const at = Math.max(car.heardAt ?? charge.startedAt, charge.startedAt);
  return {
    at,
    added,
    drawn,
    acPower,
    packPower,
    end,
    charger: chargerOf(car),
    intoPackW: intoPackW(car, charge),
  };
}

/** The power into the pack at a mark or, if the car told none, the counter's mean pace until then. */
export function flowW({ startedAt }: Charge, { intoPackW, added }: ChargeMark): number | null {
  const span = added.changedAt - startedAt;
  return intoPackW ?? (span > 0 ? (claimedWh(added) * HOUR) / span : null);
}

function measureHeldValues({ before, now }: Step, charge: Charge): void {
  const span = now - Math.max(before.heardAt ?? now, charge.startedAt);
  charge.acPower = integrate(charge.acPower, before.acW, span);
  charge.packPower = integrate(charge.packPower, intoPackW(before, charge), span);
  charge.outsideTemp = integrate(charge.outsideTemp, before.outsideC, span);
}

function measureCharger({ state, before, frame }: Step, charge: Charge): void {
  const { car } = state;
  if (flowsIn(frame.PackCurrent)) charge.pack = 'filling';
  else if (frame.PackCurrent != null && charge.pack === 'unheard') charge.pack = 'idle';
  // Volts and amps may follow the rounded power that they refine.
  const wasRounded = charge.peakW === before.statedAcW && before.acW === before.statedAcW;
  if (wasRounded && car.statedAcW === before.statedAcW) charge.peakW = 0;
  const chargerW = Math.max(car.acW ?? 0, car.dcW ?? 0);
  charge.peakW = Math.max(charge.peakW, chargerW || (intoPackW(car, charge) ?? 0));
  charge.sawFastCharger ||= car.fastCharger === true;
  charge.sawAc ||= isPositive(car.acW) || car.fastCharger === false;
  charge.sawDc ||= isPositive(car.dcW);
}

function showsInflow({ state, frame, now }: Step, charge: Charge): boolean {
  const { car } = state;
  const onAc = isPositive(car.acW) || car.chargerEnabled;
  if (isPositive(frame.DCChargingPower) && !onAc) return true;
  if (flowsIn(frame.PackCurrent) && (onAc || car.fastCharger || now - charge.startedAt >= THROTTLE))
    return true;
  if (charge.pack === 'idle') return false;
  const points = rise(charge.start.level, charge.end.level) ?? 0;
  return (
    charge.added.trustedWh >= CONFIRMING_WH || (charge.added.value === null && points >= CONFIRMING_POINTS)
  );
}

function showsActivity(step: Step, charge: Charge): boolean {
  const { frame, before } = step;
  if (frame.DetailedChargeState === 'Charging' || flowsIn(frame.PackCurrent)) return true;
  if (isPositive(rise(before.addedWh, frame.DCChargingEnergyIn ?? null)) || levelRise(step) > 0) return true;
  return showsChargerPower(frame) && (charge.declared || charge.pack === 'unheard');
}

/** Takes a frame into a charge that is open, or that ended within the settling time. */
export function measureCharge(step: Step, charge: Charge): void {
  const { state, frame, now } = step;
  if (!frame.heard) return;
  const open = charge.endedAt === null;
  if (open || charge.endedAt === now) measureHeldValues(step, charge);
  if (open) measureCharger(step, charge);
  charge.added = readCounter(charge.added, frame.DCChargingEnergyIn, now, charge.peakW);
  charge.drawn = readCounter(charge.drawn, frame.ACChargingEnergyIn, now, charge.peakW);

  const current = snapshot(state.car);
  charge.start = completed(charge.start, current);
  if (!open) {
    if (state.drive?.endedAt !== null && !showsDriving(step)) charge.end = withBattery(charge.end, current);
    return;
  }
  charge.end = current;
  if (showsActivity(step, charge)) charge.activeAt = now;
  charge.confirmed ||= showsInflow(step, charge);
}
