import type { Sql } from '../../../platform/database/index.js';
import { periodBounds } from '../../../platform/procedure/index.js';
import type { Scope } from '../totals/scope.js';
import type { TripPage, TripSpan } from './schema.js';

const LONGEST_STOP = "interval '2 hours'";

const STARTS_TRIP = `coalesce(drive.started_at - (
  select ended_at from drives where vehicle_id = drive.vehicle_id and started_at < drive.started_at
  order by started_at desc limit 1) > ${LONGEST_STOP}, true)`;

const ENDS_TRIP = `coalesce((
  select min(started_at) from drives where vehicle_id = drive.vehicle_id and started_at > drive.started_at
  ) - drive.ended_at > ${LONGEST_STOP}, true)`;

/** Automatic trips are read off the drives each time, so they follow late data and repairs. */
export function findTripSpans(db: Sql, scope: Scope, { kind, limit, offset }: TripPage): Promise<TripSpan[]> {
  const { from, to } = periodBounds(scope);
  const inScope = 'vehicle_id = wanted.id and started_at >= $2 and started_at < $3';
  const newest = 'order by started_at desc, id desc limit $4::bigint + $5::bigint';
  return db.query(
    `select id, vehicle_id, name, started_at, coalesce(ended_at, (
       select ended_at from drives drive
       where vehicle_id = page.vehicle_id and started_at >= page.started_at and ${ENDS_TRIP}
       order by started_at limit 1)) as ended_at
     from (
       select found.* from unnest($1::int[]) wanted (id), lateral (
         (select id, vehicle_id, name, started_at, ended_at from trips where $6 and ${inScope} ${newest})
         union all
         (select null::int, vehicle_id, null, started_at, null::timestamptz from drives drive
          where $7 and ${inScope} and ${STARTS_TRIP} ${newest})) found
       order by started_at desc, vehicle_id, found.id desc limit $4 offset $5) page
     order by started_at desc, vehicle_id, id desc`,
    [scope.vehicleIds, from, to, limit, offset, kind !== 'automatic', kind !== 'saved'],
  );
}
