import type { ChargePlan } from '@voltrail/client';
import { describeDays, describeTime, type Format, WEEKDAYS } from '../../kit';

export const EVERY_DAY = WEEKDAYS.map(({ value }) => value);

/** Such as “80% by 07:00 on weekdays”. */
export function describeGoal({ target_level, ready_by, weekdays }: ChargePlan, format: Format): string {
  return `${format.percent(target_level)} by ${describeTime(ready_by)} ${describeDays(weekdays ?? EVERY_DAY)}`;
}

export function describePlan(plan: ChargePlan, format: Format): string {
  const floor = plan.min_level > 0 ? `, never under ${format.percent(plan.min_level)}` : '';
  return `${describeGoal(plan, format)}${floor}`;
}

/** The server's sentences use the 24-hour clock, and the rest of the page the browser's. */
export function inOwnClock(sentence: string): string {
  return sentence.replace(/(?<=\s)([01]\d|2[0-3]):[0-5]\d(?![:\d])/g, (time) =>
    describeTime(time).replace(' ', '\u00a0'),
  );
}
