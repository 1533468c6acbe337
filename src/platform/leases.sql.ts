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

  /** Every lease, with short names first. `expiredFor` is negative while it holds. */
  list(): Promise<{ name: string; holder: string; expiredFor: Micros }[]> {
    return this.db.query(
      `select name, holder, extract(epoch from now() - expires_at) * ${SECOND} as "expiredFor"
       from leases order by length(name), name`,
    );
  }

  /** Ends this process's lease, but keeps its row, with a note in place of the holder. */
  async leave(name: string, note: string): Promise<void> {
    await this.db.query('update leases set holder = $3, expires_at = now() where name = $1 and holder = $2', [
      name,
      this.holder,
      note,
    ]);
  }

  /** Swaps one row for expired ones with a note in place of the holder. Rows that exist stay as they are. */
  async replace(old: { name: string; holder: string }, names: string[], note: string): Promise<void> {
    await this.db.query(
      `with gone as (delete from leases where name = $1 and holder = $2 returning 1)
       insert into leases (name, holder, expires_at) select unnest($3::text[]), $4, now() from gone on conflict do nothing`,
      [old.name, old.holder, names, note],
    );
  }

  async release(name: string): Promise<void> {
    await this.db.query('delete from leases where name = $1 and holder = $2', [name, this.holder]);
  }
}
