import type { Burst } from '../../../domain/battery/index.js';
import type { Sql } from '../../../platform/database/index.js';
import { type Period, periodBounds } from '../../../platform/procedure/index.js';
import type { ChargingSession } from '../../history/index.js';
import type { ChargingLosses, Efficiency, VehicleEnergy } from './schema.js';

const IN_PERIOD = 'vehicle_id = $1 and started_at >= $2 and started_at < $3';
const CURVE_CHARGES = 10;
const RECENT_DRIVES = 100;
const MIN_DISTANCE_M = 20_000;
/** Shorter drives use less than the gauges can resolve. */
const MIN_DRIVE_M = 1000;

function scope(vehicleId: number, range: Period): [number, string, string] {
  const { from, to } = periodBounds(range);
  return [vehicleId, from, to];
}

export function vehicleEnergy(db: Sql, vehicleId: number, range: Period): Promise<VehicleEnergy> {
  return db.queryOne(
    `select sum(energy_used_wh) as total_energy_used_wh, sum(energy_regen_wh) as total_energy_regen_wh,
       sum(energy_used_wh) filter (where distance_m is not null)
         / nullif(sum(distance_m) filter (where energy_used_wh is not null), 0) as efficiency_wh_per_m,
       sum(distance_m) as total_distance_m, count(*)::int as drive_count
     from drives where ${IN_PERIOD}`,
    scope(vehicleId, range),
  );
}

export function chargingLosses(db: Sql, vehicleId: number, range: Period): Promise<ChargingLosses> {
  return db.queryOne(
    `select count(*)::int as charge_count, sum(energy_drawn_wh) as energy_drawn_wh,
       sum(energy_added_wh) as energy_added_wh, sum(energy_drawn_wh - energy_added_wh) as energy_lost_wh,
       100 * (1 - sum(energy_added_wh) / sum(energy_drawn_wh)) as loss_percent
     from charges where ${IN_PERIOD} and ended_at is not null and charger_type = 'ac'
       and energy_source in ('counter', 'energy_remaining')
       and energy_added_wh > 0 and energy_drawn_wh >= energy_added_wh`,
    scope(vehicleId, range),
  );
}

export type Band = Omit<Efficiency['by_speed'][number], 'from_mps' | 'to_mps' | 'projected_range_m'> & {
  floor: number;
};

export function efficiencyBands(
  db: Sql,
  vehicleId: number,
  range: Period,
  column: 'outside_temp_avg_c' | 'avg_speed_mps',
  width: number,
): Promise<Band[]> {
  return db.query(
    `select floor(${column} / ${width}) * ${width} as floor, count(*)::int as drive_count,
       sum(distance_m) as distance_m, sum(energy_used_wh) as energy_used_wh,
       sum(energy_used_wh) / sum(distance_m) as efficiency_wh_per_m
     from drives where ${IN_PERIOD} and distance_m >= ${MIN_DRIVE_M}
       and energy_used_wh is not null and ${column} is not null
     group by 1 order by 1`,
    scope(vehicleId, range),
  );
}

export interface Charge extends Burst {
  odometer_m: number | null;
  end_range_m: number | null;
}

const micros = (time: string): string => `(extract(epoch from ${time}) * 1000000)::float8`;

/** Oldest first. Energy that was itself estimated, from the level or an assumed efficiency, says nothing of capacity. */
export function usableCharges(db: Sql, vehicleId: number): Promise<Charge[]> {
  return db.query<Charge>(
    `select ${micros('started_at')} as at, ${micros('coalesce(plugged_in_at, started_at)')} as visit,
       odometer_m, end_range_m, energy_added_wh as "addedWh",
       start_battery_level as "startLevel", end_battery_level as "endLevel"
     from charges where vehicle_id = $1 and ended_at is not null
       and energy_source in ('counter', 'energy_remaining') and energy_added_wh > 0
       and end_battery_level >= start_battery_level
     order by started_at`,
    [vehicleId],
  );
}

export function latestCharges(db: Sql, id: number, range: Period, type: string): Promise<ChargingSession[]> {
  return db.query(
    `select * from charges where ${IN_PERIOD} and charger_type = $4 and not inferred
     order by started_at desc limit ${CURVE_CHARGES}`,
    [...scope(id, range), type],
  );
}

export function batteryFacts(
  db: Sql,
  vehicleId: number,
): Promise<{ baseline: number | null; set_at: string | null; charged: boolean; wh_per_m: number | null }> {
  return db.queryOne(
    `select (select capacity_wh from battery_baselines where vehicle_id = $1) as baseline,
       (select set_at from battery_baselines where vehicle_id = $1) as set_at,
       exists (select from charges where vehicle_id = $1) as charged,
       case when sum(distance_m) >= ${MIN_DISTANCE_M} then sum(energy_used_wh) / sum(distance_m) end as wh_per_m
     from (select distance_m, energy_used_wh from drives where vehicle_id = $1
           order by started_at desc limit ${RECENT_DRIVES}) recent
     where distance_m > 0 and energy_used_wh is not null`,
    [vehicleId],
  );
}
