import pg from 'pg';
import { messageOf, OperatorError } from '../../../../../domain/errors.js';
import type { Cells, Rows } from '../tables/row.js';
import {
  findSchema,
  LARGE_TABLES,
  type LargeRows,
  type Layout,
  SMALL_TABLES,
  type SmallTables,
  type TeslaMateTables,
} from './tables.js';

const ROWS_PER_FETCH = 2_000;
const CONNECT_TIMEOUT_MS = 15_000;
/** Values stay text, as they are in a dump. */
const AS_TEXT = { getTypeParser: () => (text: string) => text } as pg.CustomTypesConfig;
const BEGIN_SNAPSHOT = `begin isolation level repeatable read read only;
  set local datestyle = iso; set local extra_float_digits = 3;
  set local statement_timeout = 0; set local idle_in_transaction_session_timeout = 0`;

function createClient(url: string): pg.Client {
  try {
    if (/^postgres(ql)?:\/\//i.test(url)) {
      return new pg.Client({
        connectionString: url,
        connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
        types: AS_TEXT,
      });
    }
  } catch {
    // The parser's error may repeat the address, and with it the password.
  }
  throw new OperatorError(
    "TeslaMate's database address must look like postgres://USER:PASSWORD@HOST:5432/teslamate, with special characters percent-encoded.",
  );
}

/** One read-only snapshot of a running TeslaMate, which goes on logging meanwhile. */
export class LiveDatabase {
  private readonly client: pg.Client;

  constructor(url: string) {
    this.client = createClient(url);
    // A connection lost between two queries fails the next one.
    this.client.on('error', () => {});
  }

  async open(): Promise<TeslaMateTables> {
    await this.explained(this.client.connect());
    await this.explained(this.client.query(BEGIN_SNAPSHOT));
    const layout = await this.layout();
    const found = findSchema(layout);
    if ('fault' in found) throw this.unreadable(found.fault);
    const schema = pg.escapeIdentifier(found.schema);
    const small: SmallTables = {};
    for (const table of SMALL_TABLES) {
      if (layout.get(found.schema)?.has(table))
        small[table] = await this.select(`select * from ${schema}.${table} order by id`);
    }
    const counts = LARGE_TABLES.map((table) => `(select count(*) from ${schema}.${table})`);
    const { rows } = await this.select(`select ${counts.join(' + ')}`);
    return { small, large: this.readLarge(schema, Number(rows[0]?.[0])) };
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.client.end();
  }

  private async layout(): Promise<Layout> {
    const { rows } = await this.select<[schema: string, table: string, column: string]>(
      `select nspname, relname, attname from pg_attribute
       join pg_class on pg_class.oid = attrelid join pg_namespace on pg_namespace.oid = relnamespace
       where relkind in ('r', 'p') and attnum > 0 and relname = any($1)`,
      [[...SMALL_TABLES, ...LARGE_TABLES]],
    );
    const layout: Layout = new Map();
    for (const [schema, table, column] of rows) {
      const tables = layout.get(schema) ?? new Map<string, string[]>();
      layout.set(schema, tables.set(table, [...(tables.get(table) ?? []), column]));
    }
    return layout;
  }

  private async *readLarge(schema: string, total: number): AsyncGenerator<LargeRows> {
    let read = 0;
    for (const table of LARGE_TABLES) {
      await this.select(
        `declare all_${table} no scroll cursor for select * from ${schema}.${table} order by id`,
      );
      for (;;) {
        const fetched = await this.select(`fetch ${ROWS_PER_FETCH} from all_${table}`);
        if (fetched.rows.length === 0) break;
        read += fetched.rows.length;
        yield { ...fetched, table, progress: read / total };
      }
    }
  }

  private async select<Row extends Cells = Cells>(
    text: string,
    values: unknown[] = [],
  ): Promise<Omit<Rows, 'rows'> & { rows: Row[] }> {
    const { fields, rows } = await this.explained(this.client.query<Row>({ text, values, rowMode: 'array' }));
    return { columns: fields.map(({ name }) => name), rows, refusals: [] };
  }

  private explained<T>(work: Promise<T>): Promise<T> {
    return work.catch((error: unknown) => {
      const { password } = this.client;
      throw this.unreadable(password ? messageOf(error).replaceAll(password, '***') : messageOf(error));
    });
  }

  private unreadable(cause: string): OperatorError {
    const { host, port } = this.client;
    return new OperatorError(`Cannot read TeslaMate's database at ${host}:${port}: ${cause}.`);
  }
}
