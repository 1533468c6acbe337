import type { z } from 'zod';
import { addDays, localClock } from '../../../domain/calendar.js';
import { firstOfMonth } from '../../../domain/months.js';
import { distanceCorrection } from '../../../domain/repair/index.js';
import { toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { ZonedPeriod } from '../../accounts/index.js';
import { DriveEntity } from '../entities.js';
import { listRecords } from '../records/lists.sql.js';
import { type RecordFilter, recordOrder } from '../records/selection.js';
import { drive } from '../resources.js';
import type { Drive } from '../timeline/schema.js';
import type { Annotation, Annotations, LogbookPeriod, LogbookTotal } from './schema.js';

type Total = z.infer<typeof LogbookTotal>;

const TOTALLED = [
  'started_at',
  'purpose',
  'duration_s',
  'distance_m',
  'energy_used_wh',
  'start_odometer_m',
  'end_odometer_m',
] as const;

/** What is undefined stays as it is. */
export async function annotateAll(
  db: Sql,
  { drive_ids, notes, tags, purpose, driver }: z.infer<typeof Annotations>,
): Promise<Drive[]> {
  const changes = {
    notes: notes === '' ? null : notes,
    tags: tags === undefined ? tags : [...new Set(tags)],
    ...(purpose !== undefined && { purpose, purpose_source: 'person' as const }),
    ...(driver !== undefined && { driver: driver || null, driver_source: 'person' as const }),
  };
  const rows = await db.update(DriveEntity, { id: drive_ids }, changes);
  return rows.sort((a, b) => drive_ids.indexOf(a.id) - drive_ids.indexOf(b.id));
}

export async function annotate(
  db: Sql,
  { drive_id, ...changes }: z.infer<typeof Annotation>,
): Promise<Drive> {
  return (await annotateAll(db, { ...changes, drive_ids: [drive_id] }))[0] ?? drive.missing();
}

/** The names on these vehicles' drives, or with null on all. */
export async function driversOf(db: Sql, vehicleIds: number[] | null): Promise<string[]> {
  const select = db.em().qb(DriveEntity).select('driver', true);
  select.where({ driver: { $ne: null }, ...(vehicleIds && { vehicle_id: vehicleIds }) });
  return (await select.execute<{ driver: string }[]>()).map(({ driver }) => driver).sort();
}

const add = (a: number | null, b: number | null): number | null => (b === null ? a : (a ?? 0) + b);

/** One total for each period and purpose, newest first. */
export async function logbookTotals(
  db: Sql,
  vehicleIds: number[] | null,
  { period, zone, ...filter }: RecordFilter & ZonedPeriod & { period: z.infer<typeof LogbookPeriod> },
): Promise<Total[]> {
  const all = { order: recordOrder('drive'), after: null, limit: undefined, offset: 0 };
  const entries = await listRecords(db, { kind: 'drive', vehicleIds, filter }, all, TOTALLED);
  const totals = new Map<string, Total>();
  for (const entry of entries) {
    const { started_at, purpose, duration_s, distance_m, energy_used_wh } = entry;
    const { date, weekday } = localClock(toMicros(started_at), zone);
    const period_start = {
      day: date,
      week: addDays(date, 1 - weekday),
      month: firstOfMonth(date),
      year: `${date.slice(0, 4)}-01-01`,
    }[period];
    const key = `${period_start} ${purpose}`;
    const sum = totals.get(key);
    totals.set(key, {
      period_start,
      purpose,
      drives: (sum?.drives ?? 0) + 1,
      duration_s: (sum?.duration_s ?? 0) + duration_s,
      distance_m: add(distance_m, sum?.distance_m ?? null),
      distance_correction_m: (sum?.distance_correction_m ?? 0) + distanceCorrection(entry),
      energy_used_wh: add(energy_used_wh, sum?.energy_used_wh ?? null),
    });
  }
  return [...totals.values()];
}
