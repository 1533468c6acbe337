import type { EntityManager, Knex, MikroORM } from '@mikro-orm/postgresql';
import type { Client } from 'pg';
import { rawTypes } from './values.js';
import { WriteRefusals } from './write-refusals.js';

/** The database, or one transaction on it. */
export interface Sql {
  /** SQL with `$1` parameters, on the ORM's own connections. */
  query<Row = unknown>(text: string, params?: unknown[]): Promise<Row[]>;
  /** A fresh unit of work for entities. */
  em(): EntityManager;
}

/** Lifts the limit on a transaction's pauses, for one that waits for a file or a slow reader. */
export async function allowPauses(tx: Sql): Promise<void> {
  await tx.query('set local idle_in_transaction_session_timeout = 0');
}

export class Database implements Sql {
  private readonly refusals = new WriteRefusals();

  constructor(
    readonly orm: MikroORM,
    readonly embedded: boolean,
    private readonly closeEngine: () => Promise<void>,
  ) {}

  query<Row = unknown>(text: string, params?: unknown[]): Promise<Row[]> {
    return this.run(this.orm.em.getKnex(), text, params);
  }

  em(): EntityManager {
    return this.orm.em.fork();
  }

  /**
   * Inside `work`, use only `tx` and wait for nothing slow. The embedded engine has one connection, so a
   * query on the database itself would wait for this transaction to end, and so does everybody else.
   */
  transaction<Result>(work: (tx: Sql) => Promise<Result>): Promise<Result> {
    // A connection takes one statement at a time, and `work` may ask for several at once.
    let last: Promise<unknown> = Promise.resolve();
    return this.orm.em.getKnex().transaction((trx) =>
      work({
        query: <Row>(text: string, params?: unknown[]) => {
          // After a failure the server would only answer that the transaction is aborted, which hides the cause.
          const rows = last.then(() => this.run<Row>(trx, text, params));
          last = rows;
          return rows;
        },
        em: () => {
          const em = this.orm.em.fork();
          em.setTransactionContext(trx);
          return em;
        },
      }),
    );
  }

  async check(): Promise<void> {
    const [server] = await this.query<{ read_only: boolean }>(
      "select current_setting('transaction_read_only')::boolean as read_only",
    );
    if (server?.read_only) throw new Error('it is read-only');
    this.refusals.assertNone();
  }

  async close(): Promise<void> {
    await this.orm.close(true);
    await this.closeEngine();
  }

  private async run<Row>(knex: Knex, text: string, values?: unknown[]): Promise<Row[]> {
    const connection: Client = await knex.client.acquireConnection();
    try {
      const { rows } = await connection.query({ text, values, types: rawTypes });
      this.refusals.noteSuccess(text);
      return rows;
    } catch (error) {
      this.refusals.noteFailure(text, error);
      throw error;
    } finally {
      await knex.client.releaseConnection(connection);
    }
  }
}
