import type { Coordinates } from '../../../domain/signals/types.js';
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
       order by apart, label limit 1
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
