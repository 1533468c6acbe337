import type { VersionChange } from '../../../domain/software-updates.js';
import type { Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';

/** Each installed version is an update, so a car's last `count` before `to` need that many, and two for context. */
export function recentChanges(
  db: Sql,
  { vehicleIds, to, count }: { vehicleIds: number[] | null; to: Micros; count: number },
): Promise<{ vehicle_id: number; changes: VersionChange[] }[]> {
  return db.query(
    `select vehicle_id, jsonb_agg(change order by ts, field desc) as changes from vehicles, lateral (
       select * from software_changes where vehicle_id = vehicles.id and ts >= coalesce((
         select ts from software_changes where vehicle_id = vehicles.id and field = 'Version' and ts < $2
         order by ts desc offset $3 limit 1), 0)) change
     where $1::integer[] is null or vehicles.id = any($1) group by vehicle_id order by vehicle_id`,
    [vehicleIds, Math.min(to, Number.MAX_SAFE_INTEGER), count + 2],
  );
}
