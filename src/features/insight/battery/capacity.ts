import {
  type Capacity,
  degradationPercent,
  estimateCapacity,
  type MeasuredCharge,
  MIN_POINTS,
  median,
  ratio,
  sum,
} from '../../../domain/battery/index.js';
import { localDate } from '../../../domain/calendar.js';
import { groupBy } from '../../../domain/group-by.js';
import { toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { type Period, periodBounds } from '../../../platform/procedure/index.js';
import type { ZonedPeriod } from '../../accounts/index.js';
import type { BatteryReport, CapacityMonth } from './schema.js';

const WINDOW = 20;
const RECENT_DRIVES = 100;
const MIN_DISTANCE_M = 20_000;

interface Charge extends MeasuredCharge {
  started_at: string;
  odometer_m: number | null;
  end_range_m: number | null;
  end_battery_level: number;
}

/** Energy that was itself estimated, from the level or an assumed efficiency, says nothing of capacity. */
function usableCharges(
  db: Sql,
  vehicleId: number,
  order: 'asc' | 'desc',
  limit: number | null,
  range: Period = {},
): Promise<Charge[]> {
  const { from, to } = periodBounds(range);
  return db.query<Charge>(
    `select started_at, odometer_m, end_range_m, end_battery_level, energy_added_wh as "addedWh",
       end_battery_level - start_battery_level as points
     from charges where vehicle_id = $1 and started_at >= $2 and started_at < $3 and ended_at is not null
       and energy_source in ('counter', 'energy_remaining') and energy_added_wh > 0
       and end_battery_level - start_battery_level >= ${MIN_POINTS}
     order by started_at ${order} limit $4`,
    [vehicleId, from, to, limit],
  );
}

function ratedRange(charges: readonly Charge[]): number | null {
  const ranged = charges.filter(({ end_range_m }) => end_range_m !== null);
  return ratio(
    sum(ranged, ({ end_range_m }) => end_range_m ?? 0),
    sum(ranged, ({ end_battery_level }) => end_battery_level / 100),
  );
}

export async function currentCapacity(db: Sql, vehicleId: number): Promise<Capacity> {
  return estimateCapacity(await usableCharges(db, vehicleId, 'desc', WINDOW));
}

export async function batteryReport(db: Sql, vehicleId: number): Promise<BatteryReport> {
  const recent = await usableCharges(db, vehicleId, 'desc', WINDOW);
  const [facts] = await db.query<{ baseline: number | null; charged: boolean; wh_per_m: number | null }>(
    `select (select capacity_wh from battery_baselines where vehicle_id = $1) as baseline,
       exists (select from charges where vehicle_id = $1) as charged,
       case when sum(distance_m) >= ${MIN_DISTANCE_M} then sum(energy_used_wh) / sum(distance_m) end as wh_per_m
     from (select distance_m, energy_used_wh from drives where vehicle_id = $1
           order by started_at desc limit ${RECENT_DRIVES}) recent
     where distance_m > 0 and energy_used_wh is not null`,
    [vehicleId],
  );
  const current = estimateCapacity(recent);
  const original = facts?.baseline ?? estimateCapacity(await usableCharges(db, vehicleId, 'asc', WINDOW)).wh;
  const degradation = degradationPercent(current.wh, original);
  const source = facts?.baseline ? 'user' : 'first_charges';
  return {
    current_capacity_wh: current.wh,
    original_capacity_wh: original,
    original_source: original === null ? null : source,
    degradation_percent: degradation,
    health_score: degradation === null ? null : 100 - degradation,
    uncertainty_wh: current.uncertaintyWh,
    charge_count: current.charges,
    reason: facts?.charged ? current.reason : 'no_charges',
    rated_range_m: ratedRange(recent),
    projected_range_m: ratio(current.wh, facts?.wh_per_m ?? null),
  };
}

export async function setBaseline(db: Sql, vehicleId: number, wh: number | null): Promise<void> {
  if (wh === null) await db.query('delete from battery_baselines where vehicle_id = $1', [vehicleId]);
  else
    await db.query(
      `insert into battery_baselines (vehicle_id, capacity_wh) values ($1, $2)
       on conflict (vehicle_id) do update set capacity_wh = excluded.capacity_wh`,
      [vehicleId, wh],
    );
}

export async function capacityHistory(
  db: Sql,
  vehicleId: number,
  range: ZonedPeriod,
): Promise<CapacityMonth[]> {
  const all = await usableCharges(db, vehicleId, 'desc', null, range);
  const months = groupBy(all, ({ started_at }) => localDate(toMicros(started_at), range.zone).slice(0, 7));
  return [...months].map(([month, charges]) => {
    const capacity = estimateCapacity(charges);
    return {
      month,
      odometer_m: median(charges.flatMap(({ odometer_m }) => odometer_m ?? [])),
      capacity_wh: capacity.wh,
      uncertainty_wh: capacity.uncertaintyWh,
      charge_count: capacity.charges,
      reason: capacity.reason,
      rated_range_m: ratedRange(charges),
    };
  });
}
