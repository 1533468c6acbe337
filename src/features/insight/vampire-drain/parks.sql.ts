import type { Sql } from '../../../platform/database/index.js';
import { periodBounds } from '../../../platform/procedure/index.js';
import { worthAt } from '../ledger/sessions.sql.js';
import type { ParkSelection, VampireDrain } from './schema.js';

/** The time between two sessions, with what the last charges say a point and a metre are worth. */
export interface Park
  extends Pick<
    VampireDrain,
    'vehicle_id' | 'start_time' | 'end_time' | 'start_battery_level' | 'end_battery_level'
  > {
  start_range_m: number | null;
  end_range_m: number | null;
  wh_per_point: number | null;
  wh_per_m: number | null;
}

const GAUGES =
  'vehicle_id, started_at, ended_at, start_battery_level, end_battery_level, start_range_m, end_range_m';
const SESSIONS = `(select ${GAUGES}, start_odometer_m, end_odometer_m from drives
  union all select ${GAUGES}, odometer_m, odometer_m from charges)`;

// Each vehicle's sessions are walked backwards along their index, until the page is full.
const PARKS = `
  select page.*, worth.* from (
    select park.* from vehicles, lateral (
      select later.vehicle_id, earlier.ended_at as start_time, later.started_at as end_time,
        earlier.end_battery_level as start_battery_level, later.start_battery_level as end_battery_level,
        earlier.end_range_m as start_range_m, later.start_range_m as end_range_m
      from ${SESSIONS} later, lateral (
        select * from ${SESSIONS} session where vehicle_id = later.vehicle_id and started_at < later.started_at
        order by started_at desc limit 1
      ) earlier
      where later.vehicle_id = vehicles.id and later.started_at >= $2 and later.started_at < $3
        and later.started_at - earlier.ended_at >= $4::float8 * interval '1 hour'
        and coalesce(later.start_odometer_m - earlier.end_odometer_m, 0) < 1000
        and coalesce(earlier.end_battery_level - later.start_battery_level, earlier.end_range_m - later.start_range_m, 0) >= 0
      order by later.started_at desc limit $5::bigint + $6::bigint
    ) park
    where $1::int[] is null or vehicles.id = any($1)
    order by end_time desc, vehicle_id limit $5 offset $6
  ) page, ${worthAt('page.vehicle_id', 'page.end_time')} worth
  order by end_time desc, vehicle_id`;

/** Newest first. A park belongs to the period in which it ended. */
export function findParks(db: Sql, vehicleIds: number[] | null, query: ParkSelection): Promise<Park[]> {
  const { from, to } = periodBounds(query);
  return db.query(PARKS, [vehicleIds, from, to, query.min_hours, query.limit, query.offset]);
}
