import { isInGear } from '../../signals/readings.js';
import { batteryLevel, hear } from '../car.js';
import { flowsIn, showsChargerPower } from '../charge-measures.js';
import { type Frame, isPositive } from '../frame.js';
import { movedFrom, rise, snapshot } from '../snapshot.js';
import type { Moment, Step } from '../state.js';
import { resumeIfEndWasFalse } from './false-end.js';
import { showsMotion, withoutMotion } from './standing.js';
import { watchUnannounced } from './unannounced.js';

/** A car that has gone this far drives, whatever its gear and speed said before. */
const DROVE_OFF_M = 30;

function counterRises({ before, frame }: Step): boolean {
  return isPositive(rise(before.addedWh, frame.DCChargingEnergyIn ?? null));
}

/** The frame shows energy flowing in right now, and not merely the last of it. */
function stillCharges(step: Step): boolean {
  const { state, before, frame } = step;
  const { acW, dcW } = state.car;
  if ((isPositive(before.acW) || isPositive(before.dcW)) && !isPositive(acW) && !isPositive(dcW))
    return false;
  const told = frame.DetailedChargeState;
  if (told && told !== 'Charging' && told !== before.chargeState?.value) return false;
  const levelFalls = isPositive(
    rise(batteryLevel(state.car)?.value ?? null, batteryLevel(before)?.value ?? null),
  );
  const recent = step.now - (before.heardAt ?? step.now) <= step.thresholds.maxSilence;
  return (
    showsChargerPower(frame) || (recent && counterRises(step) && (!levelFalls || flowsIn(frame.PackCurrent)))
  );
}

/** Leaves out a gear and a speed that proved stale, for as long as the car stands and repeats them. */
function dropStaleMotion({ state }: Moment, step: Step): Frame {
  const { frame } = step;
  const stale = state.staleMotion;
  if (!stale) return frame;
  const newSpeed = isPositive(frame.VehicleSpeed) && frame.VehicleSpeed !== stale.speedMps;
  if (frame.Gear !== undefined && frame.Gear !== stale.gear) stale.gear = null;
  if (frame.VehicleSpeed !== undefined && frame.VehicleSpeed !== stale.speedMps) stale.speedMps = null;
  const spent = !isInGear(stale.gear) && !isPositive(stale.speedMps);
  if (spent || newSpeed || movedFrom(stale.where, step.state.car, DROVE_OFF_M)) {
    state.staleMotion = null;
    return frame;
  }
  const believed = { ...frame };
  if (isInGear(stale.gear)) delete believed.Gear;
  if (isPositive(stale.speedMps)) delete believed.VehicleSpeed;
  return believed;
}

/** A counter and a level that rise are a charge, whatever the charge state, the gear or the speed say. */
export function doubtStaleStates(moment: Moment, frame: Frame): Frame {
  if (!frame.heard && frame.Connectivity !== 'asleep') return frame;
  const { state, now, thresholds } = moment;
  // The step as it would be if the car stood, since a car that moves forgets its charger.
  const standing = (): Step => ({
    ...moment,
    state: { ...state, car: hear(state.car, withoutMotion(frame), now, thresholds.settle) },
    before: state.car,
    frame,
  });
  resumeIfEndWasFalse(moment, standing);
  watchUnannounced(moment, frame);

  const { charge } = state;
  const open = charge?.endedAt === null && charge.confirmed;
  if (!open && !state.staleMotion) return frame;
  const step = standing();
  const charges = open && stillCharges(step) && !movedFrom(charge.end, step.state.car, DROVE_OFF_M);
  if (charges && showsMotion(frame)) {
    const where = snapshot(step.state.car);
    state.staleMotion ??= { gear: frame.Gear ?? null, speedMps: frame.VehicleSpeed ?? null, where };
  }
  const believed = dropStaleMotion(moment, step);
  if (!charges || !frame.DetailedChargeState || frame.DetailedChargeState === 'Charging') return believed;
  const { DetailedChargeState: _repeated, ...rest } = believed;
  return rest;
}
