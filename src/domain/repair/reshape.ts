import { type Micros, SECOND } from '../time.js';
import type { DriveRecord, GapRecord } from '../timeline/index.js';
import { rise, rounded, seconds } from '../timeline/snapshot.js';
import type { Corrections, Editable, Session } from './edit.js';
import type { Survey } from './survey.js';

/** An open record reaches as far as its last sign. */
export function lastSign(record: Editable): Micros {
  if (record.kind === 'gap') return record.ended_at;
  return record.ended_at ?? record.started_at + Math.round(record.duration_s * SECOND);
}

/** With the duration and average speed that follow from its times. */
export function retimed<T extends Session>(record: T, until: Micros = lastSign(record)): T {
  const duration_s = seconds(record.started_at, record.ended_at ?? until);
  if (record.kind === 'charge') return { ...record, duration_s };
  const average = record.distance_m !== null && duration_s > 0 ? record.distance_m / duration_s : null;
  return { ...record, duration_s, avg_speed_mps: rounded(average) };
}

export function corrected(record: Session, corrections: Corrections): Session {
  const typedEnergy = 'energy_used_wh' in corrections || 'energy_added_wh' in corrections;
  const result: Session = { ...record, ...corrections, ...(typedEnergy && { energy_source: null }) };
  // Late data may have moved the end that was not corrected past the one that was.
  if (result.started_at > (result.ended_at ?? lastSign(record))) {
    Object.assign(result, { started_at: record.started_at, ended_at: record.ended_at });
  }
  const moved = ['started_at', 'ended_at', 'distance_m'].some((field) => field in corrections);
  return moved ? retimed(result, lastSign(record)) : result;
}

/** What is left of a drive that is taken out of the history: the distance, which the odometer still has. */
export function gapsFor(record: Session): GapRecord[] {
  if (record.kind !== 'drive') return [];
  // A corrected distance is the user's figure, not the odometer's.
  const distance_m = rounded(rise(record.start_odometer_m, record.end_odometer_m)) ?? record.distance_m;
  if (!distance_m) return [];
  return [
    {
      kind: 'gap',
      started_at: record.started_at,
      ended_at: lastSign(record),
      distance_m,
      start_odometer_m: record.start_odometer_m,
      end_odometer_m: record.end_odometer_m,
      start_latitude: record.start_latitude,
      start_longitude: record.start_longitude,
      end_latitude: record.end_latitude,
      end_longitude: record.end_longitude,
      start_battery_level: record.start_battery_level,
      end_battery_level: record.end_battery_level,
    },
  ];
}

export function driveFor(gap: GapRecord, { start, end }: Survey, times: Corrections = {}): DriveRecord {
  const fallWh = rise(end.energyWh, start.energyWh) ?? 0;
  const within = (time: Micros): Micros => Math.min(Math.max(time, gap.started_at), gap.ended_at);
  const drive = retimed<DriveRecord>({
    ...gap,
    kind: 'drive',
    started_at: within(times.started_at ?? gap.started_at),
    ended_at: within(times.ended_at ?? gap.ended_at),
    duration_s: 0,
    // A battery that held or gained was not read, or was charged on the way.
    energy_used_wh: fallWh > 0 ? rounded(fallWh) : null,
    energy_regen_wh: null,
    energy_source: fallWh > 0 ? 'energy_remaining' : null,
    max_speed_mps: null,
    avg_speed_mps: null,
    start_range_m: rounded(start.rangeM),
    end_range_m: rounded(end.rangeM),
    outside_temp_avg_c: null,
  });
  // A gap lasts as long as the silence, which says nothing of the speed.
  return (times.started_at ?? times.ended_at) === undefined ? { ...drive, avg_speed_mps: null } : drive;
}
