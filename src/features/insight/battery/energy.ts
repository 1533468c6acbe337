import { ratio } from '../../../domain/battery/index.js';
import type { Sql } from '../../../platform/database/index.js';
import { type Period, periodBounds } from '../../../platform/procedure/index.js';
import { currentCapacity } from './capacity.js';
import type { ChargingLosses, Efficiency, VehicleEnergy } from './schema.js';

const IN_PERIOD = 'vehicle_id = $1 and started_at >= $2 and started_at < $3';
const BAND_C = 5;
const BAND_MPS = 2.5;
/** Shorter drives use less than the gauges can resolve. */
const MIN_DRIVE_M = 1000;

function scope(vehicleId: number, range: Period): [number, string, string] {
  const { from, to } = periodBounds(range);
  return [vehicleId, from, to];
}

async function aggregate<T extends object>(db: Sql, sql: string, parameters: unknown[]): Promise<T> {
  const [row] = await db.query<T>(sql, parameters);
  if (!row) throw new Error('An aggregate query gave no row');
  return row;
}

export function vehicleEnergy(db: Sql, vehicleId: number, range: Period): Promise<VehicleEnergy> {
  return aggregate(
    db,
    `select sum(energy_used_wh) as total_energy_used_wh, sum(energy_regen_wh) as total_energy_regen_wh,
       sum(energy_used_wh) filter (where distance_m is not null)
         / nullif(sum(distance_m) filter (where energy_used_wh is not null), 0) as efficiency_wh_per_m,
       sum(distance_m) as total_distance_m, count(*)::int as drive_count
     from drives where ${IN_PERIOD}`,
    scope(vehicleId, range),
  );
}

export function chargingLosses(db: Sql, vehicleId: number, range: Period): Promise<ChargingLosses> {
  return aggregate(
    db,
    `select count(*)::int as charge_count, sum(energy_drawn_wh) as energy_drawn_wh,
       sum(energy_added_wh) as energy_added_wh, sum(energy_drawn_wh - energy_added_wh) as energy_lost_wh,
       100 * (1 - sum(energy_added_wh) / sum(energy_drawn_wh)) as loss_percent
     from charges where ${IN_PERIOD} and ended_at is not null and charger_type = 'ac'
       and energy_source in ('counter', 'energy_remaining')
       and energy_added_wh > 0 and energy_drawn_wh >= energy_added_wh`,
    scope(vehicleId, range),
  );
}

type Band = Omit<Efficiency['by_speed'][number], 'from_mps' | 'to_mps'> & { floor: number };

export async function efficiency(db: Sql, vehicleId: number, range: Period): Promise<Efficiency> {
  const capacity = await currentCapacity(db, vehicleId);
  const bands = async (column: 'outside_temp_avg_c' | 'avg_speed_mps', width: number): Promise<Band[]> => {
    const rows = await db.query<Omit<Band, 'projected_range_m'>>(
      `select floor(${column} / ${width}) * ${width} as floor, count(*)::int as drive_count,
         sum(distance_m) as distance_m, sum(energy_used_wh) as energy_used_wh,
         sum(energy_used_wh) / sum(distance_m) as efficiency_wh_per_m
       from drives where ${IN_PERIOD} and distance_m >= ${MIN_DRIVE_M}
         and energy_used_wh is not null and ${column} is not null
       group by 1 order by 1`,
      scope(vehicleId, range),
    );
    return rows.map((row) => ({ ...row, projected_range_m: ratio(capacity.wh, row.efficiency_wh_per_m) }));
  };
  const temperatures = await bands('outside_temp_avg_c', BAND_C);
  const speeds = await bands('avg_speed_mps', BAND_MPS);
  return {
    by_temperature: temperatures.map(({ floor, ...band }) => ({
      from_c: floor,
      to_c: floor + BAND_C,
      ...band,
    })),
    by_speed: speeds.map(({ floor, ...band }) => ({ from_mps: floor, to_mps: floor + BAND_MPS, ...band })),
  };
}
