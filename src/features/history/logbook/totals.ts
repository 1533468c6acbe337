import { z } from 'zod';
import { addDays, localClock } from '../../../domain/calendar.js';
import { toMicros } from '../../../domain/time.js';
import { Measure } from '../../../platform/procedure/index.js';
import { Purpose } from '../drives/filters.js';
import type { Drive } from '../timeline/schema.js';

export const LogbookPeriod = z.enum(['day', 'week', 'month', 'year']).meta({ id: 'LogbookPeriod' });

export const LogbookTotal = z
  .object({
    period_start: z.iso.date(),
    purpose: Purpose.nullable().describe('Null for drives that have none'),
    drives: z.int32(),
    duration_s: z.number(),
    distance_m: Measure,
    energy_used_wh: Measure,
  })
  .meta({ id: 'LogbookTotal' });
type Total = z.infer<typeof LogbookTotal>;

export type Entry = Pick<Drive, 'started_at' | 'purpose' | 'duration_s' | 'distance_m' | 'energy_used_wh'>;

const add = (a: number | null, b: number | null): number | null => (b === null ? a : (a ?? 0) + b);

/** One total for each period and purpose, in the order of the entries. */
export function totalsOf(entries: Entry[], period: z.infer<typeof LogbookPeriod>, zone: string): Total[] {
  const totals = new Map<string, Total>();
  for (const { started_at, purpose, duration_s, distance_m, energy_used_wh } of entries) {
    const { date, weekday } = localClock(toMicros(started_at), zone);
    const period_start = {
      day: date,
      week: addDays(date, 1 - weekday),
      month: `${date.slice(0, 7)}-01`,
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
      energy_used_wh: add(energy_used_wh, sum?.energy_used_wh ?? null),
    });
  }
  return [...totals.values()];
}
