import { setTimeout as delay } from 'node:timers/promises';
import type { Claim } from './claims.sql.js';

const MOST_AT_ONCE = 4;
/** A pass that takes longer, such as one over years of imported history, lets the others go by. */
const PATIENCE_MS = 2_000;

/** The batches of passes that are under way in this process. */
export class RunningBatches {
  /** When each began. */
  private readonly running = new Map<Promise<void>, number>();
  private readonly busy = new Set<number>();
  private failure: { error: unknown } | undefined;

  /** `pass` gives the claims that must go again, each alone. */
  constructor(private readonly pass: (batch: Claim[]) => Promise<Claim[]>) {}

  get vehicleIds(): number[] {
    return [...this.busy];
  }

  /** Resolves when the next batch may start: at once in a hurry, if there is room for it. */
  async start(batch: Claim[], hurry: boolean): Promise<void> {
    const done: Promise<void> = this.run(batch).then(() => void this.running.delete(done));
    this.running.set(done, performance.now());
    if (!hurry) await this.briefly([done], PATIENCE_MS);
    if (this.running.size >= MOST_AT_ONCE) await Promise.race(this.running.keys());
    if (this.failure) throw this.failure.error;
  }

  /** Waits for a batch to end, but not for long. */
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

  private async run(batch: Claim[]): Promise<void> {
    for (const { vehicleId } of batch) this.busy.add(vehicleId);
    const again = await this.pass(batch).catch((error) => {
      this.failure ??= { error };
      return [];
    });
    for (const { vehicleId } of batch) this.busy.delete(vehicleId);
    // Side by side, so that a car that waits for a lock holds up no other.
    await Promise.all(again.map((claim) => this.run([claim])));
  }

  private async briefly(batches: Iterable<Promise<void>>, ms: number): Promise<void> {
    const ended = new AbortController();
    await Promise.race([...batches, delay(ms, undefined, { signal: ended.signal })]);
    ended.abort(null);
  }
}
