import { HOUR, type Micros } from '../../time.js';
import { batteryLevel } from '../car.js';
import { flowsIn, flowW, tellsAnEnd } from '../charge-measures.js';
import { MAX_AC_W } from '../charge-record.js';
import { claimedWh, counterGain, POWER_MARGIN, readCounter } from '../counter.js';
import { isPositive } from '../frame.js';
import { integrate } from '../integral.js';
import { AT_CHARGER_M, movedFrom } from '../snapshot.js';
import type { Charge, ChargeMark, Moment, Step } from '../state.js';
import { updateStretches } from '../stretches.js';
import { standSince } from './standing.js';

const MIN_WH = 50;
/** The share of its last power at which a charge must have gone on: more if the car says that it began anew. */
const SHARE = 0.5;
const SHARE_IF_ANNOUNCED = 0.8;

/** What the counter has gained since the mark. */
function gainWh({ frame, now }: Step, charge: Charge, { added }: ChargeMark): number {
  const value = frame.DCChargingEnergyIn;
  if (value == null || (added.origin === 'this_charge' && value < (added.value ?? 0))) return 0;
  const read = readCounter(added, value, now, charge.peakW);
  return (charge.peakW ? (counterGain(read, charge.peakW) ?? 0) : claimedWh(read)) - claimedWh(added);
}

function batteryFills({ state, frame }: Step, charge: Charge, mark: ChargeMark): boolean {
  if (frame.PackCurrent != null) return flowsIn(frame.PackCurrent);
  const fullestWh = Math.max(mark.end.energyWh ?? Infinity, charge.end.energyWh ?? 0);
  if ((frame.EnergyRemaining ?? 0) > fullestWh) return true;
  const level = batteryLevel(state.car)?.value;
  return level === undefined || level > Math.max(mark.end.level ?? 0, charge.end.level ?? 0);
}

/** The counter has gained more than a late reading could bring, and as if there had been no pause. */
function wentOn(step: Step, charge: Charge, mark: ChargeMark, endedAt: Micros): boolean {
  const { state, frame, now, thresholds } = step;
  const told = frame.DetailedChargeState === 'Charging';
  if (movedFrom(mark.end, state.car, AT_CHARGER_M)) return false;
  if (!told && (now - endedAt <= thresholds.settle || !batteryFills(step, charge, mark))) return false;
  const watts = flowW(charge, mark) ?? 0;
  const announced = told || !charge.declared;
  const beforeW = (told ? watts : Math.max(watts, charge.peakW) * POWER_MARGIN) || MAX_AC_W;
  const sinceWh = gainWh(step, charge, mark) - (beforeW * (endedAt - mark.added.changedAt)) / HOUR;
  const unbrokenWh = (watts * (now - endedAt)) / HOUR;
  return sinceWh >= Math.max(MIN_WH, unbrokenWh * (announced ? SHARE_IF_ANNOUNCED : SHARE));
}

/**
 * The first record after a wake can be stamped ahead, so that its old state, power and counters sort into the
 * charge that followed it. When the charge proves to have gone on, all that the record said is taken back.
 */
export function resumeIfEndWasFalse({ state, now }: Moment, standing: () => Step): void {
  const { charge } = state;
  const mark = charge?.beforeEnd;
  if (!charge || !mark || charge.endedAt === null) return;
  // A counter that was first read at the end counts from there.
  if (mark.added.value === null) mark.added = charge.added;
  const step = standing();
  if (!wentOn(step, charge, mark, charge.endedAt)) {
    // A second end, or a counter that starts again, bears the first one out.
    const reset =
      mark.added.origin === 'this_charge' &&
      (step.frame.DCChargingEnergyIn ?? Infinity) < (mark.added.value ?? 0);
    if (reset || tellsAnEnd(step)) charge.beforeEnd = null;
    return;
  }

  const span = (state.car.heardAt ?? now) - mark.at;
  state.charge = {
    ...charge,
    endedAt: null,
    activeAt: now,
    declared: false,
    beforeEnd: null,
    added: mark.added,
    drawn: mark.drawn.value === null ? charge.drawn : mark.drawn,
    acPower: integrate(mark.acPower, mark.charger.acW, span),
    packPower: integrate(mark.packPower, mark.intoPackW, span),
  };
  standSince(state, charge.endedAt);
  const powered = isPositive(state.car.acW) || isPositive(state.car.dcW);
  state.car = { ...state.car, ...(powered ? {} : mark.charger), addedWh: mark.added.value };
  state.unannounced = null;
  updateStretches(state);
}
