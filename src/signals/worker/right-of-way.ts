import { setTimeout as delay } from 'node:timers/promises';

/** A commit of this many streamed signals shows that they had queued up. */
const BACKLOG = 1_000;
const QUIET_MS = 400;
const LONGEST_WAIT_MS = 5_000;
const TURN_MS = 1_250;

/**
 * Storing comes first, since only the broker holds what is not yet stored, and a later pass takes in more for
 * the same cost. So passes wait out a backlog, but get a fifth of the time however long it lasts.
 */
export class RightOfWay {
  private backlogAt = -Infinity;
  private turnEndsAt = -Infinity;

  noteCommit(signals: number): void {
    if (signals >= BACKLOG) this.backlogAt = performance.now();
  }

  async wait(signal: AbortSignal): Promise<void> {
    const began = performance.now();
    if (began < this.turnEndsAt) return;
    while (performance.now() - this.backlogAt < QUIET_MS && !signal.aborted) {
      if (performance.now() - began > LONGEST_WAIT_MS) {
        this.turnEndsAt = performance.now() + TURN_MS;
        return;
      }
      await delay(QUIET_MS / 4);
    }
  }
}
