import type {
  EntityData,
  EntityManager,
  EntitySchema,
  FilterQuery,
  QueryBuilder,
  RequiredEntityData,
} from '@mikro-orm/postgresql';

/** Leaves out what is undefined, which the ORM would take for null: for optional filters and changes. */
export function defined<Values extends object>(values: Values): Values {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Values;
}

/** The database, or one transaction on it. */
export abstract class Sql {
  /** A fresh unit of work for entities. */
  abstract em(): EntityManager;

  /** SQL with `$1` parameters, on the ORM's own connections. Only `*.sql.ts` files call it. */
  abstract query<Row = unknown>(text: string, params?: unknown[]): Promise<Row[]>;

  /**
   * Inside `work`, use only `tx` and wait for nothing slow. The embedded engine has one connection, so a
   * query on the database itself would wait for this transaction to end, and so does everybody else.
   * A transaction that is open already is joined.
   */
  abstract transaction<Result>(work: (tx: Sql) => Promise<Result>): Promise<Result>;

  /** Runs once the transaction has committed, or at once outside of one. */
  abstract afterCommit(announce: () => void): void;

  /** For a statement that always gives a row. */
  async queryOne<Row>(text: string, params?: unknown[]): Promise<Row> {
    const [row] = await this.query<Row>(text, params);
    if (!row) throw new Error('A statement gave no row.');
    return row;
  }

  /** One statement, which gives the row with its defaults. */
  async insert<Row extends object>(
    entity: EntitySchema<Row>,
    values: NoInfer<RequiredEntityData<Row>>,
  ): Promise<Row> {
    const [row] = await this.returning(entity, (builder) => builder.insert(defined(values)));
    return row as Row;
  }

  /** As `insert`, but null when a unique key is taken. Of concurrent calls, one gets the row. */
  async insertIfNew<Row extends object>(
    entity: EntitySchema<Row>,
    values: NoInfer<RequiredEntityData<Row>>,
  ): Promise<Row | null> {
    const [row] = await this.returning(entity, (builder) =>
      builder.insert(defined(values)).onConflict().ignore(),
    );
    return row ?? null;
  }

  /** One statement, which gives the rows that it changed. What is undefined stays as it is. */
  update<Row extends object>(
    entity: EntitySchema<Row>,
    where: NoInfer<FilterQuery<Row>>,
    changes: NoInfer<EntityData<Row>>,
  ): Promise<Row[]> {
    const given = defined(changes);
    if (Object.keys(given).length === 0) return this.em().find(entity, where);
    return this.returning(entity, (builder) => builder.update(given).where(where as never));
  }

  private async returning<Row extends object>(
    entity: EntitySchema<Row>,
    write: (builder: QueryBuilder<Row>) => unknown,
  ): Promise<Row[]> {
    const em = this.em();
    const builder = em.createQueryBuilder(entity);
    write(builder);
    const rows = await builder.returning('*').execute<EntityData<Row>[]>('all', false);
    return rows.map((row) => em.map(entity, row));
  }
}
