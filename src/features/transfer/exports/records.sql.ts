import type { Sql } from '../../../platform/database/index.js';
import { type Period, periodBounds } from '../../../platform/procedure/index.js';

/** When a vehicle's first and last record of any kind began, within a period. */
export function startsOfRecords(
  db: Sql,
  vehicleId: number,
  period: Period,
): Promise<{ first: string | null; last: string | null }> {
  const { from, to } = periodBounds(period);
  const ends = ['drives', 'charges', 'gaps', 'trips'].map(
    (table) => `select min(started_at), max(started_at) from ${table}
      where vehicle_id = $1 and started_at >= $2 and started_at < $3`,
  );
  return db.queryOne(`select min(min) as first, max(max) as last from (${ends.join(' union all ')}) ends`, [
    vehicleId,
    from,
    to,
  ]);
}
