import { DAY, formatTimestamp, type Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Needs } from '../needs.js';
import type { NewEntry } from './entry.js';

const PRUNED_AT_ONCE = 10_000;

/** The gate waits for it in every mutation. */
export async function insertEntry(db: Sql, entry: NewEntry, at: Micros, count = 1): Promise<number> {
  const values = { ...entry, details: JSON.stringify(entry.details), count, timestamp: formatTimestamp(at) };
  const columns = Object.keys(values);
  const { id } = await db.queryOne<{ id: number }>(
    `insert into audit_log (${columns.join()}) values (${columns.map((_, index) => `$${index + 1}`).join()})
     returning id`,
    Object.values(values),
  );
  return id;
}

export async function addRepeats(db: Sql, id: number, count: number, at: Micros): Promise<void> {
  await db.query('update audit_log set count = count + $2, repeated_at = $3 where id = $1', [
    id,
    count,
    formatTimestamp(at),
  ]);
}

/** Deletes in portions, because the embedded database does nothing else meanwhile. */
export async function pruneAuditLog(
  { db, config, clock }: Needs<'db' | 'config' | 'clock'>,
  stopping?: AbortSignal,
): Promise<void> {
  if (config.AUDIT_RETENTION_DAYS === 0) return;
  const oldest = formatTimestamp(clock.now() - config.AUDIT_RETENTION_DAYS * DAY);
  while (!stopping?.aborted) {
    const deleted = await db.query(
      'delete from audit_log where id in (select id from audit_log where timestamp < $1 limit $2) returning id',
      [oldest, PRUNED_AT_ONCE],
    );
    if (deleted.length < PRUNED_AT_ONCE) return;
  }
}
