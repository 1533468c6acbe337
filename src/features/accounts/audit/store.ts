import { DAY, formatTimestamp, type Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Platform } from '../../../platform/platform.js';
import { type Caller, periodBounds } from '../../../platform/procedure/index.js';
import type { NewEntry } from './entry.js';
import type { AuditEntry, AuditQuery } from './schema.js';

const PRUNED_AT_ONCE = 10_000;

export async function insertEntry(db: Sql, entry: NewEntry, at: Micros, count = 1): Promise<number> {
  const values = { ...entry, details: JSON.stringify(entry.details), count, timestamp: formatTimestamp(at) };
  const columns = Object.keys(values);
  const [{ id }] = (await db.query(
    `insert into audit_log (${columns.join()}) values (${columns.map((_, index) => `$${index + 1}`).join()})
     returning id`,
    Object.values(values),
  )) as [{ id: number }];
  return id;
}

export async function addRepeats(db: Sql, id: number, count: number, at: Micros): Promise<void> {
  await db.query('update audit_log set count = count + $2, repeated_at = $3 where id = $1', [
    id,
    count,
    formatTimestamp(at),
  ]);
}

export function listEntries(db: Sql, caller: Caller, query: AuditQuery): Promise<AuditEntry[]> {
  const { from, to } = periodBounds(query);
  const keyVehicleIds = caller.key?.vehicleIds ?? null;
  const seesAll = caller.role === 'admin' && !keyVehicleIds;
  return db.query<AuditEntry>(
    `select id, timestamp, action, actor, impersonator, api_key_id, address, outcome, error_code,
            vehicle_ids, details, count, coalesce(repeated_at, timestamp) as last_at
     from audit_log
     where ($1::int is null or user_id = $1 or impersonator_id = $1)
       and ($2::int[] is null or (vehicle_ids <> '{}' and vehicle_ids <@ $2))
       and ($3::text is null or actor = $3 or impersonator = $3)
       and ($4::text is null or action = $4 or starts_with(action, $4 || '.'))
       and ($5::text is null or outcome = $5)
       and ($6::int is null or $6 = any(vehicle_ids))
       and timestamp >= $7 and timestamp < $8
     order by timestamp desc, id desc limit $9 offset $10`,
    [
      seesAll ? null : caller.userId,
      keyVehicleIds,
      query.actor ?? null,
      query.action ?? null,
      query.outcome ?? null,
      query.vehicle_id ?? null,
      from,
      to,
      query.limit,
      query.offset,
    ],
  );
}

/** Deletes in portions, because the embedded database does nothing else meanwhile. */
export async function pruneAuditLog({ db, config, clock }: Platform, stopping?: AbortSignal): Promise<void> {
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
