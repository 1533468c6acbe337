import type { EntityManager, Knex, MikroORM } from '@mikro-orm/postgresql';
import type { Client } from 'pg';
import { describeServer } from './session.sql.js';
import { Sql } from './sql.js';
import { rawTypes } from './values.js';
import { WriteRefusals } from './write-refusals.js';

type Run = <Row>(knex: Knex, text: string, params?: unknown[]) => Promise<Row[]>;

/** The server quotes a row that it refuses, and the row may hold a secret. */
function dropRow(error: { detail?: string }): void {
  if (error.detail?.startsWith('Failing row')) error.detail = undefined;
}

class Transaction extends Sql {
  readonly announcements: (() => void)[] = [];
  /** A connection takes one statement at a time, and the work may ask for several at once. */
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly db: Database,
    private readonly trx: Knex.Transaction,
    private readonly run: Run,
  ) {
    super();
  }

  em(): EntityManager {
    const em = this.db.em();
    em.setTransactionContext(this.trx);
    return em;
  }

  query<Row = unknown>(text: string, params?: unknown[]): Promise<Row[]> {
    // After a failure the server would only answer that the transaction is aborted, which hides the cause.
    const rows = this.last.then(() => this.run<Row>(this.trx, text, params));
    this.last = rows;
    return rows;
  }

  transaction<Result>(work: (tx: Sql) => Promise<Result>): Promise<Result> {
    return work(this);
  }

  afterCommit(announce: () => void): void {
    this.announcements.push(announce);
  }
}

export class Database extends Sql {
  private readonly refusals = new WriteRefusals();

  constructor(
    readonly orm: MikroORM,
    readonly embedded: boolean,
    private readonly closeEngine: () => Promise<void>,
  ) {
    super();
    // The ORM writes values into its statements, and knex puts the statement before an error's message.
    orm.em.getKnex().on('query-error', (error: Error & { detail?: string }, { sql }: { sql: string }) => {
      error.message = error.message.replace(`${sql} - `, '');
      dropRow(error);
      this.refusals.noteFailure(sql, error);
    });
  }

  em(): EntityManager {
    return this.orm.em.fork();
  }

  query<Row = unknown>(text: string, params?: unknown[]): Promise<Row[]> {
    return this.run(this.orm.em.getKnex(), text, params);
  }

  async transaction<Result>(work: (tx: Sql) => Promise<Result>): Promise<Result> {
    const { tx, result } = await this.orm.em.getKnex().transaction(async (trx) => {
      const tx = new Transaction(this, trx, this.run);
      return { tx, result: await work(tx) };
    });
    for (const announce of tx.announcements) announce();
    return result;
  }

  afterCommit(announce: () => void): void {
    announce();
  }

  async check(): Promise<void> {
    if ((await describeServer(this)).read_only) throw new Error('it is read-only');
    this.refusals.assertNone();
  }

  async close(): Promise<void> {
    await this.orm.close(true);
    await this.closeEngine();
  }

  private readonly run: Run = async (knex, text, values) => {
    const connection: Client = await knex.client.acquireConnection();
    try {
      const { rows } = await connection.query({ text, values, types: rawTypes });
      this.refusals.noteSuccess(text);
      return rows;
    } catch (error) {
      dropRow(error as object);
      this.refusals.noteFailure(text, error);
      throw error;
    } finally {
      await knex.client.releaseConnection(connection);
    }
  };
}
