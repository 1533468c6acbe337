import type { ChargeRecord, DriveRecord } from '../timeline/index.js';
import { rounded } from '../timeline/snapshot.js';
import type { Session } from './edit.js';
import { lastSign, retimed } from './reshape.js';
import { greatest } from './survey.js';

function sum(a: number | null, b: number | null): number | null {
  return a === null || b === null ? null : rounded(a + b);
}

function meanTemperature(a: Session, b: Session): number | null {
  const [first, second, time] = [a.outside_temp_avg_c, b.outside_temp_avg_c, a.duration_s + b.duration_s];
  if (first === null || second === null || time === 0) return first ?? second;
  return rounded((first * a.duration_s + second * b.duration_s) / time);
}

function ending(
  a: Session,
  b: Session,
): Pick<Session, 'ended_at' | 'end_battery_level' | 'end_range_m' | 'outside_temp_avg_c'> {
  const { ended_at, end_battery_level, end_range_m } = b;
  return { ended_at, end_battery_level, end_range_m, outside_temp_avg_c: meanTemperature(a, b) };
}

function joinDrives(a: DriveRecord, b: DriveRecord): DriveRecord {
  const energy = sum(a.energy_used_wh, b.energy_used_wh);
  return {
    ...a,
    ...ending(a, b),
    // Whatever distance is known stays accounted for.
    distance_m: sum(a.distance_m, b.distance_m) ?? a.distance_m ?? b.distance_m,
    energy_used_wh: energy,
    energy_regen_wh: sum(a.energy_regen_wh, b.energy_regen_wh),
    energy_source:
      energy === null ? null : a.energy_source === 'energy_remaining' ? b.energy_source : a.energy_source,
    max_speed_mps: greatest([a.max_speed_mps, b.max_speed_mps]),
    end_odometer_m: b.end_odometer_m,
    end_latitude: b.end_latitude,
    end_longitude: b.end_longitude,
  };
}

function joinCharges(a: ChargeRecord, b: ChargeRecord): ChargeRecord {
  const energy = sum(a.energy_added_wh, b.energy_added_wh);
  const { latitude, longitude } = a.latitude === null ? b : a;
  return {
    ...a,
    ...ending(a, b),
    energy_added_wh: energy,
    energy_drawn_wh: sum(a.energy_drawn_wh, b.energy_drawn_wh),
    energy_source: energy === null ? null : a.energy_source === 'counter' ? b.energy_source : a.energy_source,
    inferred: a.inferred && b.inferred,
    max_power_w: greatest([a.max_power_w, b.max_power_w]),
    charger_type: a.charger_type ?? b.charger_type,
    odometer_m: b.odometer_m ?? a.odometer_m,
    latitude,
    longitude,
  };
}

/** Joins records of one kind, oldest first. What the battery did between them is not counted. */
export function merge(parts: Session[]): Session {
  let until = 0;
  const whole = parts.reduce((a, b) => {
    until = lastSign(b);
    // Until the end the duration is the parts' own, which weighs their temperatures.
    const duration_s = a.duration_s + b.duration_s;
    if (a.kind === 'drive' && b.kind === 'drive') return { ...joinDrives(a, b), duration_s };
    if (a.kind === 'charge' && b.kind === 'charge') return { ...joinCharges(a, b), duration_s };
    throw new TypeError('A drive and a charge cannot be merged');
  });
  return parts.length > 1 ? retimed(whole, until) : whole;
}
