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
