import type { Coordinates } from '../../../domain/signals/types.js';
import { formatTimestamp, type Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';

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

/** The names that drives have ended at, most visited first. Null is every vehicle. */
export function visitedPlaces(
  db: Sql,
  vehicleIds: number[] | null,
  page: { limit: number; offset: number },
): Promise<Visited[]> {
  return db.query(
    `select latest.*, visit_count, substring(place_key from '^geofence:([0-9]+)$')::int as geofence_id
     from (
       select place_key, sum(visits)::int as visit_count, array_agg(vehicle_id) as visitors from visit_counts
       where $1::int[] is null or vehicle_id = any($1)
       group by place_key order by visit_count desc, place_key limit $2 offset $3
     ) places, lateral (
       select visit.* from unnest(visitors) visitor, lateral (
         select end_place as name, end_latitude as latitude, end_longitude as longitude, ended_at as last_visited
         from drives where vehicle_id = visitor and end_place_key = place_key order by ended_at desc limit 1
       ) visit order by last_visited desc limit 1
     ) latest order by visit_count desc, place_key`,
    [vehicleIds, page.limit, page.offset],
  );
}
