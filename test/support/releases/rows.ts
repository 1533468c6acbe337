import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import pg from 'pg';

export type Rows = Record<string, Record<string, unknown>[]>;

async function connect({ DATABASE_URL, DATA_DIR }: Record<string, string>) {
  if (!DATABASE_URL) return PGlite.create(join(DATA_DIR, 'db'));
  const client = new pg.Client(DATABASE_URL);
  await client.connect();
  return { query: (text: string) => client.query(text), close: () => client.end() };
}

/** Every table's rows, read without Voltrail's code. No server may be running on the install. */
export async function readRows(env: Record<string, string>): Promise<Rows> {
  const db = await connect(env);
  try {
    await db.query("set timezone = 'UTC'");
    const tables = await db.query(
      `select relname as name from pg_class
       where relnamespace = 'public'::regnamespace and relkind in ('r', 'p') and not relispartition
         and relname <> 'schema_migrations' order by 1`,
    );
    const rows: Rows = {};
    for (const { name } of tables.rows) {
      const found = await db.query(`select to_jsonb(t) as row from "${name}" t`);
      rows[name] = found.rows.map(({ row }) => row);
    }
    return rows;
  } finally {
    await db.close();
  }
}
