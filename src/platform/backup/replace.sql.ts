import { codeOf, messageOf, OperatorError } from '../../domain/errors.js';
import {
  allowPauses,
  type Database,
  isConnectionFailure,
  isDeadlock,
  listMigrations,
  lockSchema,
  migrateWithin,
  type Sql,
} from '../database/index.js';
import { TAKEN_OVER } from '../leases.sql.js';
import {
  fixTextForms,
  LOCAL_TABLES,
  names,
  namesCreated,
  ownTables,
  readInstallId,
  type Table,
  tablesWithData,
} from './catalog.sql.js';
import type { BackupInfo } from './format.js';
import { LiveInstall } from './live.sql.js';
import { loadBackup } from './load.sql.js';

/** The install's id names its sessions at the broker and its keys in Redis. */
export interface Identity {
  /** The target's id before the restore. Null for a new database. */
  before: string | null;
  inBackup: string;
  now: string;
}

export interface ReplaceOptions {
  force: boolean;
  /** Keep the backup's install id, and with it the sessions at the broker of that install, which no longer runs. */
  takeOver?: boolean;
  onProgress?: (fraction: number) => void;
}

interface Replacement extends ReplaceOptions {
  path: string;
  info: BackupInfo;
  /** Those that `finish` wants to see as they were. */
  liveTables: string[];
  /** The last step of the transaction, on the newest schema. A new database has no `live`. */
  finish(tx: Sql, live: LiveInstall | null): Promise<void>;
}

const ATTEMPTS = 5;
const HAS_DEPENDENTS = '2BP01';

/** Never with `cascade`, which would take other people's views and constraints along. */
export async function dropOwnObjects(tx: Sql, tables: Table[], version: number): Promise<void> {
  const created = (kind: string): string[] => [...new Set(namesCreated(kind, version))];
  const functions = await names(
    tx,
    `select p.oid::regprocedure::text as name from pg_proc p join pg_namespace n on n.oid = pronamespace
     where nspname || '.' || proname = any($1) or (nspname = current_schema() and proname = any($1))`,
    [created('function')],
  );
  const objects = {
    view: created('view'),
    table: ['schema_migrations', ...tables.map(({ name }) => name)],
    function: functions,
    sequence: created('sequence'),
    type: created('(?:type|domain)'),
    schema: created('schema'),
  };
  try {
    for (const [kind, list] of Object.entries(objects))
      if (list.length > 0) await tx.query(`drop ${kind} if exists ${list}`);
  } catch (error) {
    if (codeOf(error) !== HAS_DEPENDENTS) throw error;
    const detail = (error as { detail?: string }).detail?.replaceAll('\n', '; ');
    throw new OperatorError(
      `Objects that are not Voltrail's are built on its own (${detail}). Nothing was changed. Drop them, restore, and create them again.`,
    );
  }
}

/** Returns the function that gives other roles, such as Grafana's, the rights that they have now. */
async function rememberGrants(tx: Sql, tables: Table[], version: number): Promise<() => Promise<void>> {
  const grants = await tx.query<{ kind: string; name: string; statement: string }>(
    `select kind, name, format('grant %s on %s %s to %s%s', privilege_type, kind, name,
       case when grantee = 0 then 'public' else grantee::regrole::text end,
       case when is_grantable then ' with grant option' end) as statement
     from (select 'table' as kind, oid::regclass::text as name, relacl as acl, relowner as owner from pg_class
           where oid in (select to_regclass(name) from unnest($1::text[]) name)
           union all select 'schema', quote_ident(nspname), nspacl, nspowner from pg_namespace where nspname = any($2)
          ) objects, aclexplode(acl) where grantee <> owner`,
    [[...namesCreated('view', version), ...tables.map(({ name }) => name)], namesCreated('schema', version)],
  );
  return async () => {
    for (const { kind, name, statement } of grants) {
      const lookup = kind === 'schema' ? 'to_regnamespace' : 'to_regclass';
      if ((await tx.query(`select 1 where ${lookup}($1) is not null`, [name])).length > 0)
        await tx.query(statement);
    }
  };
}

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
async function rememberLocalState(tx: Sql, tables: Table[]): Promise<(now: Table[]) => Promise<void>> {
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

/** Call once the backup is loaded and the leases are back. */
async function settleIdentity(tx: Sql, before: string | null, takeOver = false): Promise<Identity> {
  const inBackup = await readInstallId(tx);
  if (takeOver) {
    await tx.query(
      `insert into leases (name, holder, expires_at) values ($1, $2, now())
       on conflict (name) do update set holder = excluded.holder`,
      [TAKEN_OVER, inBackup],
    );
    return { before, inBackup, now: inBackup };
  }
  // Even a new database gets an id of its own: the original may still run, on the same Redis or broker.
  const { id: now } = await tx.queryOne<{ id: string }>(
    'update install set id = coalesce($1, substr(md5(gen_random_uuid()::text), 1, 8)) returning id',
    [before],
  );
  return { before, inBackup, now };
}

async function replace(tx: Sql, { path, info, ...options }: Replacement): Promise<Identity> {
  const newest = listMigrations().length;
  await allowPauses(tx);
  await fixTextForms(tx);
  const { version } = await lockSchema(tx);
  if (version > newest) {
    throw new OperatorError(
      `The database is newer than this Voltrail (schema ${version}, against ${newest}). Restore into an empty database, or move the "db" folder out of DATA_DIR first.`,
    );
  }
  const old = await ownTables(tx, version);
  const refuseOverData = async (): Promise<void> => {
    const filled = options.force ? [] : await tablesWithData(tx, old);
    if (filled.length === 0) return;
    throw new OperatorError(
      `This install already has data (${filled.join(', ')}). Nothing was changed. Add --force to replace all of it with the backup.`,
    );
  };
  // Once before the lock, so that a refusal holds nobody up, and once under it, when the answer is final.
  await refuseOverData();
  await tx.query(`lock table ${['schema_migrations', ...old.map(({ name }) => name)]}`);
  await refuseOverData();

  const grantAgain = await rememberGrants(tx, old, version);
  const keepLocalState = await rememberLocalState(tx, old);
  const ownId = old.length > 0 ? await readInstallId(tx) : null;
  const live =
    ownId === null ? null : await LiveInstall.setAside(tx, old, options.liveTables, info.created_at);
  await dropOwnObjects(tx, old, version);
  await migrateWithin(tx, info.schema_version);
  await loadBackup(tx, path, info, options.onProgress);
  await migrateWithin(tx, newest);
  const tables = await ownTables(tx, newest);
  await keepLocalState(tables);
  await grantAgain();
  const identity = await settleIdentity(tx, ownId, options.takeOver);
  await live?.compare(tables, identity.inBackup === ownId);
  await options.finish(tx, live);
  await live?.discard();
  // An empty table that was never analysed is planned for as one that will grow.
  const large = info.tables.filter(({ rows }) => rows > 1000).map(({ name }) => name);
  for (const { name } of tables) if (large.includes(name)) await tx.query(`analyze ${name}`);
  return identity;
}

/** Replaces Voltrail's part of the database with a verified backup, in one transaction. */
export async function replaceDatabase(db: Database, replacement: Replacement): Promise<Identity> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await db.transaction((tx) => replace(tx, replacement));
    } catch (error) {
      // A running server takes the same locks in another order.
      if (isDeadlock(error) && attempt < ATTEMPTS) continue;
      if (error instanceof OperatorError) throw error;
      const outcome = isConnectionFailure(error) ? 'Fix that and restore again' : 'Nothing was changed';
      throw new OperatorError(`The restore failed (${messageOf(error)}). ${outcome}.`);
    }
  }
}
