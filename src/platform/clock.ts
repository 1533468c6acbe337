import { MILLISECOND, type Micros } from '../domain/time.js';

export interface Clock {
  now(): Micros;
  /** Resolves after the span, or at once when the signal aborts. Never rejects. */
  sleep(span: Micros, signal?: AbortSignal): Promise<void>;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => Date.now() * MILLISECOND,
  sleep: (span, signal) =>
    new Promise((resolve) => {
      if (signal?.aborted) return resolve();
      const finish = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', finish);
        resolve();
      };
      const timer = setTimeout(finish, Math.min(span / MILLISECOND, LONGEST_TIMER_MS));
      signal?.addEventListener('abort', finish);
    }),
};
