import type { Sql } from '../../../platform/database/index.js';
import { markDirty } from '../../../signals/index.js';
import type { AccountRecord } from './account-schema.js';

type Edit = Extract<AccountRecord, { kind: 'edit' }>;

/** In the order in which they apply. `originals` is cut down to the typed fields by the line's schema. */
export function editsOf(sql: Sql, vehicleId: number): Promise<Record<string, unknown>[]> {
  return sql.query(
    `select kind as record, action, from_ts, to_ts, at_ts, corrections, reason, created_at,
       jsonb_path_query_array(originals, '$[*] ? (@.kind != "gap")') as originals
     from timeline_edits where vehicle_id = $1 and status <> 'undoing' order by id`,
    [vehicleId],
  );
}

/** Adds the edits that the vehicle lacks. Its next pass applies them. */
export async function restoreEdits(tx: Sql, vehicleId: number, edits: Edit[]): Promise<void> {
  await tx.query(`select pg_advisory_xact_lock(hashtext('timeline_edits'), $1)`, [vehicleId]);
  const columns = 'vehicle_id, kind, action, from_ts, to_ts, at_ts, corrections';
  const lacking: { edit: Edit; identity: unknown[] }[] = [];
  // Looked up before any is added, since a value may have been corrected back to an earlier correction.
  for (const edit of edits) {
    const { record, action, from_ts, to_ts, at_ts, corrections } = edit;
    const identity = [vehicleId, record, action, from_ts, to_ts, at_ts, JSON.stringify(corrections)];
    const known = await tx.query(
      `select id from timeline_edits where vehicle_id = $1 and (${columns}) is not distinct from ($1, $2, $3, $4, $5, $6, $7)`,
      identity,
    );
    if (known.length === 0) lacking.push({ edit, identity });
  }
  for (const { edit, identity } of lacking) {
    await tx.query(
      `insert into timeline_edits (${columns}, created_at, reason, originals) values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
      [...identity, edit.created_at, edit.reason, JSON.stringify(edit.originals)],
    );
    await markDirty(tx, [vehicleId], edit.from_ts, edit.to_ts);
  }
}
