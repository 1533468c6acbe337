import { randomUUID } from 'node:crypto';
import { MILLISECOND, type Micros, SECOND } from '../domain/time.js';
import type { Sql } from './database/index.js';

/** A row that a restore leaves for the MQTT link. Its holder is the id of the install whose sessions to drain. */
export const TAKEN_OVER = 'taken-over';

/** Ends every lease. The rows stay, since some tell of sessions at the broker. */
export async function expireLeases(db: Sql): Promise<void> {
  await db.query("update leases set expires_at = 'epoch'");
}

/** Gives a named piece of work to one replica at a time. Expiry follows the database's clock. */
export class Leases {
  /** Names this process. */
  readonly holder: string = randomUUID();

  constructor(private readonly db: Sql) {}

  /** Takes the lease, or extends it when this process has it. False when another replica holds it. */
  async acquire(name: string, span: Micros): Promise<boolean> {
    const rows = await this.db.query(
      `insert into leases (name, holder, expires_at) values ($1, $2, now() + make_interval(secs => $3))
       on conflict (name) do update set holder = excluded.holder, expires_at = excluded.expires_at
       where leases.holder = excluded.holder or leases.expires_at < now()
       returning name`,
      [name, this.holder, span / SECOND],
    );
    return rows.length > 0;
  }

  /**
   * Runs the work under the lease, renewing it meanwhile. False, and nothing runs, when another has it.
   * The work's signal aborts with `stopping`, and when the lease ran out, in an outage say, and another
   * replica has taken it.
   */
  async whileHolding(
    name: string,
    span: Micros,
    work: (signal: AbortSignal) => Promise<unknown>,
    stopping?: AbortSignal,
  ): Promise<boolean> {
    if (!(await this.acquire(name, span))) return false;
    const lost = new AbortController();
    const stop = (): void => lost.abort();
    if (stopping?.aborted) stop();
    stopping?.addEventListener('abort', stop);
    let renewal: Promise<unknown> = Promise.resolve();
    const timer = setInterval(
      () => {
        // A failed renewal means that the database is away, which the work meets by itself.
        renewal = this.acquire(name, span).then(
          (held) => held || lost.abort(),
          () => false,
        );
      },
      span / MILLISECOND / 3,
    );
    try {
      await work(lost.signal);
      return true;
    } finally {
      stopping?.removeEventListener('abort', stop);
      clearInterval(timer);
      await renewal;
      await this.release(name);
    }
  }

  async release(name: string): Promise<void> {
    await this.db.query('delete from leases where name = $1 and holder = $2', [name, this.holder]);
  }
}
