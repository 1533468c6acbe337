import { setTimeout as delay } from 'node:timers/promises';

/** A commit of this many streamed signals shows that they had queued up. */
const QUEUED = 300;
const QUIET_MS = 500;
const REST_PER_WORK = 9;
const LONGEST_REST_MS = 500;

/**
 * Storing comes first, since only the broker holds what is not yet stored, and a later pass takes in more for
 * the same cost. So while signals queue up, passes go one at a time and get a tenth of the time.
 */
export class RightOfWay {
  private queuedAt = -Infinity;
  private restedAt = -Infinity;

  noteCommit(signals: number): void {
    if (signals >= QUEUED) this.queuedAt = performance.now();
  }

  get contested(): boolean {
    return performance.now() - this.queuedAt < QUIET_MS;
  }

  /** Call it before each pass. */
  async rest(): Promise<void> {
    const worked = performance.now() - this.restedAt;
    if (this.contested) await delay(Math.min(worked * REST_PER_WORK, LONGEST_REST_MS));
    this.restedAt = performance.now();
  }
}
