import { z } from 'zod';
import { geoJsonFile, gpxFile, type Track } from '../../../domain/route-files.js';
import type { RowOf } from '../../../platform/database/index.js';
import type { OutgoingFile, Period } from '../../../platform/procedure/index.js';
import { framesBetween } from '../../../signals/index.js';
import { DriveEntity, drive, rangeOf, TripEntity, trip } from '../../history/index.js';
import { POSITION_SHAPE, toPositions } from '../../vehicles/index.js';
import type { Needs } from '../needs.js';
import { monthsOf, recordsIn } from './records.js';

export const RouteFormat = z
  .enum(['gpx', 'geojson'])
  .meta({ id: 'RouteFormat', description: 'The file format of a route' });
export type RouteFormat = z.infer<typeof RouteFormat>;

type Drive = RowOf<typeof DriveEntity>;
type RouteNeeds = Needs<'db' | 'signalLog'>;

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

export function routeFile({ stem, name, tracks }: Route, format: RouteFormat): OutgoingFile {
  const { write, contentType } = WRITERS[format];
  return { filename: `voltrail-${stem}.${format}`, contentType, open: () => write(name, tracks()) };
}

const nameOf = ({ id, start_place, end_place }: Drive): string =>
  start_place && end_place ? `${start_place} to ${end_place}` : `Drive ${id}`;

async function* tracksOf({ signalLog }: RouteNeeds, drives: Drive[]): AsyncGenerator<Track> {
  for (const one of drives) {
    const { id, vehicle_id, started_at, ended_at, distance_m, energy_used_wh } = one;
    const properties = { drive_id: id, vehicle_id, started_at, ended_at, distance_m, energy_used_wh };
    const frames = await framesBetween(signalLog, vehicle_id, POSITION_SHAPE, rangeOf(one));
    yield { name: nameOf(one), properties, points: toPositions(vehicle_id, frames) };
  }
}

export async function driveRoute(needs: RouteNeeds, id: number): Promise<Route> {
  const found = (await needs.db.em().findOne(DriveEntity, { id })) ?? drive.missing();
  const tracks = (): AsyncIterable<Track> => tracksOf(needs, [found]);
  return { stem: `drive-${id}`, name: nameOf(found), vehicleId: found.vehicle_id, tracks };
}

/** The drives that started in a period, which is also how an automatic trip is named. */
export function periodRoute(needs: RouteNeeds, vehicleId: number, period: Period): Route {
  const settings = { timezone: 'UTC', units: 'metric' } as const;
  return {
    stem: `vehicle-${vehicleId}`,
    name: `Vehicle ${vehicleId}`,
    vehicleId,
    async *tracks() {
      for (const month of await monthsOf(needs.db, { vehicleId, ...period, settings }))
        yield* tracksOf(needs, await recordsIn(needs.db, DriveEntity, month));
    },
  };
}

export async function tripRoute(needs: RouteNeeds, id: number): Promise<Route> {
  const found = (await needs.db.em().findOne(TripEntity, id)) ?? trip.missing();
  const period = { from: found.started_at, to: found.ended_at };
  return { ...periodRoute(needs, found.vehicle_id, period), stem: `trip-${id}`, name: found.name };
}
