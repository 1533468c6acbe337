import { DAY, HOUR, type Micros } from '../time.js';
import { storedEnergy } from './battery.js';
import { THROTTLE } from './car.js';
import { flowW, markCharge } from './charge-measures.js';
import { type Counter, claimedWh, deliverableWh } from './counter.js';
import { integrate } from './integral.js';
import { rise, snapshot, withBattery } from './snapshot.js';
import type { Charge, ChargeMark, Moment, Step } from './state.js';
import { moveEnd } from './stretches.js';

/** How long a charge that was cut off waits to hear the rest of its energy. */
const LONGEST_WAIT: Micros = 3 * DAY;

/** A time for the energy to flow, and the share of a silence from which it may as well have filled all of it. */
type Needed = { since: Micros; hours: number; fillsFrom: number };

/** Grid against grid is exact. The others rest on an assumed efficiency, and the level on a capacity too. */
const FILLS_FROM = { drawn: 0.95, added: 0.85, energy_remaining: 0.85, level: 0.7 };

/** Remembers how a charge stood before a long silence, when the car is first heard again. */
export function noteSilence({ before, frame, now, thresholds }: Step, charge: Charge): void {
  const { heardAt } = before;
  if (!frame.heard || !charge.confirmed || heardAt === null || now - heardAt <= thresholds.maxSilence) return;
  if (charge.endedAt === null || charge.cutOff?.heardAt === heardAt)
    charge.silence = { mark: markCharge(charge, before), to: now, until: charge.cutOff?.at ?? now };
}

/** Fields return one by one after a silence. */
export function isJustHeardAgain({ now, thresholds }: Moment, { silence }: Charge): boolean {
  return silence !== null && now - silence.to <= Math.max(thresholds.settle, THROTTLE);
}

export function awaitsTheCar({ state, now }: Moment, { cutOff }: Charge): boolean {
  return cutOff !== null && state.car.heardAt === cutOff.heardAt && now - cutOff.at <= LONGEST_WAIT;
}

/** The counter of a charge that was cut off has gone on, by no more than that charge could have added. */
export function countedOn({ frame }: Step, { added, peakW, silence }: Charge): boolean {
  const wh = rise(added.value, frame.DCChargingEnergyIn ?? null) ?? 0;
  return silence !== null && wh > 0 && wh <= deliverableWh(peakW, silence.until - added.changedAt);
}

function timeNeeded({ state, thresholds }: Step, charge: Charge, mark: ChargeMark): Needed | null {
  // A counter that stood still for long while the car was heard was stuck, and not merely late.
  const since = ({ changedAt }: Counter): Micros =>
    mark.at - changedAt > thresholds.maxSilence ? mark.at : changedAt;
  const { acW } = mark.charger;
  const drawnWh = claimedWh(charge.drawn) - claimedWh(mark.drawn);
  if (acW && drawnWh > 0 && mark.drawn.value !== null)
    return { since: since(mark.drawn), hours: drawnWh / acW, fillsFrom: FILLS_FROM.drawn };
  const watts = flowW(charge, mark);
  if (!watts) return null;
  const addedWh = claimedWh(charge.added) - claimedWh(mark.added);
  if (addedWh > 0) return { since: since(mark.added), hours: addedWh / watts, fillsFrom: FILLS_FROM.added };
  const stored = storedEnergy(mark.end, charge.end, state.calibration);
  if (!stored || stored.wh <= 0) return null;
  return { since: mark.at, hours: stored.wh / watts, fillsFrom: FILLS_FROM[stored.source] };
}

/** A charge that is found over after a silence ended when, at its last power, its energy was in. */
export function endWhenEnergyWasIn(step: Step, charge: Charge): void {
  const { state, frame } = step;
  const { silence, endedAt } = charge;
  if (!silence || endedAt === null || !isJustHeardAgain(step, charge)) return;
  const { mark, until } = silence;
  const current = snapshot(state.car);
  if ((rise(charge.end.level, current.level) ?? 0) > 0) charge.end = withBattery(charge.end, current);

  const needed = timeNeeded(step, charge, mark);
  if (!needed && (frame.DCChargingEnergyIn == null || charge.added.value !== mark.added.value)) return;
  const reckoned = Math.max(mark.at, needed ? needed.since + Math.round(needed.hours * HOUR) : mark.at);
  const filled = needed !== null && reckoned - mark.at >= (until - mark.at) * needed.fillsFrom;
  const end = filled ? Math.max(until, endedAt) : reckoned;
  charge.endedAt = end;
  charge.acPower = integrate(mark.acPower, mark.charger.acW, end - mark.at);
  charge.packPower = integrate(mark.packPower, mark.intoPackW, end - mark.at);
  if (end !== endedAt) moveEnd(state, { state: 'charging', since: charge.startedAt }, endedAt, end);
}
