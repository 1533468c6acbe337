import { z } from 'zod';
import { geoJsonFile, gpxFile, type Track } from '../../../domain/route-files.js';
import type { Period } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import { framesBetween } from '../../../signals/index.js';
import type { Drive } from '../../history/index.js';
import { drive, rangeOf, trip } from '../../history/index.js';
import { POSITION_SHAPE, toPositions } from '../../vehicles/index.js';
import type { Chunks } from './file.js';
import { monthsOf, recordsIn } from './records.js';

export const RouteFormat = z.enum(['gpx', 'geojson']).meta({ id: 'RouteFormat' });
export type RouteFormat = z.infer<typeof RouteFormat>;

export interface Route {
  /** For the file's name, so never a user's text. */
  stem: string;
  name: string;
  vehicleId: number;
  tracks(): AsyncIterable<Track>;
}

const WRITERS = {
  gpx: { write: gpxFile, contentType: 'application/gpx+xml' },
  geojson: { write: geoJsonFile, contentType: 'application/geo+json' },
};

export function routeFile(
  { stem, name, tracks }: Route,
  format: RouteFormat,
): { filename: string; contentType: string; open(): Chunks } {
  const { write, contentType } = WRITERS[format];
  return { filename: `voltrail-${stem}.${format}`, contentType, open: () => write(name, tracks()) };
}

const nameOf = ({ id, start_place, end_place }: Drive): string =>
  start_place && end_place ? `${start_place} to ${end_place}` : `Drive ${id}`;

async function* tracksOf({ signalLog }: Services, drives: Drive[]): AsyncGenerator<Track> {
  for (const one of drives) {
    const { id, vehicle_id, started_at, ended_at, distance_m, energy_used_wh } = one;
    yield {
      name: nameOf(one),
      properties: { drive_id: id, vehicle_id, started_at, ended_at, distance_m, energy_used_wh },
      points: toPositions(
        vehicle_id,
        await framesBetween(signalLog, vehicle_id, POSITION_SHAPE, rangeOf(one)),
      ),
    };
  }
}

export async function driveRoute(services: Services, id: number): Promise<Route> {
  const [found = drive.missing()] = await services.db.query<Drive>('select * from drives where id = $1', [
    id,
  ]);
  const tracks = (): AsyncIterable<Track> => tracksOf(services, [found]);
  return { stem: `drive-${id}`, name: nameOf(found), vehicleId: found.vehicle_id, tracks };
}

/** The drives that started in a period, which is also how an automatic trip is named. */
export function periodRoute(services: Services, vehicleId: number, period: Period): Route {
  const settings = { timezone: 'UTC', units: 'metric' } as const;
  return {
    stem: `vehicle-${vehicleId}`,
    name: `Vehicle ${vehicleId}`,
    vehicleId,
    async *tracks() {
      for (const month of await monthsOf(services.db, { vehicleId, ...period, settings }))
        yield* tracksOf(services, await recordsIn(services.db, 'drives', month));
    },
  };
}

export async function tripRoute(services: Services, id: number): Promise<Route> {
  const [{ vehicle_id, name, from, to } = trip.missing()] = await services.db.query<
    Period & { vehicle_id: number; name: string }
  >('select vehicle_id, name, started_at as "from", ended_at as "to" from trips where id = $1', [id]);
  return { ...periodRoute(services, vehicle_id, { from, to }), stem: `trip-${id}`, name };
}
