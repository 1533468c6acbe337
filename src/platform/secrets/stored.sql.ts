import { OperatorError } from '../../domain/errors.js';
import type { SealedColumn, Sql } from '../database/index.js';
import type { Secrets } from './secrets.js';

interface StoredSecret extends SealedColumn {
  id: string | number;
  sealed: string;
}

async function readAll(sql: Sql, columns: readonly SealedColumn[]): Promise<StoredSecret[]> {
  const found: StoredSecret[][] = [];
  for (const { table, column } of columns) {
    const rows = await sql.query<Pick<StoredSecret, 'id' | 'sealed'>>(
      `select id, "${column}" as sealed from "${table}" where "${column}" is not null order by id`,
    );
    found.push(rows.map((row) => ({ table, column, ...row })));
  }
  return found.flat();
}

/** Such as "2 in accounts.token, 1 in channels.secret". */
export function countByColumn(stored: readonly StoredSecret[]): string {
  const counts = new Map<string, number>();
  for (const { table, column } of stored)
    counts.set(`${table}.${column}`, (counts.get(`${table}.${column}`) ?? 0) + 1);
  return [...counts].map(([name, count]) => `${count} in ${name}`).join(', ');
}

/**
 * Brings every stored secret under the current key, and returns how many it changed. If any cannot be
 * read it changes none: the key is probably wrong, and must not spread.
 */
export async function resealAll(
  db: Sql,
  secrets: Secrets,
  columns: readonly SealedColumn[],
): Promise<number> {
  const stored = await readAll(db, columns);
  const lost = stored.filter(({ sealed }) => !secrets.canOpen(sealed));
  if (lost.length > 0)
    throw new OperatorError(
      `Stored secrets cannot be decrypted (${countByColumn(lost)}): ENCRYPTION_KEY is missing or wrong, or they are damaged. No secret was changed. Set their key as ENCRYPTION_KEY or ENCRYPTION_KEY_PREVIOUS; if it is lost, run "voltrail forget-secrets".`,
    );

  let changed = 0;
  for (const { table, column, id, sealed } of stored) {
    if (!secrets.isOutdated(sealed)) continue;
    // Compare and swap: a value that another replica has replaced meanwhile is newer, and stays.
    const rows = await db.query(
      `update "${table}" set "${column}" = $1 where id = $2 and "${column}" = $3 returning id`,
      [secrets.seal(secrets.open(sealed)), id, sealed],
    );
    changed += rows.length;
  }
  return changed;
}

/** The stored secrets that no configured key opens. */
export async function findLost(
  sql: Sql,
  secrets: Secrets,
  columns: readonly SealedColumn[],
): Promise<StoredSecret[]> {
  return (await readAll(sql, columns)).filter(({ sealed }) => !secrets.canOpen(sealed));
}

/** Empties each secret's column, or deletes its row where the row cannot exist without it. */
export async function forgetWithin(tx: Sql, lost: readonly StoredSecret[]): Promise<void> {
  for (const { table, column, id, sealed } of lost) {
    const required = await tx.query(
      'select 1 from pg_attribute where attrelid = $1::regclass and attname = $2 and attnotnull',
      [table, column],
    );
    const change =
      required.length > 0 ? `delete from "${table}"` : `update "${table}" set "${column}" = null`;
    await tx.query(`${change} where id = $1 and "${column}" = $2`, [id, sealed]);
  }
}
