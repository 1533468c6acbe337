import { aborted, VoltrailError } from './error.js';
import type { CallOptions } from './types.js';

const FIRST_DELAY_MS = 500;
const LAST_DELAY_MS = 15_000;
const MAX_DELAY_MS = 60_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const LOST = ['NETWORK_ERROR', 'TIMEOUT'];
const PASSING = [408, 429, 502, 503, 504];
/** Voltrail's own rate limit and a proxy's, which both stand before the procedure. Tesla's comes midway. */
const TURNED_AWAY = ['RATE_LIMITED', 'BAD_RESPONSE'];

/** When a request may be sent again. `if-refused` is only when it certainly did not run. */
export type Repeatable = 'always' | 'if-refused' | 'never';

function isWorthRepeating(error: VoltrailError, repeatable: Repeatable): boolean {
  const { code, status, details, retryAfterSeconds } = error;
  if (repeatable === 'never') return false;
  if (repeatable === 'if-refused') return status === 429 && TURNED_AWAY.includes(code);
  // The same key would get the same error.
  if (code === 'COMMAND_OUTCOME_UNKNOWN' || details?.may_have_run) return false;
  return LOST.includes(code) || PASSING.includes(status) || retryAfterSeconds !== undefined;
}

/** Ends early, without an error, on an abort. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', finish);
      resolve();
    };
    const timer = setTimeout(finish, signal?.aborted ? 0 : Math.min(ms, LONGEST_TIMER_MS));
    signal?.addEventListener('abort', finish);
  });
}

export async function withRetries<Result>(
  attempt: () => Promise<Result>,
  repeatable: Repeatable,
  { retries = 0, maxRetryDelayMs = MAX_DELAY_MS, signal }: CallOptions,
): Promise<Result> {
  for (let retried = 0; ; retried++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(retried < retries && error instanceof VoltrailError && isWorthRepeating(error, repeatable)))
        throw error;
      const askedMs = (error.retryAfterSeconds ?? 0) * 1000;
      if (askedMs > maxRetryDelayMs) throw error;
      const backoffMs = Math.min(FIRST_DELAY_MS * 2 ** retried, LAST_DELAY_MS, maxRetryDelayMs);
      await pause(Math.max(askedMs, backoffMs * (0.5 + Math.random() / 2)), signal);
      if (signal?.aborted) throw aborted(signal.reason);
    }
  }
}
