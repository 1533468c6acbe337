import { DAY, MINUTE, type Micros, SECOND } from './time.js';

/** With the delays below, about a day of trying. */
export const MAX_ATTEMPTS = 100;
export const FIRST_RETRY: Micros = 5 * SECOND;
const LONGEST_RETRY: Micros = 15 * MINUTE;

/** The wait that a service asked for, kept within reason. */
export function requestedWait(retryAfterS: number | undefined): Micros {
  return retryAfterS && retryAfterS > 0 ? Math.min(Math.ceil(retryAfterS) * SECOND, DAY) : 0;
}

/** The wait after this many failed attempts, or null when it is time to give up. */
export function retryDelay(attempts: number): Micros | null {
  return attempts >= MAX_ATTEMPTS ? null : Math.min(FIRST_RETRY * 2 ** (attempts - 1), LONGEST_RETRY);
}
