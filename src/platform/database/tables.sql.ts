import type { Sql } from './sql.js';

/** PGlite has no autovacuum. This applies PostgreSQL's default thresholds in its place. */
export async function vacuumChangedTables(db: Sql): Promise<void> {
  await db.query('select pg_stat_force_next_flush()');
  const tables = await db.query<{ name: string }>(
    `select relid::regclass::text as name from pg_stat_user_tables join pg_class on oid = relid
     where n_dead_tup > 50 + 0.2 * greatest(reltuples, 0) or n_mod_since_analyze > 50 + 0.1 * greatest(reltuples, 0)`,
  );
  for (const { name } of tables) await db.query(`vacuum analyze ${name}`);
}

/** Largest first. */
export function measureTables(
  db: Sql,
): Promise<{ name: string; size_bytes: number; estimated_rows: number | null }[]> {
  return db.query(
    `select relname as name, pg_total_relation_size(oid) as size_bytes, nullif(reltuples, -1)::bigint as estimated_rows
     from pg_class where relkind = 'r' and relnamespace = current_schema()::regnamespace order by 2 desc, 1`,
  );
}
