import { localClock } from './calendar.js';
import { MINUTE, type Micros } from './time.js';

const MINUTES_A_DAY = 1440;
/** Clocks change on a quarter hour, so a step that stops at each one cannot pass over a change. */
const STEP = 15;

const minuteOf = (time: string): number => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));
const minutesFrom = (from: number, to: number): number => (to - from + MINUTES_A_DAY) % MINUTES_A_DAY;

/** When the quiet period that holds `now` ends, or null outside one. Times are HH:MM; the end is exclusive. */
export function quietUntil(hours: { start: string; end: string }, zone: string, now: Micros): Micros | null {
  const start = minuteOf(hours.start);
  const length = minutesFrom(start, minuteOf(hours.end));
  let time = now - (now % MINUTE);
  for (;;) {
    const { minuteOfDay } = localClock(time, zone);
    const left = length - minutesFrom(start, minuteOfDay);
    if (left <= 0) return time > now ? time : null;
    time += Math.min(left, STEP - (minuteOfDay % STEP)) * MINUTE;
  }
}
