import { listMigrations, readSchemaState, type Sql } from '../database/index.js';

// Every name here comes from the catalog, quoted by the database, and so is safe inside a statement.

export interface Table {
  name: string;
  columns: { name: string; type: string }[];
}

/** These describe the place where an install runs, so they are not saved, and a restore leaves them alone. */
export const LOCAL_TABLES = ['leases', 'backup_runs'];

/** What a server fills merely by running, being signed in to and being looked at. */
const BOOKKEEPING = [
  'keyring',
  'stored_settings',
  'certificate_orders',
  ...LOCAL_TABLES,
  'install',
  'jobs',
  'pending_changes',
  'changes',
  'change_head',
  'change_scopes',
  'gas_price_config',
  'gas_prices',
  'audit_log',
  'api_logs',
  'api_usage',
  'ai_usage',
  'sign_in_challenges',
  'sign_in_guesses',
  'sign_in_links',
  'passwords',
  'sessions',
  'passkeys',
  'oidc_identities',
];

/** Zero for a database that Voltrail has never migrated. */
export async function schemaVersion(sql: Sql): Promise<number> {
  const found = await sql.query("select 1 where to_regclass('schema_migrations') is not null");
  return found.length > 0 ? (await readSchemaState(sql)).version : 0;
}

/** The database may hold other programs' objects too. Voltrail's are those that its migrations name. */
export function namesCreated(kind: string, version: number): string[] {
  const creation = new RegExp(
    `\\b(?:create (?:or replace |unlogged )?${kind}(?: if not exists)?|alter ${kind} [\\w.]+ rename to) ([\\w.]+)(?![\\w.%])`,
    'gi',
  );
  return listMigrations()
    .slice(0, version)
    .flatMap(({ sql }) => [...sql().replace(/--.*/g, '').replace(/\s+/g, ' ').matchAll(creation)])
    .map(([, name]) => String(name));
}

export async function names(sql: Sql, text: string, params: unknown[]): Promise<string[]> {
  return (await sql.query<{ name: string }>(text, params)).map(({ name }) => name);
}

/** A partitioned table stands for its partitions. */
export function ownTables(sql: Sql, version: number): Promise<Table[]> {
  return sql.query<Table>(
    `select c.oid::regclass::text as name,
       (select json_agg(json_build_object('name', quote_ident(attname), 'type', format_type(atttypid, atttypmod)) order by attnum)
        from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped and attgenerated = '') as columns
     from pg_class c
     where c.oid in (select to_regclass(name) from unnest($1::text[]) name) and relkind in ('r', 'p') and not relispartition
     order by relname`,
    [namesCreated('table', version)],
  );
}

export function sequencesOf(sql: Sql, tables: Table[], version: number): Promise<string[]> {
  return names(
    sql,
    `select oid::regclass::text as name from pg_class where relkind = 'S' and (
       oid in (select objid from pg_depend where classid = 'pg_class'::regclass and refobjid = any($1::text[]::regclass[]))
       or oid in (select to_regclass(name) from unnest($2::text[]) name)) order by relname`,
    [tables.map(({ name }) => name), namesCreated('sequence', version)],
  );
}

/** The tables that hold something a user would miss. None on an install that has only started. */
export async function tablesWithData(sql: Sql, tables: Table[]): Promise<string[]> {
  const filled: string[] = [];
  for (const { name } of tables) {
    if (BOOKKEEPING.includes(name)) continue;
    // Every install has its own user, and gains one as soon as its admin opens a page.
    const skipped = name === 'users' ? 2 : 0;
    if ((await sql.query(`select 1 from ${name} offset ${skipped} limit 1`)).length > 0) filled.push(name);
  }
  return filled;
}

/** Makes the text of a value exact, and the same whatever the server's defaults are. */
export async function fixTextForms(tx: Sql): Promise<void> {
  await tx.query(
    `set local timezone = 'UTC'; set local datestyle = 'ISO, YMD'; set local intervalstyle = 'postgres';
     set local extra_float_digits = 3; set local bytea_output = 'hex';
     set local statement_timeout = 0; set local idle_in_transaction_session_timeout = 0`,
  );
}

/** Not through the entity, since the schema may be an older one. */
export async function readInstallId(sql: Sql): Promise<string> {
  const [install] = await sql.query<{ id: string }>('select id from install');
  if (!install) throw new Error('the database has no install id');
  return install.id;
}

/** Changes at every restore, which makes each table anew and so gives it a new oid. */
export async function readGeneration(sql: Sql): Promise<number> {
  return (await sql.queryOne<{ oid: number }>("select 'install'::regclass::oid as oid")).oid;
}
