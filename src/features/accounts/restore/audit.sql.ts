import type { LiveInstall } from '../../../platform/backup/index.js';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import type { AuditEntryEntity } from '../entities.js';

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
