import type { Trip } from '@voltrail/client';
import { instantAt, wallClock } from '../../kit/zones';

const DAY_MS = 86_400_000;
const wallOf = (day: string): number => Date.parse(`${day}T00:00:00Z`);

export function addDays(day: string, count: number): string {
  return new Date(wallOf(day) + count * DAY_MS).toISOString().slice(0, 10);
}

/** A year that is half typed is none. */
export function isDay(text: string): boolean {
  return /^2[01]\d\d-\d\d-\d\d$/.test(text) && !Number.isNaN(wallOf(text)) && addDays(text, 0) === text;
}

export function mondayOf(day: string): string {
  return addDays(day, -((new Date(wallOf(day)).getUTCDay() + 6) % 7));
}

export function dayOf(time: string | number, zone: string): string {
  return wallClock(new Date(time).getTime(), zone).slice(0, 10);
}

export function dayBegins(day: string, zone: string): string {
  const ms = instantAt(wallOf(day), zone);
  // Where the clocks skip midnight, the day begins an hour on.
  return new Date(dayOf(ms, zone) < day ? ms + 3_600_000 : ms).toISOString();
}

/** A trip's end is the first instant that is not part of it, so one that ends at midnight ends the day before. */
export function daysOf({ started_at, ended_at }: Pick<Trip, 'started_at' | 'ended_at'>, zone: string) {
  return { first: dayOf(started_at, zone), last: ended_at && dayOf(Date.parse(ended_at) - 1, zone) };
}
