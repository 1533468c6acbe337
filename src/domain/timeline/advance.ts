import type { Reading } from '../motion/index.js';
import type { Sample } from '../signals/types.js';
import { calibrate } from './battery.js';
import { believe } from './belief/index.js';
import { batteryLevel, hear, THROTTLE } from './car.js';
import { elapseCharge, stepCharge } from './charge.js';
import { elapseDrive, stepDrive } from './drive.js';
import { type Frame, readFrame } from './frame.js';
import { elapseGap, stepGap } from './gap.js';
import { elapseAbsence, inferCharge } from './inferred-charge.js';
import { stepPlug } from './plug.js';
import type { SettledRecord } from './records.js';
import type { Moment, Step, TimelineState } from './state.js';
import {
  elapseSleep,
  hearConnectivity,
  hearDisconnection,
  settleStretches,
  updateStretches,
} from './stretches.js';
import type { Thresholds } from './thresholds.js';

/**
 * Raise this whenever the rules or the shape of the state change: stored checkpoints are then discarded. The one
 * at a vehicle's `retained_from` cannot be, so `resumeState` must fill in what an older shape lacks.
 */
export const TIMELINE_VERSION: number = 4;

/** Applies what the passing of time alone decides. */
export function elapse(moment: Moment): void {
  elapseDrive(moment);
  elapseAbsence(moment);
  elapseCharge(moment);
  elapseGap(moment);
  elapseSleep(moment);
  updateStretches(moment.state);
}

function learnBattery({ state, frame, now }: Step): void {
  if (frame.EnergyRemaining == null) return;
  const recent = (gauge: Reading | null): number | null =>
    gauge && now - gauge.at <= THROTTLE ? gauge.value : null;
  const { car, calibration } = state;
  state.calibration = calibrate(
    calibration,
    frame.EnergyRemaining,
    recent(batteryLevel(car)),
    recent(car.range),
  );
}

function applyFrame(moment: Moment, heard: Frame): void {
  const { state, thresholds, now, settled } = moment;
  if (state.at !== null && now < state.at)
    throw new RangeError('Timeline samples must come in order of time');
  const earlier = settled.length;
  elapse(moment);
  const frame = believe(moment, heard);
  const step: Step = { state, thresholds, now, settled, frame, before: state.car };
  state.at = now;
  state.car = hear(state.car, frame, now, thresholds.settle);
  hearConnectivity(step);
  stepCharge(step);
  stepDrive(step);
  hearDisconnection(step);
  stepGap(step);
  inferCharge(step);
  stepPlug(step, settled.slice(earlier));
  learnBattery(step);
  updateStretches(state);
  settleStretches(step);
}

/**
 * Reads samples, sorted by time, and returns the next state and the records that became final.
 * Samples with the same time are one frame, and must come in the same call.
 */
export function advance(
  previous: TimelineState,
  samples: readonly Sample[],
  thresholds: Thresholds,
): { state: TimelineState; settled: SettledRecord[] } {
  const state = structuredClone(previous);
  const settled: SettledRecord[] = [];
  let first = 0;
  samples.forEach(({ ts }, index) => {
    if (samples[index + 1]?.ts === ts) return;
    const frame = readFrame(samples.slice(first, index + 1));
    first = index + 1;
    if (frame) applyFrame({ state, thresholds, now: ts, settled }, frame);
  });
  return { state, settled };
}
