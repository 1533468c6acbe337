import { OperatorError } from '../../domain/errors.js';
import type { Sql } from '../database/index.js';
import { names, ownTables, sequencesOf, type Table } from './catalog.sql.js';
import type { BackupInfo, Header } from './format.js';
import { inspectBackup } from './read.js';

/** Each line is a JSON array of its values' text. The values are only ever a parameter. */
async function insertRows(tx: Sql, { name, columns }: Table, lines: string[]): Promise<void> {
  await tx.query(
    `insert into ${name} (${columns.map((column) => column.name)}) overriding system value
     select ${columns.map(({ type }, index) => `(line ->> ${index})::${type}`)} from jsonb_array_elements($1::jsonb) line`,
    [`[${lines.join(',')}]`],
  );
}

/**
 * Triggers would count or price the rows a second time. Foreign keys are checked once, at the end, which
 * also admits rows that point to later ones. Both need only the tables' owner. Returns the way back.
 */
async function suspendRules(tx: Sql, tables: Table[]): Promise<() => Promise<void>> {
  const params = [tables.map(({ name }) => name)];
  const keys = await tx.query<{ owner: string; name: string; definition: string }>(
    `select conrelid::regclass::text as owner, quote_ident(conname) as name, pg_get_constraintdef(oid) as definition
     from pg_constraint where contype = 'f' and conparentid = 0 and conrelid = any($1::text[]::regclass[]) order by oid`,
    params,
  );
  const triggered = await names(
    tx,
    `select distinct tgrelid::regclass::text as name from pg_trigger
     where not tgisinternal and coalesce(pg_partition_root(tgrelid), tgrelid) = any($1::text[]::regclass[])`,
    params,
  );
  const run = async (forKey: (key: (typeof keys)[number]) => string, triggers: string): Promise<void> => {
    const statements = [
      ...keys.map((key) => `alter table ${key.owner} ${forKey(key)}`),
      ...triggered.map((name) => `alter table ${name} ${triggers} trigger user`),
    ];
    await tx.query(statements.join(';'));
  };
  await run(({ name }) => `drop constraint ${name}`, 'disable');
  return () => run(({ name, definition }) => `add constraint ${name} ${definition}`, 'enable');
}

/** Fills the tables, which are at the backup's schema version. The file's names only select among the catalog's. */
export async function loadBackup(
  tx: Sql,
  path: string,
  info: BackupInfo,
  onProgress?: (fraction: number) => void,
): Promise<void> {
  const tables = await ownTables(tx, info.schema_version);
  const sequences = await sequencesOf(tx, tables, info.schema_version);
  const unknown = (kind: string, name: string): never => {
    throw new OperatorError(
      `${path} has the ${kind} ${JSON.stringify(name)}, which schema ${info.schema_version} does not. Nothing was changed.`,
    );
  };
  const targets = new Map<string, Table>();
  const prepare = async (header: Header): Promise<void> => {
    for (const entry of header.tables) {
      const table = tables.find(({ name }) => name === entry.name) ?? unknown('table', entry.name);
      const columns = entry.columns.map(
        (wanted) =>
          table.columns.find(({ name }) => name === wanted) ?? unknown('column', `${table.name}.${wanted}`),
      );
      targets.set(table.name, { name: table.name, columns });
    }
    // Migrations put a first row in some tables.
    await tx.query([...targets.keys()].map((name) => `delete from ${name}`).join(';'));
    for (const { name, value, called } of header.sequences) {
      if (!sequences.includes(name)) unknown('sequence', name);
      await tx.query('select setval($1::text::regclass, $2::bigint, $3)', [name, value, called]);
    }
  };

  const resumeRules = await suspendRules(tx, tables);
  const total = info.tables.reduce((sum, { rows }) => sum + rows, 0);
  let done = 0;
  const { checksum } = await inspectBackup(path, {
    header: prepare,
    rows: async ({ name }, lines) => {
      await insertRows(tx, targets.get(name) ?? unknown('table', name), lines);
      done += lines.length;
      onProgress?.(done / total);
    },
  });
  if (checksum !== info.checksum)
    throw new OperatorError(`${path} changed after it was verified. Nothing was changed.`);
  await resumeRules();
}
