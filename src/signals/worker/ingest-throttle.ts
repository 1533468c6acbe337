import { setTimeout as delay } from 'node:timers/promises';

const WINDOW_MS = 500;
/** A commit of this many streamed signals shows that they had queued up. */
const QUEUED = 1_000;
/** From this many signals in a window on, passes would take all the time that they are left. */
const BUSY = 1_000;
const REST_PER_WORK = { queued: 9, busy: 2 };
const LONGEST_REST_MS = 500;

/**
 * Storing comes first, since only the broker holds what is not yet stored, and a later pass takes in more for
 * little more cost. So passes get a third of the time beside a busy stream, and a tenth while signals queue up.
 */
export class IngestThrottle {
  private queuedAt = -Infinity;
  private busyAt = -Infinity;
  private restedAt = -Infinity;
  private window = { began: -Infinity, signals: 0 };

  noteCommit(signals: number): void {
    const now = performance.now();
    if (now - this.window.began > WINDOW_MS) this.window = { began: now, signals: 0 };
    this.window.signals += signals;
    if (this.window.signals >= BUSY) this.busyAt = now;
    if (signals >= QUEUED) this.queuedAt = now;
  }

  get contested(): boolean {
    return performance.now() - this.busyAt < WINDOW_MS;
  }

  /** Call it before each batch of passes. */
  async rest(): Promise<void> {
    const now = performance.now();
    const share = REST_PER_WORK[now - this.queuedAt < WINDOW_MS ? 'queued' : 'busy'];
    if (this.contested) await delay(Math.min((now - this.restedAt) * share, LONGEST_REST_MS));
    this.restedAt = performance.now();
  }
}
