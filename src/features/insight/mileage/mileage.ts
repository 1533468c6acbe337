import { z } from 'zod';
import { addDays, daysBetween, type LocalDate, localDate, startOfDay } from '../../../domain/calendar.js';
import { badRequest } from '../../../domain/errors.js';
import { firstOfMonth } from '../../../domain/months.js';
import { formatTimestamp, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { Measure, periodInMicros } from '../../../platform/procedure/index.js';
import { extentOf, kilometres, type Scope, Totals, withTotals } from '../../history/index.js';

const MAX_BUCKETS = 3700;
const DAYS_PER_MONTH = 365.25 / 12;

export const Bucket = Totals.extend({ distance_km: Measure });

export const MileageStats = z
  .object({
    total_distance_km: Measure,
    total_distance_m: Measure,
    avg_daily_km: Measure,
    avg_daily_m: Measure,
    avg_monthly_km: Measure,
    avg_monthly_m: Measure,
    total_drives: z.int32(),
    days: z.int32().describe('From the first record to the last, both included'),
  })
  .meta({ id: 'MileageStats' });

interface Unit {
  name: string;
  floor(date: LocalDate): LocalDate;
  next(start: LocalDate): LocalDate;
  defaultStart(last: LocalDate): LocalDate;
}

export const DAYS: Unit = {
  name: 'days',
  floor: (date) => date,
  next: (start) => addDays(start, 1),
  defaultStart: (last) => addDays(last, -30),
};

export const MONTHS: Unit = {
  name: 'months',
  floor: firstOfMonth,
  next: (start) => MONTHS.floor(addDays(start, 31)),
  defaultStart: (last) => MONTHS.next(`${Number(last.slice(0, 4)) - 1}${last.slice(4, 7)}-01`),
};

/** The local days of the first and last record in scope. */
async function daysOf(db: Sql, scope: Scope): Promise<{ first: LocalDate; last: LocalDate } | null> {
  const found = await extentOf(db, scope);
  if (!found.first || !found.last) return null;
  return {
    first: localDate(toMicros(found.first), scope.zone),
    last: localDate(toMicros(found.last), scope.zone),
  };
}

/** The days or months in which something happened, oldest first. */
export async function bucketsOf(
  db: Sql,
  scope: Scope,
  unit: Unit,
): Promise<(z.infer<typeof Bucket> & { date: LocalDate })[]> {
  const extent = await daysOf(db, scope);
  if (!extent) return [];
  const { from = -Infinity, to = Infinity } = periodInMicros(scope);
  const windows = [];
  const first = scope.from ? unit.floor(extent.first) : unit.defaultStart(extent.last);
  for (let date = first; date <= extent.last; date = unit.next(date)) {
    if (windows.length === MAX_BUCKETS) {
      throw badRequest(`start_date to end_date holds more than ${MAX_BUCKETS} ${unit.name} of history`);
    }
    windows.push({
      date,
      vehicleIds: scope.vehicleIds,
      from: formatTimestamp(Math.max(from, startOfDay(date, scope.zone))),
      to: formatTimestamp(Math.min(to, startOfDay(unit.next(date), scope.zone))),
    });
  }
  return (await withTotals(db, windows))
    .filter((bucket) => bucket.drive_count + bucket.charge_count + bucket.unseen_distance_m > 0)
    .map((bucket) => ({ ...bucket, distance_km: kilometres(bucket.distance_m) }));
}

export async function statsOf(db: Sql, scope: Scope): Promise<z.infer<typeof MileageStats>> {
  const extent = await daysOf(db, scope);
  const [totals] = await withTotals(db, [scope]);
  const { distance_m, drive_count } = Totals.parse(totals);
  const days = extent ? daysBetween(extent.first, extent.last) + 1 : 0;
  const daily = days && distance_m !== null ? distance_m / days : null;
  const monthly = daily === null ? null : daily * DAYS_PER_MONTH;
  return {
    total_distance_km: kilometres(distance_m),
    total_distance_m: distance_m,
    avg_daily_km: kilometres(daily),
    avg_daily_m: daily,
    avg_monthly_km: kilometres(monthly),
    avg_monthly_m: monthly,
    total_drives: drive_count,
    days,
  };
}
