import { setTimeout as delay } from 'node:timers/promises';

const MOST_AT_ONCE = 4;
/** A pass that takes longer, such as one over years of imported history, lets the others go by. */
const PATIENCE_MS = 2_000;

/** The passes that are under way in this process. */
export class Lanes {
  private readonly running = new Map<number, { done: Promise<void>; startedAt: number }>();
  private failure: { error: unknown } | undefined;

  get vehicleIds(): number[] {
    return [...this.running.keys()];
  }

  /** Starts a pass, and resolves when the next may start: at once in a hurry, if a lane is free. */
  async start(vehicleId: number, pass: () => Promise<void>, hurry: boolean): Promise<void> {
    const done = pass()
      .catch((error) => {
        this.failure ??= { error };
      })
      .finally(() => this.running.delete(vehicleId));
    this.running.set(vehicleId, { done, startedAt: performance.now() });
    if (!hurry) await this.briefly([done], PATIENCE_MS);
    if (this.running.size >= MOST_AT_ONCE) await Promise.race(this.passes);
    if (this.failure) throw this.failure.error;
  }

  /** Waits for a pass to end, but not for long. */
  pause(ms: number): Promise<void> {
    return this.briefly(this.passes, ms);
  }

  /** False once every pass has ended. True when one takes too long to wait for. */
  async anyIsLong(): Promise<boolean> {
    const [oldest] = this.running.values();
    const left = oldest ? oldest.startedAt + PATIENCE_MS - performance.now() : 0;
    if (left > 0) await this.briefly([this.finish()], left);
    return this.running.size > 0;
  }

  async finish(): Promise<void> {
    await Promise.all(this.passes);
    if (this.failure) throw this.failure.error;
  }

  private get passes(): Promise<void>[] {
    return [...this.running.values()].map(({ done }) => done);
  }

  private async briefly(passes: Promise<void>[], ms: number): Promise<void> {
    const ended = new AbortController();
    await Promise.race([...passes, delay(ms, undefined, { signal: ended.signal })]);
    ended.abort(null);
  }
}
