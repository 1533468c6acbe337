import type { Sql } from '../../../platform/database/index.js';

/** In the order in which they apply. `originals` is cut down to the typed fields by the line's schema. */
export function editsOf(sql: Sql, vehicleId: number): Promise<Record<string, unknown>[]> {
  return sql.query(
    `select kind as record, action, from_ts, to_ts, at_ts, corrections, reason, created_at,
       jsonb_path_query_array(originals, '$[*] ? (@.kind != "gap")') as originals
     from timeline_edits where vehicle_id = $1 and status <> 'undoing' order by id`,
    [vehicleId],
  );
}
