import { DAY, formatTimestamp, type Micros } from '../../../domain/time.js';
import type { LiveInstall } from '../../../platform/backup/index.js';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import type { AuditEntryEntity } from '../entities.js';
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

// A restore keeps the install's log.

export type Change = Pick<RowOf<typeof AuditEntryEntity>, 'action' | 'user_id' | 'vehicle_ids' | 'details'>;

/** Leaves, of the install's entries, only those that the backup lacks. Call it before the two below. */
export async function dropEntriesInBackup(tx: Sql, live: LiveInstall): Promise<void> {
  const log = live.copy('audit_log');
  if (!log) return;
  // Not by id, which an earlier restore may have shifted.
  await tx.query(
    `delete from ${log.name} where id in (
       select id from (select id, timestamp, action, outcome,
         row_number() over (partition by timestamp, action, outcome order by id) as nth from ${log.name}) live
       join (select timestamp, action, outcome, count(*) as held from audit_log group by 1, 2, 3) restored
         using (timestamp, action, outcome)
       where nth <= held)`,
  );
}

/**
 * What the install did since the backup, oldest first. It is the only trace of access that was taken away from a
 * car which was then deleted.
 */
export async function changesSinceBackup(tx: Sql, live: LiveInstall, actions: string[]): Promise<Change[]> {
  const log = live.copy('audit_log');
  if (!log || !live.isSame) return [];
  return tx.query(
    `select action, user_id, vehicle_ids, details from ${log.name}
     where outcome = 'succeeded' and timestamp >= $1 and action = any($2::text[]) order by id`,
    [live.since, actions],
  );
}

/** Adds the install's entries that the backup lacks, and gives their number. Call once users and keys are kept. */
export async function keepAuditLog(tx: Sql, live: LiveInstall): Promise<number> {
  const log = live.copy('audit_log');
  if (!log) return 0;
  // The id of something that is gone means nothing among another install's rows.
  const translated = (id: string, ids: string): string =>
    `coalesce((${ids}::jsonb ->> ${id}::text)::integer, case when $4::boolean then ${id} end)`;
  const values: Record<string, string> = {
    id: 'id + greatest(0, (select max(id) + 1 from audit_log) - min(id) over ())',
    user_id: translated('user_id', '$1'),
    impersonator_id: translated('impersonator_id', '$1'),
    api_key_id: translated('api_key_id', '$2'),
    vehicle_ids: `array_remove(array(select ${translated('one', '$3')} from unnest(vehicle_ids) one), null)`,
  };
  const columns = log.columns.map(({ name }) => name);
  const maps = ['users', 'api_keys', 'vehicles'].map((table) =>
    JSON.stringify(Object.fromEntries(live.idsOf(table))),
  );
  const { count, last } = await tx.queryOne<{ count: number; last: number | null }>(
    `with added as (
       insert into audit_log (${columns}) overriding system value
       select ${columns.map((name) => values[name] ?? name)}
       from ${log.name} returning id)
     select count(*) as count, max(id) as last from added`,
    [...maps, live.isSame],
  );
  if (last !== null) await live.reserveIds('audit_log', last);
  return count;
}
