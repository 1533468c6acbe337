import { addDays, daysBetween, type LocalDate, localDate, startOfDay } from './calendar.js';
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

/** How many calendar months so many days from `first` make. A day counts as its share of its own month. */
export function monthsIn(first: LocalDate, days: number): number {
  const position = (date: LocalDate): number => {
    const start = firstOfMonth(date);
    const share = daysBetween(start, date) / daysBetween(start, firstOfMonth(addDays(start, 31)));
    return 12 * (Number(date.slice(0, 4)) - Number(first.slice(0, 4))) + Number(date.slice(5, 7)) + share;
  };
  return position(addDays(first, days)) - position(first);
}

/** The same day so many months on, or that month's last. */
export function addMonths(date: LocalDate, months: number): LocalDate {
  const [year = 0, month = 1, day = 1] = date.split('-').map(Number);
  const times = [Date.UTC(year, month - 1 + months, day), Date.UTC(year, month + months, 0)];
  return new Date(Math.min(...times)).toISOString().slice(0, 10);
}
