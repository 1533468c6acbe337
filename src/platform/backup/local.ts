import type { Sql } from '../database/index.js';
import { LOCAL_TABLES, type Table } from './catalog.js';

async function putBack(tx: Sql, { name, columns }: Table, old: Table, rows: string): Promise<void> {
  const shared = columns.filter((column) => old.columns.some((each) => each.name === column.name));
  const list = shared.map((column) => column.name);
  await tx.query(
    `insert into ${name} (${list}) overriding system value select ${list} from json_populate_recordset(null::${name}, $1::json)`,
    [rows],
  );
  if (shared.some((column) => column.name === 'id' && /^(integer|bigint)$/.test(column.type)))
    await tx.query(`select setval(pg_get_serial_sequence($1, 'id'), max(id)) from ${name}`, [name]);
}

/** Returns the function that brings back the local tables, once the tables are new. */
export async function rememberLocalState(tx: Sql, tables: Table[]): Promise<(now: Table[]) => Promise<void>> {
  const kept = new Map<Table, string>();
  for (const table of tables.filter(({ name }) => LOCAL_TABLES.includes(name))) {
    const [row] = await tx.query<{ rows: string | null }>(
      `select json_agg(t)::text as rows from ${table.name} t`,
    );
    if (row?.rows) kept.set(table, row.rows);
  }
  return async (now) => {
    for (const [old, rows] of kept) {
      const table = now.find(({ name }) => name === old.name);
      if (table) await putBack(tx, table, old, rows);
    }
  };
}
