import { degradationPercent, estimateCapacity, median, ratio, sum } from '../../../domain/battery/index.js';
import { localDate } from '../../../domain/calendar.js';
import { groupBy } from '../../../domain/group-by.js';
import { toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Period } from '../../../platform/procedure/index.js';
import type { ZonedPeriod } from '../../accounts/index.js';
import { BatteryBaselineEntity } from '../entities.js';
import { type Band, batteryFacts, type Charge, efficiencyBands, usableCharges } from './energy.sql.js';
import type { BatteryReport, CapacityMonth, Efficiency } from './schema.js';

const WINDOW = 20;
const BAND_C = 5;
const BAND_MPS = 2.5;

function ratedRange(charges: readonly Charge[]): number | null {
  const ranged = charges.filter(({ end_range_m }) => end_range_m !== null);
  return ratio(
    sum(ranged, ({ end_range_m }) => end_range_m ?? 0),
    sum(ranged, ({ end_battery_level }) => end_battery_level / 100),
  );
}

export async function batteryReport(db: Sql, vehicleId: number): Promise<BatteryReport> {
  const recent = await usableCharges(db, vehicleId, 'desc', WINDOW);
  const facts = await batteryFacts(db, vehicleId);
  const current = estimateCapacity(recent);
  const original = facts.baseline ?? estimateCapacity(await usableCharges(db, vehicleId, 'asc', WINDOW)).wh;
  const degradation = degradationPercent(current.wh, original);
  const source = facts.baseline ? 'user' : 'first_charges';
  return {
    current_capacity_wh: current.wh,
    original_capacity_wh: original,
    original_source: original === null ? null : source,
    degradation_percent: degradation,
    health_score: degradation === null ? null : 100 - degradation,
    uncertainty_wh: current.uncertaintyWh,
    charge_count: current.charges,
    reason: facts.charged ? current.reason : 'no_charges',
    rated_range_m: ratedRange(recent),
    projected_range_m: ratio(current.wh, facts.wh_per_m),
  };
}

export async function setBaseline(
  db: Sql,
  vehicle_id: number,
  capacity_wh: number | null,
): Promise<BatteryReport> {
  if (capacity_wh === null) await db.em().nativeDelete(BatteryBaselineEntity, { vehicle_id });
  else await db.em().upsert(BatteryBaselineEntity, { vehicle_id, capacity_wh });
  return batteryReport(db, vehicle_id);
}

/** One that the vehicle has stays. */
export async function addBaseline(sql: Sql, vehicle_id: number, capacity_wh: number): Promise<void> {
  await sql.em().upsert(BatteryBaselineEntity, { vehicle_id, capacity_wh }, { onConflictAction: 'ignore' });
}

export async function efficiency(db: Sql, vehicleId: number, range: Period): Promise<Efficiency> {
  const capacity = estimateCapacity(await usableCharges(db, vehicleId, 'desc', WINDOW));
  const projected = (band: Band) => ({
    ...band,
    projected_range_m: ratio(capacity.wh, band.efficiency_wh_per_m),
  });
  const temperatures = await efficiencyBands(db, vehicleId, range, 'outside_temp_avg_c', BAND_C);
  const speeds = await efficiencyBands(db, vehicleId, range, 'avg_speed_mps', BAND_MPS);
  return {
    by_temperature: temperatures.map((band) => ({
      ...projected(band),
      from_c: band.floor,
      to_c: band.floor + BAND_C,
    })),
    by_speed: speeds.map((band) => ({
      ...projected(band),
      from_mps: band.floor,
      to_mps: band.floor + BAND_MPS,
    })),
  };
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
