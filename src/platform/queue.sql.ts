import { setMaxListeners } from 'node:events';
import { MINUTE, type Micros, SECOND } from '../domain/time.js';
import { type Bus, defineTopic } from './bus/index.js';
import type { Clock } from './clock.js';
import type { Database, Sql } from './database/index.js';
import { Leases } from './leases.sql.js';
import type { Scheduler } from './scheduler.js';

/**
 * Does the work of one kind. A job only names what has work waiting, by its id: a channel, a car, an import.
 * The work itself stays in its module's tables, and `run` reads it there.
 */
export interface JobHandler {
  /** It is stored, so it never changes. */
  kind: string;
  /** How many keys this process works on at once. One key is never worked on twice at once, on any replica. */
  concurrency: number;
  /**
   * Gives the time at which to come back to the key, or nothing when no work is left on it. After a throw
   * or a crash it is called again. The signal aborts at shutdown and when the lease is lost; the job then stays.
   */
  run(key: number, signal: AbortSignal): Promise<Micros | null | undefined>;
}

const jobAdded = defineTopic('jobAdded');

/** Finds what has fallen due, and what a process without a shared bus has added. */
const POLL: Micros = SECOND;
/** Renewed while the job runs, so this is how long a crashed replica blocks a key. */
const LEASE: Micros = 10 * SECOND;
const LONGEST_RETRY: Micros = 5 * MINUTE;

interface Needs {
  db: Database;
  bus: Bus;
  clock: Clock;
  leases: Leases;
  scheduler: Scheduler;
}

interface Worker extends JobHandler {
  running: Map<number, Promise<void>>;
  watched: ReturnType<Scheduler['watch']>;
}

/** Work that must outlive a restart. Adding only inserts, so that no transaction waits for another's job. */
export class Queue {
  private readonly workers = new Map<string, Worker>();
  private readonly stopping = new AbortController();

  constructor(private readonly needs: Needs) {
    setMaxListeners(0, this.stopping.signal);
  }

  /** Commits with the caller's transaction, and starts after it. */
  async add(tx: Sql, kind: string, keys: readonly number[], dueAt: Micros = 0): Promise<void> {
    if (keys.length === 0) return;
    await tx.query('insert into jobs (kind, key, due_at) select $1, unnest($2::int[]), $3', [
      kind,
      keys,
      dueAt,
    ]);
    tx.afterCommit(() => this.needs.bus.publish(jobAdded));
  }

  /** Works on a key here and now, and keeps its job out meanwhile. False when somebody is at work on it. */
  async whileHolding(
    kind: string,
    key: number,
    work: (lost: AbortSignal) => Promise<void>,
  ): Promise<boolean> {
    // The holder is new, so that this process excludes itself too.
    const held = await new Leases(this.needs.db).whileHolding(`${kind}:${key}`, LEASE, work);
    if (held) this.needs.bus.publish(jobAdded);
    return held;
  }

  start(handlers: readonly JobHandler[]): void {
    const { scheduler } = this.needs;
    for (const handler of handlers) {
      const watched = scheduler.watch(handler.kind, POLL);
      this.workers.set(handler.kind, { ...handler, running: new Map(), watched });
    }
    scheduler.start({ name: 'queue', every: POLL, wakeOn: [jobAdded], run: () => this.dispatch() });
  }

  /** Waits for the jobs that are under way here. */
  async settled(): Promise<void> {
    await Promise.all([...this.workers.values()].flatMap(({ running }) => [...running.values()]));
  }

  stop(): Promise<void> {
    this.stopping.abort();
    return this.settled();
  }

  /** Starts what is due, oldest first, and waits for none of it. Keys that are being worked on are left out. */
  private async dispatch(): Promise<void> {
    const { db, clock } = this.needs;
    const due = await db.query<{ kind: string; key: number }>(
      `select kind, key from jobs where due_at <= $1
         and not exists (select from leases where name = kind || ':' || key and expires_at > now())
       group by kind, key order by min(id)`,
      [clock.now()],
    );
    for (const { kind, key } of due) {
      const worker = this.workers.get(kind);
      if (!worker || worker.running.has(key) || worker.running.size >= worker.concurrency) continue;
      if (!this.stopping.signal.aborted) worker.running.set(key, this.work(worker, key));
    }
  }

  private async work(worker: Worker, key: number): Promise<void> {
    const { leases, scheduler } = this.needs;
    let finished = false;
    await worker.watched(async (begin) => {
      const run = (signal: AbortSignal): Promise<void> => this.runHeld(worker, key, signal, begin);
      finished = await leases.whileHolding(`${worker.kind}:${key}`, LEASE, run, this.stopping.signal);
    });
    worker.running.delete(key);
    if (finished) scheduler.wake('queue');
  }

  /** A run answers for the rows that it saw. One that is added meanwhile brings another run. */
  private async runHeld(worker: Worker, key: number, signal: AbortSignal, begin: () => void): Promise<void> {
    const { db, clock } = this.needs;
    const rows = await db.query<{ id: number; due_at: Micros; failures: number }>(
      'select id, due_at, failures from jobs where kind = $1 and key = $2',
      [worker.kind, key],
    );
    // Another replica may have been here since they were listed.
    if (signal.aborted || !rows.some(({ due_at }) => due_at <= clock.now())) return;
    const replace = (next: Micros | null | undefined, failures: number): Promise<unknown> =>
      db.query(
        `with seen as (delete from jobs where id = any($1) and kind = $2 and key = $3)
         insert into jobs (kind, key, due_at, failures) select $2, $3, $4, $5 where $4::bigint is not null`,
        [
          rows.map(({ id }) => id),
          worker.kind,
          key,
          typeof next === 'number' ? Math.ceil(next) : null,
          failures,
        ],
      );
    begin();
    try {
      const next = await worker.run(key, signal);
      if (!signal.aborted) await replace(next, 0);
    } catch (error) {
      if (signal.aborted) return;
      const failures = rows.reduce((most, row) => Math.max(most, row.failures), 0);
      await replace(clock.now() + Math.min(2 ** failures * SECOND, LONGEST_RETRY), failures + 1);
      throw error;
    }
  }
}
