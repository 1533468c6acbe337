import { HOUR, type Micros } from '../time.js';
import { type Calibration, rangeToWh } from './battery.js';
import { isPositive } from './frame.js';
import { mean, total } from './integral.js';
import type { DriveRecord } from './records.js';
import { ends, rise, rounded, seconds } from './snapshot.js';
import type { Drive } from './state.js';
import type { Thresholds } from './thresholds.js';

/** More than a wandering position or the odometer's coarsest step (0.1 mi) can explain. */
export const CLEAR_MOVEMENT_M = 200;
/** With the power unknown for more of the drive than this, the range is the better witness. */
const MAX_BLIND_SHARE = 0.2;

type Distance = { metres: number | null; byOdometer: boolean };

function distance(drive: Drive, thresholds: Thresholds): Distance {
  const odometerM = rise(drive.start.odometerM, drive.end.odometerM);
  const rolled = isPositive(drive.maxSpeedMps);
  const farTrack = drive.trackM >= CLEAR_MOVEMENT_M;
  if (odometerM !== null) {
    const stuck = odometerM < thresholds.minDistanceM && rolled && farTrack;
    return stuck ? { metres: drive.trackM, byOdometer: false } : { metres: odometerM, byOdometer: true };
  }
  const tracked = drive.trackM > 0 && (rolled || (farTrack && drive.maxSpeedMps === null));
  return { metres: tracked ? drive.trackM : null, byOdometer: false };
}

type Energy = { wh: number | null; source: DriveRecord['energy_source'] };

/** Above what a laden truck needs to climb and to stay warm: a larger change is the gauge's fault. */
function mostEnergyWh(metres: number | null, span: Micros): number {
  return metres === null ? Infinity : 5000 + 6 * metres + (15_000 * span) / HOUR;
}

function energyUsed(drive: Drive, metres: number | null, span: Micros, calibration: Calibration): Energy {
  const fallWh = rise(drive.end.energyWh, drive.start.energyWh);
  if (fallWh && Math.abs(fallWh + drive.chargedWh) <= mostEnergyWh(metres, span)) {
    return { wh: fallWh + drive.chargedWh, source: 'energy_remaining' };
  }
  const powerWh = total(drive.power);
  const fallM = rise(drive.end.rangeM, drive.start.rangeM);
  const patchy = drive.unseen === 'driven' || drive.blind > span * MAX_BLIND_SHARE;
  if (powerWh !== null && !(patchy && fallM)) return { wh: powerWh, source: 'pack_power' };
  if (fallM) return { wh: rangeToWh(fallM, calibration) + drive.chargedWh, source: 'range' };
  return { wh: null, source: null };
}

/** The drive as it stands at `until`: its end, or the last signal while it is open. */
export function driveRecord(
  drive: Drive,
  until: Micros,
  calibration: Calibration,
  thresholds: Thresholds,
): DriveRecord {
  const { metres, byOdometer } = distance(drive, thresholds);
  const energy = energyUsed(drive, metres, until - drive.startedAt, calibration);
  const duration = seconds(drive.startedAt, until);
  const showsBraking = drive.coarse <= (until - drive.startedAt) * MAX_BLIND_SHARE;
  let average = metres !== null && duration > 0 ? metres / duration : null;
  // An unseen start adds distance but no time.
  if (average !== null && drive.unseen === 'driven') {
    average = drive.maxSpeedMps !== null && average <= drive.maxSpeedMps ? average : null;
  }
  return {
    kind: 'drive',
    started_at: drive.startedAt,
    ended_at: drive.endedAt,
    duration_s: duration,
    distance_m: rounded(metres),
    energy_used_wh: rounded(energy.wh),
    energy_regen_wh: showsBraking ? rounded(total(drive.regen)) : null,
    energy_source: energy.source,
    max_speed_mps: rounded(drive.maxSpeedMps),
    avg_speed_mps: rounded(average),
    ...ends(drive.start, byOdometer ? drive.end : { ...drive.end, odometerM: null }),
    start_range_m: rounded(drive.start.rangeM),
    end_range_m: rounded(drive.end.rangeM),
    outside_temp_avg_c: rounded(mean(drive.outsideTemp)),
  };
}

/** A drive with neither odometer nor positions is kept if its speed shows that it went somewhere. */
export function isRealDrive(record: DriveRecord, thresholds: Thresholds): boolean {
  if (record.distance_m !== null) return record.distance_m >= thresholds.minDistanceM;
  return (record.max_speed_mps ?? 0) * record.duration_s >= CLEAR_MOVEMENT_M;
}
