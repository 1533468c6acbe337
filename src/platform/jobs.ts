import type { Logger } from 'pino';
import { messageOf } from '../domain/errors.js';
import { type Micros, SECOND } from '../domain/time.js';
import type { Clock } from './clock.js';
import type { Leases } from './leases.js';

export interface Job {
  name: string;
  /** The pause between the end of one run and the start of the next. */
  every: Micros;
  /** Run on one replica at a time. */
  exclusive?: boolean;
  /** The signal aborts at shutdown, and when an exclusive job has passed to another replica. */
  run(signal: AbortSignal): Promise<void>;
}

export interface JobStatus {
  name: string;
  every: Micros;
  runs: number;
  failures: number;
  lastRunAt: Micros | null;
  /** Null once a run has succeeded again. */
  lastError: string | null;
}

export interface RunningJob {
  /** Ends the pause, or skips the next one when the job is running. */
  wake(): void;
}

const LEASE: Micros = 15 * SECOND;

/** The recurring background work of one process. */
export class Jobs {
  private readonly stopping = new AbortController();
  private readonly loops: Promise<void>[] = [];
  private readonly pauses = new Map<string, AbortController>();
  private readonly runs = new Set<AbortController>();
  readonly statuses: JobStatus[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly leases: Leases,
    private readonly log: Logger,
  ) {}

  start(job: Job): RunningJob {
    this.loops.push(this.repeat(job));
    return { wake: () => this.wake(job.name) };
  }

  wake(name: string): void {
    this.pauses.get(name)?.abort();
  }

  /** Waits for the runs that are under way. */
  async stop(): Promise<void> {
    this.stopping.abort();
    for (const waiting of [...this.runs, ...this.pauses.values()]) waiting.abort();
    await Promise.all(this.loops);
  }

  private async repeat(job: Job): Promise<void> {
    const { name, every } = job;
    const status: JobStatus = { name, every, runs: 0, failures: 0, lastRunAt: null, lastError: null };
    this.statuses.push(status);
    while (!this.stopping.signal.aborted) {
      const pause = new AbortController();
      this.pauses.set(name, pause);
      await this.runOnce(job, status);
      await this.clock.sleep(every, pause.signal);
    }
  }

  private async runOnce(job: Job, status: JobStatus): Promise<void> {
    const ending = new AbortController();
    this.runs.add(ending);
    const run = async (lost?: AbortSignal): Promise<void> => {
      lost?.addEventListener('abort', () => ending.abort());
      status.runs++;
      status.lastRunAt = this.clock.now();
      await job.run(lost ? ending.signal : this.stopping.signal);
    };
    try {
      await (job.exclusive ? this.leases.whileHolding(`job:${job.name}`, LEASE, run) : run());
      status.lastError = null;
    } catch (error) {
      status.failures++;
      // An outage would otherwise repeat the same line on every run.
      if (status.lastError !== messageOf(error))
        this.log.error({ err: error, job: job.name }, 'A job failed');
      status.lastError = messageOf(error);
    } finally {
      this.runs.delete(ending);
    }
  }
}
