import { addDays, type LocalDate, localDate, startOfDay } from './calendar.js';
import type { Micros } from './time.js';

export interface Month {
  /** YYYY-MM. */
  month: string;
  from: Micros;
  to: Micros;
}

export const firstOfMonth = (date: LocalDate): LocalDate => `${date.slice(0, 7)}-01`;

/** The calendar months that a range touches, the outer ones cut to it. `to` is exclusive. */
export function monthsBetween(from: Micros, to: Micros, zone: string): Month[] {
  const months: Month[] = [];
  let first = firstOfMonth(localDate(from, zone));
  for (let start = from; start < to; ) {
    const next = firstOfMonth(addDays(first, 31));
    const end = Math.min(startOfDay(next, zone), to);
    months.push({ month: first.slice(0, 7), from: start, to: end });
    [first, start] = [next, end];
  }
  return months;
}
