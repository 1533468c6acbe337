import type { EntityManager, Knex, MikroORM } from '@mikro-orm/postgresql';
import type { Client } from 'pg';
import { rawTypes } from './values.js';

/** The database, or one transaction on it. */
export interface Sql {
  /** SQL with `$1` parameters, on the ORM's own connections. */
  query<Row = unknown>(text: string, params?: unknown[]): Promise<Row[]>;
  /** A fresh unit of work for entities. */
  em(): EntityManager;
}

async function run<Row>(knex: Knex, text: string, values?: unknown[]): Promise<Row[]> {
  const connection: Client = await knex.client.acquireConnection();
  try {
    return (await connection.query({ text, values, types: rawTypes })).rows;
  } finally {
    await knex.client.releaseConnection(connection);
  }
}

export class Database implements Sql {
  constructor(
    readonly orm: MikroORM,
    readonly embedded: boolean,
    private readonly closeEngine: () => Promise<void>,
  ) {}

  query<Row = unknown>(text: string, params?: unknown[]): Promise<Row[]> {
    return run(this.orm.em.getKnex(), text, params);
  }

  em(): EntityManager {
    return this.orm.em.fork();
  }

  /**
   * Inside `work`, use only `tx` and wait for nothing slow. The embedded engine has one connection, so a
   * query on the database itself would wait for this transaction to end, and so does everybody else.
   */
  transaction<Result>(work: (tx: Sql) => Promise<Result>): Promise<Result> {
    return this.orm.em.getKnex().transaction((trx) =>
      work({
        query: (text, params) => run(trx, text, params),
        em: () => {
          const em = this.orm.em.fork();
          em.setTransactionContext(trx);
          return em;
        },
      }),
    );
  }

  async check(): Promise<void> {
    await this.query('select 1');
  }

  async close(): Promise<void> {
    await this.orm.close(true);
    await this.closeEngine();
  }
}
