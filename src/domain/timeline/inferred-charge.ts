import { MINUTE, type Micros } from '../time.js';
import { levelToWh, type StoredEnergy } from './battery.js';
import { chargeEnds } from './charge-record.js';
import { rise, rounded, seconds, snapshot, withBattery } from './snapshot.js';
import { emit, type Step } from './state.js';

const MIN_SILENCE: Micros = 5 * MINUTE;
/** A recalibration or a warming pack gives less than the first, and a long descent less than the second. */
const MIN_POINTS = 3;
const MIN_POINTS_IN_DRIVE = 10;
/** A car that went further than this during the silence could have charged anywhere. */
const SAME_PLACE_M = 200;

/** The rise of the best gauge in this frame whose previous reading lies in the given time. */
function gaugeRise({ state, before, now }: Step, from: Micros, to: Micros): StoredEnergy | null {
  for (const gauge of ['energy', 'level', 'usableLevel'] as const) {
    const earlier = before[gauge];
    const later = state.car[gauge];
    if (!earlier || later?.at !== now || earlier.at < from || earlier.at > to) continue;
    const gain = later.value - earlier.value;
    return gauge === 'energy'
      ? { wh: gain, source: 'energy_remaining' }
      : { wh: levelToWh(gain, state.calibration), source: 'level' };
  }
  return null;
}

/** Records the energy that the battery gained during the last silence, unless a seen charge accounts for it. */
export function inferCharge(step: Step): void {
  const { state, before, now, thresholds } = step;
  const { car, charge, drive, lastChargeEndedAt } = state;
  const { silence } = car;
  if (!silence || now - silence.to > thresholds.settle) return;
  if (charge && charge.startedAt < silence.to) return;
  const startedAt = Math.max(silence.from, lastChargeEndedAt ?? silence.from);
  if (silence.to - startedAt < MIN_SILENCE) return;

  // A gauge that was not read around the end of the last charge would count that charge again.
  const readSince = (lastChargeEndedAt ?? Number.NEGATIVE_INFINITY) - thresholds.maxSilence;
  const gain = gaugeRise(step, readSince, silence.from);
  if (!gain) return;
  const wh = gain.wh - (charge ? charge.added.trustedWh + charge.added.doubtedWh : 0);
  const inDrive = drive !== null && drive.startedAt < silence.to;
  if (wh < levelToWh(inDrive ? MIN_POINTS_IN_DRIVE : MIN_POINTS, state.calibration)) return;

  const start = snapshot(before);
  const end = snapshot(car, silence.from);
  const movedM = rise(state.anchor?.snapshot.odometerM ?? null, car.odometer?.value ?? null) ?? 0;
  const stayed = !inDrive && movedM <= SAME_PLACE_M;
  const where = stayed ? start : { ...start, place: null, odometerM: null };
  emit(step, {
    kind: 'charge',
    started_at: startedAt,
    ended_at: silence.to,
    duration_s: seconds(startedAt, silence.to),
    energy_added_wh: rounded(wh),
    energy_drawn_wh: null,
    energy_source: gain.source,
    inferred: true,
    max_power_w: null,
    charger_type: null,
    ...chargeEnds(start, withBattery(where, end)),
    outside_temp_avg_c: null,
  });
  state.lastChargeEndedAt = silence.to;

  // Whatever starts after the silence starts from the fuller battery.
  if (charge) charge.start = withBattery(charge.start, end);
  if (drive && inDrive) drive.chargedWh += wh;
  else if (drive) drive.start = withBattery(drive.start, end);
  if (drive && !inDrive && drive.start.odometerM === null && state.anchor) {
    state.anchor.snapshot = withBattery(state.anchor.snapshot, end);
  }
}
