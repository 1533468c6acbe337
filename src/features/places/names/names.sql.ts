import type { Circle } from '../../../domain/geofence.js';
import { EARTH_RADIUS_M } from '../../../domain/geometry.js';
import type { Coordinates } from '../../../domain/signals/types.js';
import type { Spot } from '../../../domain/stops.js';
import { formatTimestamp, type Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import {
  type CallContext,
  listOrder,
  type PageInput,
  type Period,
  pageSql,
  periodBounds,
  readPage,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';

export type VehiclePoint = Coordinates & { vehicleId: number };

/** About 55 m: another logger keeps the building's position, and the car stands beside it. */
const REACH_DEGREES = 0.0005;

/** For each point, the nearest address that an import brought for its vehicle. */
export async function importedAddresses(db: Sql, points: VehiclePoint[]): Promise<(string | undefined)[]> {
  if (points.length === 0) return [];
  const rows = await db.query<{ label: string | null }>(
    `select (
       select label from import_addresses, lateral (
         select sqrt((latitude - lat) ^ 2 + ((longitude - lon) * cos(radians(lat))) ^ 2) as apart
       ) distance
       where vehicle_id = car and latitude between lat - $4::float8 and lat + $4::float8 and apart <= $4::float8
       order by apart, import_id, label limit 1
     ) from unnest($1::int[], $2::float8[], $3::float8[]) with ordinality spot (car, lat, lon, position)
     order by position`,
    [
      points.map((point) => point.vehicleId),
      points.map((point) => point.latitude),
      points.map((point) => point.longitude),
      REACH_DEGREES,
    ],
  );
  return rows.map(({ label }) => label ?? undefined);
}

/** The cached addresses by cell. The others are queued. */
export async function addressesOf(
  db: Sql,
  cells: string[],
  vehicleIds: number[],
  now: Micros,
): Promise<Map<string, string | null>> {
  if (cells.length === 0) return new Map();
  const rows = await db.query<{ cell: string; label: string | null }>(
    `with queued as (
       insert into address_requests select distinct cell, id, $3::timestamptz
       from unnest($1::text[], $2::int[]) wanted (cell, id) join vehicles using (id)
       where not exists (select from addresses where cell = wanted.cell) on conflict do nothing
     ) select cell, label from addresses where cell = any($1)`,
    [cells, vehicleIds, formatTimestamp(now)],
  );
  return new Map(rows.map(({ cell, label }) => [cell, label]));
}

interface Visited extends Coordinates {
  name: string | null;
  geofence_id: number | null;
  visit_count: number;
  last_visited: string;
}

/** The first two say when the ranking was made, so that a drive which arrives later moves no place. */
const RANKING = listOrder('locations', {
  newest_drive: 'int desc',
  ranked_at: 'time desc',
  visit_count: 'int desc',
  place_key: 'text asc',
});
type Ranked = Visited & { newest_drive: number; ranked_at: string; place_key: string };

/** The names that drives have ended at, most visited first. */
export function visitedPlaces(
  db: Sql,
  ctx: CallContext,
  query: PageInput & Period & { vehicle_id?: number | undefined },
  now: Micros,
): Promise<Visited[]> {
  const { from, to } = periodBounds(query);
  const given = [visibleVehicleIds(ctx.caller, query.vehicle_id), from, to, formatTimestamp(now)];
  const visible = '($1::int[] is null or vehicle_id = any($1))';
  const counted = `started_at >= $2 and started_at < $3 and ($5::bigint is null or id <= $5)
    and (ended_at > $6 and ended_at <= $4) is not true`;
  const fromDrives = `(select vehicle_id, end_place_key as place_key, 1 as visits from drives
    where end_place_key is not null and ${counted}) visits`;
  const visits = query.after || query.from || query.to ? fromDrives : 'visit_counts';
  return readPage(ctx, RANKING, query, {
    rows(window) {
      const params = [
        ...given,
        window.after?.newest_drive ?? null,
        window.after?.ranked_at ?? formatTimestamp(now),
      ];
      const { past, sorted, cut } = pageSql(window, params);
      return db.query<Ranked>(
        `select latest.*, newest_drive, ranked_at, visit_count, place_key,
           substring(place_key from '^geofence:([0-9]+)$')::int as geofence_id
         from (
           select * from (
             select place_key, sum(visits)::int as visit_count, array_agg(distinct vehicle_id) as visitors,
               coalesce($5::bigint, (select max(id) from drives)) as newest_drive, $6::timestamptz as ranked_at
             from ${visits} where ${visible} group by place_key
           ) ranked where ${past} ${sorted} ${cut}
         ) places, lateral (
           select visit.* from unnest(visitors) visitor, lateral (
             select end_place as name, end_latitude as latitude, end_longitude as longitude, ended_at as last_visited
             from drives where vehicle_id = visitor and end_place_key = place_key and ${counted}
             order by ended_at desc limit 1
           ) visit order by last_visited desc limit 1
         ) latest ${sorted}`,
        params,
      );
    },
    async count() {
      const { count } = await db.queryOne<{ count: number }>(
        `select count(distinct end_place_key) from drives where ${visible} and started_at >= $2 and started_at < $3`,
        given.slice(0, 3),
      );
      return count;
    },
  });
}

export type StopSpot = Spot &
  Pick<Visited, 'name' | 'last_visited'> & { first_drive: number; last_drive: number };

/** Where drives ended, summed up by squares of about 30 m, so that years of history are few rows. */
export function stopSpots(
  db: Sql,
  vehicleIds: readonly number[] | null,
  period: Period,
  newestDrive: number | null,
): Promise<StopSpot[]> {
  const { from, to } = periodBounds(period);
  return db.query(
    `select avg(end_latitude) as latitude, avg(end_longitude) as longitude, count(*)::int as visit_count,
       max(end_place) as name, max(ended_at) as last_visited, min(id) as first_drive, max(id) as last_drive,
       substring(end_place_key from '^geofence:([0-9]+)$')::int as geofence_id
     from drives
     where ($1::int[] is null or vehicle_id = any($1)) and started_at >= $2 and started_at < $3
       and ($4::bigint is null or id <= $4) and ended_at is not null and end_latitude + end_longitude is not null
     group by round(end_latitude / 0.0003), round(end_longitude / 0.0003), end_place_key`,
    [vehicleIds, from, to, newestDrive],
  );
}

export function countWithin(
  db: Sql,
  vehicleIds: readonly number[] | null,
  { latitude, longitude, radius }: Circle,
): Promise<{ charge_count: number; visit_count: number }> {
  // `$4` is the radius as an angle. The latitude alone rules most rows out.
  const inside = (end: string): string =>
    `($1::int[] is null or vehicle_id = any($1)) and abs(${end}latitude - $2::float8) <= degrees($4::float8)
     and sin(radians(${end}latitude - $2) / 2) ^ 2 + cos(radians(${end}latitude)) * cos(radians($2))
       * sin(radians(${end}longitude - $3::float8) / 2) ^ 2 <= sin($4 / 2) ^ 2`;
  return db.queryOne(
    `select (select count(*) from charges where ${inside('')}) as charge_count,
       (select count(*) from drives where ended_at is not null and ${inside('end_')}) as visit_count`,
    [vehicleIds, latitude, longitude, radius / EARTH_RADIUS_M],
  );
}
