import { type Micros, toMicros } from '../../src/domain/time.js';
import type { Clock } from '../../src/platform/clock.js';

/** Stands still until a test moves it. */
export class ManualClock implements Clock {
  private time: Micros;
  private readonly sleepers = new Map<() => void, Micros>();

  constructor(start: string | Micros) {
    this.time = typeof start === 'string' ? toMicros(start) : start;
  }

  now() {
    return this.time;
  }

  sleep(span: Micros, signal?: AbortSignal) {
    return new Promise<void>((resolve) => {
      if (signal?.aborted || span <= 0) return resolve();
      const wake = () => {
        this.sleepers.delete(wake);
        signal?.removeEventListener('abort', wake);
        resolve();
      };
      this.sleepers.set(wake, this.time + span);
      signal?.addEventListener('abort', wake);
    });
  }

  advance(span: Micros) {
    this.time += span;
    for (const [wake, due] of [...this.sleepers]) if (due <= this.time) wake();
  }
}
