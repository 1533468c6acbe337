import { setTimeout as delay } from 'node:timers/promises';

const MOST_AT_ONCE = 4;
/** A pass that takes longer, such as one over years of imported history, lets the others go by. */
const PATIENCE_MS = 2_000;

/** The convoys of passes that are under way in this process. */
export class Lanes {
  /** When each began. */
  private readonly running = new Map<Promise<void>, number>();
  private readonly busy = new Set<number>();
  private failure: { error: unknown } | undefined;

  get vehicleIds(): number[] {
    return [...this.busy];
  }

  /** Starts the passes together, and resolves when the next may start: at once in a hurry, if a lane is free. */
  async start<Job extends { vehicleId: number }>(
    convoy: Job[],
    pass: (job: Job) => Promise<void>,
    hurry: boolean,
  ): Promise<void> {
    const passes = convoy.map(async (job) => {
      this.busy.add(job.vehicleId);
      await pass(job).catch((error) => {
        this.failure ??= { error };
      });
      this.busy.delete(job.vehicleId);
    });
    const done: Promise<void> = Promise.all(passes).then(() => void this.running.delete(done));
    this.running.set(done, performance.now());
    if (!hurry) await this.briefly([done], PATIENCE_MS);
    if (this.running.size >= MOST_AT_ONCE) await Promise.race(this.running.keys());
    if (this.failure) throw this.failure.error;
  }

  /** Waits for a convoy to end, but not for long. */
  pause(ms: number): Promise<void> {
    return this.briefly(this.running.keys(), ms);
  }

  /** False once every pass has ended. True when one takes too long to wait for. */
  async anyIsLong(): Promise<boolean> {
    const [oldest] = this.running.values();
    const left = oldest === undefined ? 0 : oldest + PATIENCE_MS - performance.now();
    if (left > 0) await this.briefly([this.finish()], left);
    return this.running.size > 0;
  }

  async finish(): Promise<void> {
    await Promise.all(this.running.keys());
    if (this.failure) throw this.failure.error;
  }

  private async briefly(convoys: Iterable<Promise<void>>, ms: number): Promise<void> {
    const ended = new AbortController();
    await Promise.race([...convoys, delay(ms, undefined, { signal: ended.signal })]);
    ended.abort(null);
  }
}
