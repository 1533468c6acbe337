import { DAY, HOUR, MILLISECOND, MINUTE, type Micros, SECOND, toMicros } from './time.js';

/** A calendar day, as YYYY-MM-DD. */
export type LocalDate = string;

export interface LocalClock {
  date: LocalDate;
  /** 1 is Monday, 7 is Sunday. */
  weekday: number;
  minuteOfDay: number;
}

// Building a formatter is slow. Names are keyed in lower case, so there is at most one per zone.
const formatters = new Map<string, Intl.DateTimeFormat>();

function formatterFor(timeZone: string): Intl.DateTimeFormat {
  const key = timeZone.toLowerCase();
  const formatter =
    formatters.get(key) ?? new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  formatters.set(key, formatter);
  return formatter;
}

export function isTimeZone(name: string): boolean {
  try {
    formatterFor(name);
    return true;
  } catch {
    return false;
  }
}

export function offsetAt(time: Micros, zone: string): Micros {
  const text = formatterFor(zone).format(Math.floor(time / MILLISECOND));
  const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT([+\-−])(\d+):(\d+)(?::(\d+))?/.exec(text) ?? [];
  const size = Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND;
  return sign === '+' ? size : -size;
}

/** When a zone's clocks show `wall`, which is counted as if it were UTC. */
export function instantOf(wall: Micros, zone: string): Micros {
  return wall - offsetAt(wall - offsetAt(wall, zone), zone);
}

const utcMidnight = (date: LocalDate): Micros => toMicros(`${date}T00:00:00Z`);
const toDate = (time: Micros): Date => new Date(Math.floor(time / MILLISECOND));
const dateOf = (date: Date): LocalDate => date.toISOString().slice(0, 10);

export function localClock(time: Micros, zone: string): LocalClock {
  const wall = toDate(time + offsetAt(time, zone));
  return {
    date: dateOf(wall),
    weekday: wall.getUTCDay() || 7,
    minuteOfDay: wall.getUTCHours() * 60 + wall.getUTCMinutes(),
  };
}

export function localDate(time: Micros, zone: string): LocalDate {
  return localClock(time, zone).date;
}

/** The first instant of a day. Where the clocks skip or repeat midnight, that is not simply 00:00. */
export function startOfDay(date: LocalDate, zone: string): Micros {
  const midnight = utcMidnight(date);
  const candidates = [midnight - DAY, midnight + DAY].map((near) => midnight - offsetAt(near, zone));
  return Math.min(...candidates.filter((time) => time + offsetAt(time, zone) >= midnight));
}

export function addDays(date: LocalDate, days: number): LocalDate {
  return dateOf(toDate(utcMidnight(date) + days * DAY));
}

export function daysBetween(first: LocalDate, last: LocalDate): number {
  return Math.round((utcMidnight(last) - utcMidnight(first)) / DAY);
}
