import { OperatorError } from '../../domain/errors.js';
import { formatTimestamp, type Micros } from '../../domain/time.js';
import { allowPauses, type Database, listMigrations, type Sql } from '../database/index.js';
import { writeWhole } from '../files.js';
import { VERSION } from '../package.js';
import {
  fixTextForms,
  LOCAL_TABLES,
  ownTables,
  schemaVersion,
  sequencesOf,
  type Table,
} from './catalog.sql.js';
import { BATCH_BYTES, type BackupInfo, frame, type Header, infoOf } from './format.js';

const ROWS_AHEAD = 10_000;
const SHORT_TYPE = /^(smallint|integer|bigint|real|double precision|boolean|uuid|date|timestamp[\w ]*)$/;

interface BackupOptions {
  now: Micros;
  /** Called inside the backup's transaction, so it must not wait for the database. */
  onProgress?: ((fraction: number) => void) | undefined;
}

async function savedTables(sql: Sql, version: number): Promise<Table[]> {
  return (await ownTables(sql, version)).filter(({ name }) => !LOCAL_TABLES.includes(name));
}

async function describe(tx: Sql, tables: Table[], version: number, now: Micros): Promise<Header> {
  const header: Header = {
    schema_version: version,
    voltrail_version: VERSION,
    created_at: formatTimestamp(now),
    tables: [],
    sequences: [],
  };
  for (const { name, columns } of tables) {
    const { rows } = await tx.queryOne<{ rows: number }>(`select count(*) as rows from ${name}`);
    header.tables.push({ name, columns: columns.map((column) => column.name), rows });
  }
  for (const name of await sequencesOf(tx, tables, version)) {
    const text = `select $1::text as name, last_value::text as value, is_called as called from ${name}`;
    header.sequences.push(...(await tx.query<Header['sequences'][number]>(text, [name])));
  }
  return header;
}

function sizeOf({ name, type }: Table['columns'][number]): string {
  if (SHORT_TYPE.test(type)) return '24';
  return `coalesce(${type === 'bytea' ? `2 * octet_length(${name})` : `octet_length(${name}::text)`}, 0)`;
}

function countsWithin(sizes: { size: number }[], bytes: number): number[] {
  const counts: number[] = [];
  let count = 0;
  let held = 0;
  for (const { size } of sizes) {
    if (count > 0 && held + size > bytes) {
      counts.push(count);
      count = 0;
      held = 0;
    }
    count++;
    held += size;
  }
  return [...counts, count];
}

/**
 * Each row as a JSON array of its values' text. A fetch is limited in rows, not bytes, so a second cursor
 * runs ahead and tells how large the next rows are.
 */
async function* readRows(tx: Sql, { name, columns }: Table): AsyncGenerator<string[]> {
  await tx.query(
    `set local synchronize_seqscans = off; set local enable_indexonlyscan = off;
     declare sizes no scroll cursor for select ${columns.map(sizeOf).join(' + ')} as size from ${name};
     declare lines no scroll cursor for
       select array_to_json(array[${columns.map((column) => `${column.name}::text`)}])::text as line from ${name}`,
  );
  for (;;) {
    const sizes = await tx.query<{ size: number }>(`fetch ${ROWS_AHEAD} from sizes`);
    if (sizes.length === 0) break;
    for (const count of countsWithin(sizes, BATCH_BYTES)) {
      yield (await tx.query<{ line: string }>(`fetch ${count} from lines`)).map(({ line }) => line);
    }
  }
  await tx.query('close sizes; close lines');
}

async function* contents(
  tx: Sql,
  header: Header,
  tables: Table[],
  options: BackupOptions,
): AsyncGenerator<string> {
  const total = header.tables.reduce((sum, { rows }) => sum + rows, 0);
  let done = 0;
  yield `${JSON.stringify(header)}\n`;
  for (const [index, table] of tables.entries()) {
    if (header.tables[index]?.rows === 0) continue;
    for await (const lines of readRows(tx, table)) {
      yield `${lines.join('\n')}\n`;
      done += lines.length;
      options.onProgress?.(done / total);
    }
  }
}

/** Saves one snapshot of the database. Writers go on meanwhile, but on the embedded engine they wait. */
export async function writeBackup(db: Database, path: string, options: BackupOptions): Promise<BackupInfo> {
  const known = await savedTables(db, await schemaVersion(db));
  if (known.length === 0)
    throw new OperatorError('This database holds no Voltrail install. Check DATABASE_URL and DATA_DIR.');
  return db.transaction(async (tx) => {
    await tx.query('set transaction isolation level repeatable read, read only');
    await allowPauses(tx);
    await fixTextForms(tx);
    // Before the snapshot, to which a table that a restore or migration rewrote would look empty.
    await tx.query(`lock table schema_migrations, ${known.map(({ name }) => name)} in access share mode`);
    const version = await schemaVersion(tx);
    if (version > listMigrations().length)
      throw new OperatorError(
        'The database is newer than this Voltrail. Make the backup with the newer release.',
      );
    const tables = await savedTables(tx, version);
    const header = await describe(tx, tables, version, options.now);
    const { size, sha256 } = await writeWhole(path, frame(contents(tx, header, tables, options)));
    return infoOf(header, size, sha256);
  });
}
