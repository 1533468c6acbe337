import { DAY, MILLISECOND, MINUTE, type Micros, SECOND } from './time.js';

/** With the delays below, about a day of trying. */
export const MAX_ATTEMPTS = 100;
export const FIRST_RETRY: Micros = 5 * SECOND;
const LONGEST_RETRY: Micros = 15 * MINUTE;

/** The time that a Retry-After header names, in seconds from now or as a date. Null when it is neither. */
export function readRetryAfter(header: string | undefined, now: Micros): Micros | null {
  const value = header ?? '';
  const time = /^\d+$/.test(value) ? now + Number(value) * SECOND : Date.parse(value) * MILLISECOND;
  return Number.isNaN(time) ? null : time;
}

/** The wait that a service asked for, kept within reason. */
export function requestedWait(retryAfterS: number | undefined): Micros {
  return retryAfterS && retryAfterS > 0 ? Math.min(Math.ceil(retryAfterS) * SECOND, DAY) : 0;
}

/** The wait after this many failed attempts, or null when it is time to give up. */
export function retryDelay(attempts: number): Micros | null {
  return attempts >= MAX_ATTEMPTS ? null : Math.min(FIRST_RETRY * 2 ** (attempts - 1), LONGEST_RETRY);
}
