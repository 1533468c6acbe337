import { setMaxListeners } from 'node:events';
import type { Logger } from 'pino';
import { messageOf } from '../domain/errors.js';
import { type Micros, SECOND } from '../domain/time.js';
import type { Bus, Topic } from './bus/index.js';
import type { Clock } from './clock.js';
import type { Leases } from './leases.sql.js';

export interface RecurringJob {
  name: string;
  /** The pause between the end of one run and the start of the next. */
  every: Micros;
  /** Run on one replica at a time. */
  exclusive?: boolean;
  /** A message ends the pause, or skips the next one when the job is running. */
  wakeOn?: readonly Topic[];
  /** The signal aborts at shutdown, and when an exclusive job has passed to another replica. */
  run(signal: AbortSignal): Promise<unknown>;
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

const LEASE: Micros = 15 * SECOND;

/** The recurring background work of one process. */
export class Scheduler {
  readonly statuses: JobStatus[] = [];
  private readonly stopping = new AbortController();
  private readonly loops: Promise<void>[] = [];
  private readonly pauses = new Map<string, AbortController>();
  private readonly runs = new Map<string, Promise<void>>();

  constructor(private readonly platform: { clock: Clock; leases: Leases; log: Logger; bus: Bus }) {
    // Every job that is running listens.
    setMaxListeners(0, this.stopping.signal);
  }

  start(job: RecurringJob): void {
    for (const topic of job.wakeOn ?? []) this.platform.bus.subscribe(topic, () => this.wake(job.name));
    this.loops.push(this.repeat(job));
  }

  wake(name: string): void {
    this.pauses.get(name)?.abort();
  }

  /** Waits for the run of this job that is under way here, if there is one. */
  async settled(name: string): Promise<void> {
    await this.runs.get(name);
  }

  /** Waits for the runs that are under way. */
  async stop(): Promise<void> {
    this.stopping.abort();
    for (const pause of this.pauses.values()) pause.abort();
    await Promise.all(this.loops);
  }

  /** Lists a job among the statuses, and gives the function that makes a run of it and notes the outcome. */
  watch(name: string, every: Micros): (run: (begin: () => void) => Promise<unknown>) => Promise<void> {
    const { clock, log } = this.platform;
    const status: JobStatus = { name, every, runs: 0, failures: 0, lastRunAt: null, lastError: null };
    this.statuses.push(status);
    return async (run) => {
      try {
        await run(() => Object.assign(status, { runs: status.runs + 1, lastRunAt: clock.now() }));
        status.lastError = null;
      } catch (error) {
        status.failures++;
        // An outage would otherwise repeat the same line on every run.
        if (status.lastError !== messageOf(error)) log.error({ err: error, job: name }, 'A job failed');
        status.lastError = messageOf(error);
      }
    };
  }

  private async repeat({ name, every, exclusive, run }: RecurringJob): Promise<void> {
    const { clock, leases } = this.platform;
    const stopping = this.stopping.signal;
    const watched = this.watch(name, every);
    while (!stopping.aborted) {
      const pause = new AbortController();
      this.pauses.set(name, pause);
      const running = watched((begin) => {
        const work = (signal: AbortSignal): Promise<unknown> => {
          begin();
          return run(signal);
        };
        return exclusive ? leases.whileHolding(`job:${name}`, LEASE, work, stopping) : work(stopping);
      });
      this.runs.set(name, running);
      await running;
      await clock.sleep(every, pause.signal);
    }
  }
}
