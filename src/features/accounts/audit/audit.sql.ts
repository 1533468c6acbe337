import { DAY, formatTimestamp, type Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Needs } from '../needs.js';
import type { NewEntry } from './entry.js';

const PRUNED_AT_ONCE = 10_000;

/** The gate waits for it in every mutation. */
export async function insertEntry(db: Sql, entry: NewEntry, at: Micros, count = 1): Promise<number> {
  const values = {
    ...entry,
    details: JSON.stringify(entry.details),
    names: entry.names && JSON.stringify(entry.names),
    count,
    timestamp: formatTimestamp(at),
  };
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

/** A row is called by its `name`, or a user's by its `subject`. Many tables have neither. */
export async function namesOfRows(
  db: Sql,
  table: string,
  ids: number[],
): Promise<Map<number, string | null>> {
  const rows = await db.query<{ id: number; name: string | null }>(
    `select id, coalesce(to_jsonb(named) ->> 'name', to_jsonb(named) ->> 'subject') as name
     from ${table} named where id = any($1)`,
    [ids],
  );
  return new Map(rows.map(({ id, name }) => [id, name]));
}

/** Null unless it is a share of that vehicle or group. */
export async function recipientOf(
  db: Sql,
  shareId: number,
  of: { vehicleId?: number | undefined; groupId?: number | undefined },
): Promise<string | null> {
  const [row] = await db.query<{ subject: string | null }>(
    `select subject from shares join users on users.id = shares.user_id
     where shares.id = $1 and (vehicle_id = $2 or group_id = $3)`,
    [shareId, of.vehicleId ?? null, of.groupId ?? null],
  );
  return row?.subject ?? null;
}
