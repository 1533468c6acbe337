import { Cron } from 'croner';
import { z } from 'zod';
import { offsetAt } from './calendar.js';
import { messageOf } from './errors.js';
import { DAY, formatTimestamp, MILLISECOND, type Micros } from './time.js';

// The colon is left out because croner would read the text as a date.
const FIVE_FIELDS = /^[\w*,/#-]+(?: +[\w*,/#-]+){4}$/;

const offsetsAround = (time: Micros, zone: string): [Micros, Micros] => [
  offsetAt(time - DAY, zone),
  offsetAt(time + DAY, zone),
];

/**
 * The first run strictly after `after`, or null when there is none. A time that the clocks repeat runs
 * once, and one that they skip runs that much later. An expression for every hour follows real time.
 */
export function nextRun(cron: string, zone: string, after: Micros): Micros | null {
  // Croner only matches wall-clock readings here, so that clock changes are settled in one place.
  const pattern = new Cron(cron, { utcOffset: 0 });
  const everyHour = cron.trim().split(/ +/)[1] === '*';
  let wall = after + Math.min(...offsetsAround(after, zone));
  let best = Number.POSITIVE_INFINITY;
  for (;;) {
    const match = pattern.nextRun(new Date(Math.floor(wall / MILLISECOND)));
    if (!match) return Number.isFinite(best) ? best : null;
    wall = match.getTime() * MILLISECOND;
    const offsets = offsetsAround(wall, zone);
    const real = offsets.map((offset) => wall - offset).filter((at) => at + offsetAt(at, zone) === wall);
    const runs = everyHour ? real : [real[0] ?? wall - offsets[0]];
    best = Math.min(best, ...runs.filter((at) => at > after));
    if (wall - Math.max(...offsets) >= best) return best;
  }
}

/** `nextRun` as a `next_run_at` column holds it. Without an expression there is no run. */
export function nextRunAt(cron: string | null, zone: string, after: Micros): string | null {
  const next = cron === null ? null : nextRun(cron, zone, after);
  return next === null ? null : formatTimestamp(next);
}

function faultOf(cron: string): string | null {
  if (!FIVE_FIELDS.test(cron))
    return 'Expected five fields (minute hour day month weekday), such as 0 8 * * 1';
  try {
    return nextRun(cron, 'UTC', 0) === null ? 'No date matches this expression' : null;
  } catch (error) {
    return messageOf(error).replace('CronPattern: ', '');
  }
}

export const CronExpression = z
  .string()
  .trim()
  .max(200)
  .superRefine((cron, context) => {
    const message = faultOf(cron);
    if (message) context.addIssue({ code: 'custom', message });
  })
  .meta({ description: 'Five fields, in your time zone', examples: ['0 8 * * 1'] });
