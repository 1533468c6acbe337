import { daysBetween, localClock } from '../../calendar.js';
import { DAY, type Micros } from '../../time.js';

export const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];

/** Such as "01:30", or "01:30 on Monday" for what is a day or more away. */
export function clockTime(time: Micros, now: Micros, zone: string): string {
  const { date, weekday, minuteOfDay } = localClock(time, zone);
  const clock = [Math.floor(minuteOfDay / 60), minuteOfDay % 60].map((part) => String(part).padStart(2, '0'));
  if (Math.abs(time - now) < DAY) return clock.join(':');
  const nextWeek = daysBetween(localClock(now, zone).date, date) >= 7;
  return `${clock.join(':')} ${nextWeek ? 'next' : 'on'} ${WEEKDAYS[weekday - 1]}`;
}
