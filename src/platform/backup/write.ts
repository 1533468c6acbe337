import { createHash } from 'node:crypto';
import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { OperatorError } from '../../domain/errors.js';
import { formatTimestamp, type Micros } from '../../domain/time.js';
import { allowPauses, type Database, listMigrations, type Sql } from '../database/index.js';
import { writeWhole } from '../files.js';
import { VERSION } from '../package.js';
import { fixTextForms, LOCAL_TABLES, ownTables, schemaVersion, sequencesOf, type Table } from './catalog.js';
import { type BackupInfo, FORMAT_VERSION, type Header, infoOf, MAGIC, trailerOf } from './format.js';
import { readRows } from './rows.js';

export interface BackupOptions {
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
    const [{ rows }] = (await tx.query(`select count(*) as rows from ${name}`)) as [{ rows: number }];
    header.tables.push({ name, columns: columns.map((column) => column.name), rows });
  }
  for (const name of await sequencesOf(tx, tables, version)) {
    const text = `select $1::text as name, last_value::text as value, is_called as called from ${name}`;
    header.sequences.push(...(await tx.query<Header['sequences'][number]>(text, [name])));
  }
  return header;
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

/** The bytes of a backup file around the given JSON lines. */
export async function* frame(
  lines: Iterable<string> | AsyncIterable<string>,
): AsyncGenerator<Uint8Array | string> {
  const first = `${MAGIC}${FORMAT_VERSION}\n`;
  const hash = createHash('sha256').update(first);
  yield first;
  const source = Readable.from(lines, { objectMode: false });
  const closed = new Promise((resolve) => source.once('close', resolve));
  try {
    // A failure of the source destroys the gzip stream, and so reaches this loop.
    for await (const chunk of pipeline(source, createGzip({ level: 3, chunkSize: 256 * 1024 }), () => {})) {
      hash.update(chunk);
      yield chunk;
    }
  } finally {
    // No query of the source may outlive its transaction.
    source.destroy();
    await closed;
  }
  yield trailerOf(hash.digest('hex'));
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
