import type { Micros } from '../time.js';

// Records use the API's field names, so that they pass to the database and on unchanged.

interface Span {
  started_at: Micros;
  /** Null while the record is open. */
  ended_at: Micros | null;
}

export const DRIVE_ENERGY_SOURCES = ['energy_remaining', 'pack_power', 'range'] as const;
export const CHARGE_ENERGY_SOURCES = ['counter', 'energy_remaining', 'power', 'level'] as const;
export const VEHICLE_STATES = ['driving', 'charging', 'parked', 'asleep', 'offline'] as const;

export type VehicleState = (typeof VEHICLE_STATES)[number];

interface Ends {
  start_odometer_m: number | null;
  end_odometer_m: number | null;
  start_latitude: number | null;
  start_longitude: number | null;
  end_latitude: number | null;
  end_longitude: number | null;
  start_battery_level: number | null;
  end_battery_level: number | null;
}

export interface DriveRecord extends Span, Ends {
  kind: 'drive';
  /** So far, while the drive is open. */
  duration_s: number;
  distance_m: number | null;
  energy_used_wh: number | null;
  energy_regen_wh: number | null;
  energy_source: (typeof DRIVE_ENERGY_SOURCES)[number] | null;
  max_speed_mps: number | null;
  avg_speed_mps: number | null;
  start_range_m: number | null;
  end_range_m: number | null;
  outside_temp_avg_c: number | null;
}

export interface ChargeRecord extends Span {
  kind: 'charge';
  /** The start of the first charge of the same plug-in. `plug.ts` adds it to an emitted record. */
  plugged_in_at?: Micros | null;
  duration_s: number;
  energy_added_wh: number | null;
  energy_drawn_wh: number | null;
  /** Anything but `counter` is an estimate. */
  energy_source: (typeof CHARGE_ENERGY_SOURCES)[number] | null;
  /** Nobody saw this charge: the battery gained energy during a silence. */
  inferred: boolean;
  max_power_w: number | null;
  charger_type: 'ac' | 'dc' | null;
  start_battery_level: number | null;
  end_battery_level: number | null;
  start_range_m: number | null;
  end_range_m: number | null;
  odometer_m: number | null;
  latitude: number | null;
  longitude: number | null;
  outside_temp_avg_c: number | null;
}

/** Odometer distance that no drive covers. */
export interface GapRecord extends Span, Ends {
  kind: 'gap';
  ended_at: Micros;
  distance_m: number;
}

export interface StateRecord extends Span {
  kind: 'state';
  state: VehicleState;
}

export type TimelineRecord = DriveRecord | ChargeRecord | GapRecord | StateRecord;

export interface SettledRecord {
  record: TimelineRecord;
  /** The time of the sample that made the record final. No later sample changes it. */
  settledAt: Micros;
}
