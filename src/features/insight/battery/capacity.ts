import {
  degradationPercent,
  estimateCapacity,
  type Measurement,
  measureVisits,
  median,
  ratio,
  splitIntoPacks,
  sum,
} from '../../../domain/battery/index.js';
import { localDate } from '../../../domain/calendar.js';
import { groupBy } from '../../../domain/group-by.js';
import { formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { type Period, periodInMicros } from '../../../platform/procedure/index.js';
import type { ZonedPeriod } from '../../accounts/index.js';
import { BatteryBaselineEntity } from '../entities.js';
import { type Band, batteryFacts, type Charge, efficiencyBands, usableCharges } from './energy.sql.js';
import type { BatteryReport, CapacityMonth, Efficiency } from './schema.js';

const WINDOW = 20;
/** The fewest measurements that stand for the start of the recording. */
const MIN_FIRST = 5;
const BAND_C = 5;
const BAND_MPS = 2.5;

type Measured = Measurement<Charge>;

function ratedRange(measurements: readonly Measured[]): number | null {
  const ranged = measurements.map(({ last }) => last).filter(({ end_range_m }) => end_range_m !== null);
  return ratio(
    sum(ranged, ({ end_range_m }) => end_range_m ?? 0),
    sum(ranged, ({ endLevel }) => endLevel / 100),
  );
}

/** The measurements of each pack that the car has had, oldest first. */
async function packsOf(db: Sql, vehicleId: number): Promise<Measured[][]> {
  return splitIntoPacks(measureVisits(await usableCharges(db, vehicleId)));
}

export async function batteryReport(db: Sql, vehicleId: number): Promise<BatteryReport> {
  const packs = await packsOf(db, vehicleId);
  const facts = await batteryFacts(db, vehicleId);
  const [pack = [], oldPack] = packs.toReversed();
  const recent = pack.slice(-WINDOW);
  const current = estimateCapacity(recent);

  // A figure that was given while the old pack was still in says nothing of this one.
  const oldUntil = oldPack?.at(-1)?.last.at ?? -Infinity;
  const given = facts.set_at && toMicros(facts.set_at) <= oldUntil ? null : facts.baseline;
  const earlier = pack.length - recent.length;
  const original =
    given ?? estimateCapacity(pack.slice(0, earlier < MIN_FIRST ? WINDOW : Math.min(earlier, WINDOW))).wh;
  // The same charges on both sides would always show a battery as good as new.
  const degradation =
    given !== null || earlier >= MIN_FIRST ? degradationPercent(current.wh, original) : null;
  const source = given === null ? 'first_charges' : 'user';
  return {
    current_capacity_wh: current.wh,
    original_capacity_wh: original,
    original_source: original === null ? null : source,
    degradation_percent: degradation,
    health_score: degradation === null ? null : 100 - degradation,
    pack_changed_at: oldPack && pack[0] ? formatTimestamp(pack[0].at) : null,
    previous_capacity_wh: oldPack ? estimateCapacity(oldPack.slice(-WINDOW)).wh : null,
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
  now: Micros,
): Promise<BatteryReport> {
  if (capacity_wh === null) await db.em().nativeDelete(BatteryBaselineEntity, { vehicle_id });
  else await db.em().upsert(BatteryBaselineEntity, { vehicle_id, capacity_wh, set_at: formatTimestamp(now) });
  return batteryReport(db, vehicle_id);
}

/** One that the vehicle has stays. */
export async function addBaseline(sql: Sql, vehicle_id: number, capacity_wh: number): Promise<void> {
  await sql.em().upsert(BatteryBaselineEntity, { vehicle_id, capacity_wh }, { onConflictAction: 'ignore' });
}

export async function efficiency(db: Sql, vehicleId: number, range: Period): Promise<Efficiency> {
  const capacity = estimateCapacity((await packsOf(db, vehicleId)).at(-1)?.slice(-WINDOW) ?? []);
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
  const { from = -Infinity, to = Infinity } = periodInMicros(range);
  const all = (await packsOf(db, vehicleId))
    .flatMap((measurements, index) => measurements.map((one) => ({ ...one, pack: index + 1 })))
    .filter(({ at }) => at >= from && at < to);
  const months = groupBy(all.toReversed(), ({ at }) => localDate(at, range.zone).slice(0, 7));
  return [...months].map(([month, measurements]) => {
    const pack = Math.max(...measurements.map((one) => one.pack));
    const charges = measurements.filter((one) => one.pack === pack);
    const capacity = estimateCapacity(charges);
    return {
      month,
      pack,
      odometer_m: median(charges.flatMap(({ last }) => last.odometer_m ?? [])),
      capacity_wh: capacity.wh,
      uncertainty_wh: capacity.uncertaintyWh,
      charge_count: capacity.charges,
      reason: capacity.reason,
      rated_range_m: ratedRange(charges),
    };
  });
}
