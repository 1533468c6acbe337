import { distanceBetween } from '../geometry.js';
import { type Micros, SECOND } from '../time.js';
import { type Calibration, rangeToWh } from './battery.js';
import { odometerAt, THROTTLE } from './car.js';
import { isPositive } from './frame.js';
import { payHeld } from './held.js';
import { integrate } from './integral.js';
import { completed, rise, type Snapshot, snapshot, withBattery } from './snapshot.js';
import type { Drive, Step } from './state.js';

/** Assumed between the start of a drive and its first odometer reading, unless the car was seen going faster. */
const BRISK_SPEED_MPS = 40;
/** Positions wander this far while the car stands, and a hop beyond the fastest possible is a bad fix. */
const GPS_WANDER_M = 30;
const GPS_MAX_SPEED_MPS = 120;
/** Braking is over in seconds, so readings of power that lie further apart miss it. */
const BRAKING: Micros = 30 * SECOND;
/** The energy gauge has caught up with a drive this long after its end. */
const GAUGE_LAG: Micros = 30 * SECOND;
/** An unseen start shorter than this uses at most so much for each metre, plus a step of the gauge. */
const SHORT_START = { metres: 1000, whPerM: 1, stepWh: 100 };

/** The battery fell further than the unseen metres can explain, so it fell while the car was parked. */
function drainedMeanwhile(
  parked: Snapshot,
  heard: Snapshot,
  metres: number,
  calibration: Calibration,
): boolean {
  const fallWh =
    rise(heard.energyWh, parked.energyWh) || rangeToWh(rise(heard.rangeM, parked.rangeM) ?? 0, calibration);
  return metres < SHORT_START.metres && fallWh > metres * SHORT_START.whPerM + SHORT_START.stepWh;
}

/** Decides, from the drive's first odometer reading, where it began. */
export function locateStart(step: Step, drive: Drive, reading: number): void {
  const { state, now, thresholds } = step;
  const reach = ((now - drive.startedAt) / SECOND) * Math.max(BRISK_SPEED_MPS, drive.maxSpeedMps ?? 0);
  // What this drive was seen to cover is its own.
  payHeld(step, reading - drive.trackM, drive.start.place, Math.max(0, reach - drive.trackM));
  const { anchor, car } = state;
  const from = anchor?.snapshot.odometerM ?? null;
  drive.unseen = null;
  drive.start = { ...drive.start, odometerM: Math.min(reading, from ?? reading) };
  if (!anchor || from === null) return;

  const unseenM = reading - from - reach;
  if (unseenM <= 0 || unseenM < thresholds.minDistanceM) return;
  if (anchor.parked && unseenM <= thresholds.maxUnseenStartM) {
    drive.unseen = 'driven';
    const drained = drainedMeanwhile(anchor.snapshot, drive.start, reading - from, state.calibration);
    drive.start = drained ? withBattery(anchor.snapshot, drive.start) : anchor.snapshot;
  } else {
    drive.unseen = 'gap';
    drive.start = { ...snapshot(car, anchor.at), odometerM: reading };
  }
}

function measureMotion({ state, before, frame, now }: Step, drive: Drive): void {
  const { car } = state;
  if (frame.VehicleSpeed != null) drive.maxSpeedMps = Math.max(drive.maxSpeedMps ?? 0, frame.VehicleSpeed);
  let hopM = 0;
  if (frame.Location && before.place && now > drive.startedAt) {
    hopM = distanceBetween(before.place.value, frame.Location);
    const sinceFix = (now - Math.max(before.place.at, drive.startedAt)) / SECOND;
    if (hopM <= sinceFix * GPS_MAX_SPEED_MPS + GPS_WANDER_M) drive.trackM += hopM;
  }
  const speedShows =
    frame.VehicleSpeed !== undefined && (isPositive(car.speedMps) || isPositive(before.speedMps));
  const odometerShows = isPositive(rise(before.odometer?.value ?? null, odometerAt(car, now)));
  if (speedShows || odometerShows || hopM > GPS_WANDER_M) drive.movedAt = now;
}

function measureHeldValues({ state, before, frame, now }: Step, drive: Drive): void {
  const span = now - Math.max(before.heardAt ?? now, drive.startedAt);
  const powerW = drive.metered ? before.packW : null;
  drive.power = integrate(drive.power, powerW, span);
  drive.regen = integrate(drive.regen, powerW === null ? null : Math.max(0, -powerW), span);
  drive.outsideTemp = integrate(drive.outsideTemp, before.outsideC ?? state.car.outsideC, span);
  if (powerW === null || span > THROTTLE) drive.blind += span;
  const unmetered = now - (drive.poweredAt ?? drive.startedAt);
  // A car that stands has no change of power to send.
  const stood =
    before.speedMps === 0 && !isPositive(rise(before.odometer?.value ?? null, odometerAt(state.car, now)));
  if (unmetered > BRAKING && !stood) drive.coarse += unmetered - span > BRAKING ? span : unmetered;
  if (frame.Power == null && frame.PackCurrent == null) return;
  drive.metered = true;
  drive.poweredAt = now;
}

/** Takes a frame into a drive that is open, or that ended within the settling time. */
export function measureDrive(step: Step, drive: Drive): void {
  const { state, frame, now, thresholds } = step;
  if (!frame.heard || (drive.endedAt !== null && now - drive.endedAt > thresholds.settle)) return;
  if (drive.endedAt === null || drive.endedAt === now) {
    measureMotion(step, drive);
    measureHeldValues(step, drive);
  }
  const reading = odometerAt(state.car, now);
  // A reading below the start shows that the first one was a spike.
  if (reading !== null && (drive.start.odometerM === null || reading < drive.start.odometerM)) {
    locateStart(step, drive, reading);
  }
  if (reading !== null && (!drive.read || reading !== drive.end.odometerM))
    drive.read = { at: now, trackM: drive.trackM };
  const current = snapshot(state.car);
  // Once the gauge has told of the end, what it loses next went to the parked car.
  const { endedAt } = drive;
  if (endedAt !== null && now - endedAt > GAUGE_LAG && (step.before.energy?.at ?? 0) >= endedAt)
    current.energyWh = drive.end.energyWh ?? current.energyWh;
  drive.start = completed(drive.start, snapshot(state.car, drive.startedAt - 1));
  const charging = state.charge?.confirmed && state.charge.startedAt > drive.startedAt;
  drive.end = charging ? withBattery(current, drive.end) : current;
}
