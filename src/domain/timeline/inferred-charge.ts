import { distanceBetween } from '../geometry.js';
import { HOUR, MINUTE, type Micros } from '../time.js';
import { levelToWh, MOST_ASLEEP_W, type StoredEnergy } from './battery.js';
import { odometerAt } from './car.js';
import { isSettling, settleCharge } from './charge.js';
import { chargeEnds } from './charge-record.js';
import { claimedWh, WOBBLE_WH } from './counter.js';
import { isPositive } from './frame.js';
import { AT_CHARGER_M, rise, rounded, seconds, snapshot, withBattery } from './snapshot.js';
import { type Absence, emit, type Moment, type Step } from './state.js';

type Energy = StoredEnergy | { wh: number; source: 'counter' };

const MIN_SILENCE: Micros = 5 * MINUTE;
const MIN_POINTS = 3;
/** A long descent gives less than this, and so does a recalibration or a warming pack. */
const SURE_POINTS = 10;
/** The ramps of a garage, in which a car that is lost and found at the same gate may have driven. */
const MAX_RAMPS_M = 2_000;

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

/** Whether the car was found where it was lost. One that was not could have charged anywhere. */
function stayed({ lost, foundAt, foundOdometerM, inDrive }: Absence): boolean {
  const movedM = rise(lost.odometerM, foundOdometerM);
  const apartM = lost.place && foundAt ? distanceBetween(lost.place, foundAt) : null;
  if (apartM !== null && apartM <= AT_CHARGER_M) return (movedM ?? 0) <= MAX_RAMPS_M;
  if (inDrive) return false;
  // A fix may come only once the car is on its way again.
  return movedM === null ? (apartM ?? 0) <= MAX_RAMPS_M : movedM <= AT_CHARGER_M;
}

/**
 * The gauge's gain lacks what the car used while it stood. A counter that has moved gives all of it, counted from
 * zero or from where it was, if it exceeds the gauge by no more than a sleeping car uses.
 */
function finest({ state }: Moment, { lostCounters, from, to }: Absence, gain: StoredEnergy): Energy {
  const [lostWh, foundWh] = [lostCounters[0] ?? null, state.car.addedWh];
  if (gain.source !== 'energy_remaining' || state.charge || foundWh === null || foundWh === lostWh)
    return gain;
  const mostWh = gain.wh + WOBBLE_WH + (MOST_ASLEEP_W * (to - from)) / HOUR;
  const wh = [foundWh, foundWh - (lostWh ?? 0)].find((counted) => counted >= gain.wh && counted <= mostWh);
  return wh === undefined ? gain : { wh, source: 'counter' };
}

/** Emits the charge that the last silence hid, if it hid one. */
export function settleAbsence(moment: Moment): void {
  const { state } = moment;
  const { absence } = state;
  state.absence = null;
  if (!absence?.gain) return;
  const { startedAt, start, end } = absence.gain;
  const { wh, source } = finest(moment, absence, absence.gain);
  const here = stayed(absence);
  const doubtful = absence.counterStood || wh < levelToWh(SURE_POINTS, state.calibration);
  if (here && absence.unplugged && doubtful) return;
  if (state.charge && state.charge.startedAt < absence.to) settleCharge(moment);
  const where = here
    ? { ...start, place: absence.lost.place ?? start.place }
    : { ...start, place: null, odometerM: null };
  emit(moment, {
    kind: 'charge',
    started_at: startedAt,
    ended_at: absence.to,
    duration_s: seconds(startedAt, absence.to),
    energy_added_wh: rounded(wh),
    energy_drawn_wh: null,
    energy_source: source,
    inferred: true,
    max_power_w: null,
    charger_type: null,
    ...chargeEnds(start, withBattery(where, end)),
    outside_temp_avg_c: null,
  });
  state.lastChargeEndedAt = Math.max(absence.to, state.lastChargeEndedAt ?? absence.to);
  if (state.unannounced && state.unannounced.charge.startedAt < absence.to) state.unannounced = null;
}

export function elapseAbsence(moment: Moment): void {
  const { state, now, thresholds } = moment;
  if (state.absence && now - state.absence.to > thresholds.settle) settleAbsence(moment);
}

/** Gathers what the car was before a silence, and what it is after: its fields return one by one. */
function followAbsence({ state, before, frame, now }: Step): Absence | null {
  const { car, drive } = state;
  if (car.silence?.to === now && now - car.silence.from >= MIN_SILENCE) {
    state.absence = {
      ...car.silence,
      lost: snapshot(before),
      lostCounters: [before.addedWh, before.drawnWh],
      foundAt: null,
      foundOdometerM: null,
      inDrive: drive !== null && drive.startedAt < now,
      unplugged: before.chargeState?.value === 'Disconnected',
      gain: null,
    };
  }
  const { absence } = state;
  if (!absence) return null;
  absence.foundAt ??= frame.Location ?? null;
  absence.foundOdometerM ??= odometerAt(car, now);
  const counted = [car.addedWh, car.drawnWh].some(
    (wh, index) => Math.abs(rise(absence.lostCounters[index] ?? null, wh) ?? 0) > WOBBLE_WH,
  );
  // A charge that has counted from nothing since the car was found says nothing of the time before.
  const { charge } = state;
  const justPlugged =
    charge !== null &&
    charge.startedAt >= absence.to &&
    (car.addedWh ?? Infinity) - claimedWh(charge.added) <= WOBBLE_WH;
  if (!justPlugged && (counted || car.chargeState?.value !== 'Disconnected')) absence.unplugged = false;
  if (isPositive(frame.DCChargingEnergyIn))
    absence.counterStood = frame.DCChargingEnergyIn === absence.lostCounters[0];
  return absence;
}

/** A charge that was seen before the silence takes what came in during it. */
function isAccountedFor(step: Step, { to }: Absence): boolean {
  const { charge } = step.state;
  if (!charge || charge.startedAt >= to) return false;
  return charge.endedAt === null || (isSettling(step, charge) && !charge.cutOff);
}

/** Notes the energy that the battery gained during the last silence, unless a seen charge accounts for it. */
export function inferCharge(step: Step): void {
  const { state, before, thresholds } = step;
  const absence = followAbsence(step);
  if (!absence) return;
  if (isAccountedFor(step, absence)) {
    state.absence = null;
    return;
  }
  if (absence.gain) return;
  const { car, drive } = state;
  const earlier = state.charge && state.charge.startedAt < absence.to ? state.charge : null;
  const charge = earlier ? null : state.charge;
  const lastEndedAt = earlier?.endedAt ?? state.lastChargeEndedAt;
  const startedAt = Math.max(absence.from, lastEndedAt ?? absence.from);
  if (absence.to - startedAt < MIN_SILENCE) return;

  // A gauge that was not read around the end of the last charge would count that charge again.
  const readSince = (lastEndedAt ?? Number.NEGATIVE_INFINITY) - thresholds.maxSilence;
  const gain = gaugeRise(step, readSince, absence.from);
  if (!gain) return;
  const wh = gain.wh - (charge ? claimedWh(charge.added) : 0);
  const { inDrive } = absence;
  if (wh < levelToWh(inDrive ? SURE_POINTS : MIN_POINTS, state.calibration)) return;

  const end = snapshot(car, absence.from);
  absence.gain = { startedAt, wh, source: gain.source, start: snapshot(before), end };

  // Whatever starts after the silence starts from the fuller battery.
  if (charge) charge.start = withBattery(charge.start, end);
  if (drive && inDrive) drive.chargedWh += wh;
  else if (drive) drive.start = withBattery(drive.start, end);
  if (drive && !inDrive && drive.start.odometerM === null && state.anchor) {
    state.anchor.snapshot = withBattery(state.anchor.snapshot, end);
  }
}
