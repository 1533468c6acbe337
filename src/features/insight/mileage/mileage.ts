import { z } from 'zod';
import { ratio } from '../../../domain/battery/index.js';
import {
  addDays,
  daysBetween,
  type LocalDate,
  localDate,
  offsetAt,
  startOfDay,
} from '../../../domain/calendar.js';
import { badRequest } from '../../../domain/errors.js';
import { firstOfMonth, monthsIn } from '../../../domain/months.js';
import { DAY, formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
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
    days: z.int32().describe('Of the period, up to today. Without one, from the first record to the last'),
  })
  .meta({ id: 'MileageStats', description: 'Total and average distance over a period' });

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

/** The days that an average is over: all of the asked period that have begun, idle or not. */
async function daysCounted(
  db: Sql,
  scope: Scope,
  now: Micros,
): Promise<{ first: LocalDate; days: number } | null> {
  const { zone } = scope;
  const { from, to } = periodInMicros(scope);
  const extent = await daysOf(db, scope);
  if (from === undefined && to === undefined)
    return extent && { first: extent.first, days: daysBetween(extent.first, extent.last) + 1 };
  const start = from ?? (extent && startOfDay(extent.first, zone));
  if (start === null) return null;
  const today = localDate(now, zone);
  const last = extent && extent.last > today ? extent.last : today;
  const end = Math.min(to ?? Infinity, startOfDay(addDays(last, 1), zone));
  if (end <= start) return null;
  // A change of the clocks makes a day an hour longer or shorter.
  const shift = Math.abs(offsetAt(end, zone) - offsetAt(start, zone));
  return { first: localDate(start, zone), days: Math.max(1, Math.ceil((end - start - shift) / DAY)) };
}

export async function statsOf(db: Sql, scope: Scope, now: Micros): Promise<z.infer<typeof MileageStats>> {
  const counted = await daysCounted(db, scope, now);
  const [totals] = await withTotals(db, [scope]);
  const { distance_m, drive_count } = Totals.parse(totals);
  const days = counted?.days ?? 0;
  // An asked month is one month, however long it is.
  const months = counted && scope.from ? monthsIn(counted.first, days) : days / DAYS_PER_MONTH;
  const [daily, monthly] = [ratio(distance_m, days), ratio(distance_m, months)];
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
