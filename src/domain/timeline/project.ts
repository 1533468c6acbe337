import type { Micros } from '../time.js';
import { elapse } from './advance.js';
import { chargeDeadline, settleCharge } from './charge.js';
import { chargeRecord } from './charge-record.js';
import { driveDeadline, settleDrive } from './drive.js';
import { driveRecord } from './drive-record.js';
import { emitGapBefore, settleGap } from './gap.js';
import { releaseHeld } from './held.js';
import { settleAbsence } from './inferred-charge.js';
import { assignVisits } from './plug.js';
import type { TimelineRecord, VehicleState } from './records.js';
import { emit, type Moment, type TimelineState } from './state.js';
import { stateRecord } from './stretches.js';
import type { Thresholds } from './thresholds.js';

export interface Projection {
  /** The records that `advance` has not settled yet. A later sample may change or remove them. */
  records: TimelineRecord[];
  vehicleState: VehicleState | null;
  /** When the projection next changes without a new sample. */
  wakeAt: Micros | null;
}

/** Emits the open drive or charge as it stands, and returns the time at which silence would end it. */
function emitOpen(moment: Moment): Micros | null {
  const { drive, charge, car, calibration } = moment.state;
  if (drive) {
    emitGapBefore(moment, drive);
    emit(moment, driveRecord(drive, car.heardAt ?? drive.startedAt, calibration, moment.thresholds));
    return driveDeadline(drive, car, moment.thresholds) + 1;
  }
  if (!charge?.confirmed) return null;
  emit(moment, chargeRecord(charge, charge.activeAt, calibration));
  return chargeDeadline(charge) + 1;
}

/** The unsettled end of the history as it stands at `now`. */
export function project(current: TimelineState, now: Micros, thresholds: Thresholds): Projection {
  const state = structuredClone(current);
  const moment: Moment = { state, thresholds, now: Math.max(now, state.at ?? now), settled: [] };
  elapse(moment);
  settleDrive(moment, state.car);
  settleAbsence(moment);
  settleCharge(moment);
  settleGap(moment, state.car);
  releaseHeld(moment);
  const wakeAt = emitOpen(moment) ?? state.rest?.offlineAt ?? null;
  assignVisits(moment, moment.settled);
  const states = state.stretches.map((stretch, index) => stateRecord(stretch, state.stretches[index + 1]));
  return {
    records: [...moment.settled.map(({ record }) => record), ...states],
    vehicleState: states.at(-1)?.state ?? null,
    wakeAt,
  };
}
