import { z } from 'zod';
import { geofenceAt } from '../../../domain/geofence.js';
import {
  can,
  cursorPaging,
  Id,
  type Procedures,
  period,
  procedureWith,
  Timestamp,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter, vehicle } from '../../accounts/index.js';
import type { Geofences } from '../geofences/geofences.js';
import { GeofenceInput } from '../geofences/schema.js';
import type { Needs } from '../needs.js';
import { StopCluster, stopClusters } from './clusters.js';
import { Bounds, MapTown, townsWithin } from './map-towns.js';
import { countWithin, visitedPlaces } from './names.sql.js';
import { nearestTown } from './towns.js';

const procedure = procedureWith({ tag: 'Visited Locations' });

const VisitedLocation = z
  .object({
    name: z.string().nullable().describe('Null far from any town'),
    geofence_id: Id.nullable(),
    latitude: z.number().describe('Of the last visit'),
    longitude: z.number(),
    visit_count: z.int().describe('Drives that ended here'),
    last_visited: Timestamp,
  })
  .meta({ id: 'VisitedLocation', description: 'A place where vehicles have stopped, and how often' });

const CircleContents = z
  .object({ charge_count: z.int32(), visit_count: z.int32().describe('Drives that ended in it') })
  .meta({ id: 'CircleContents', description: 'How much of the history lies within a circle' });

const VehiclePlace = z
  .object({
    geofence: z.string().nullable().describe("The name of its owner's geofence that holds it"),
    town: z.string().nullable().describe('The nearest, within 50 km'),
  })
  .meta({
    id: 'VehiclePlace',
    description: 'Where a vehicle is, in words. Both are null without a position',
  });

const Position = z.object({ latitude: z.number(), longitude: z.number() });

const PlaceCredit = z
  .object({ text: z.string(), url: z.string() })
  .meta({ id: 'PlaceCredit', description: 'An attribution to show with place names' });
const GEONAMES = { text: 'Town names from GeoNames, CC BY 4.0', url: 'https://www.geonames.org/' };
const OPENSTREETMAP = {
  text: 'Addresses © OpenStreetMap contributors, ODbL',
  url: 'https://www.openstreetmap.org/copyright',
};

export const locationsRouter = ({
  db,
  config,
  clock,
  live,
  geofences,
}: Needs<'db' | 'config' | 'clock' | 'live'> & { geofences: Geofences }): Procedures => ({
  list: procedure({
    summary: 'List the places where drives ended, most visited first',
    description: 'A period counts the drives that began in it. Later pages rank as the first one did.',
    route: 'GET /locations',
    paged: true,
    access: can.read(...FLEET),
    relations: [{ on: 'Vehicle', field: 'visited_locations', args: { vehicle_id: 'id' } }],
  })
    .input(z.object({ ...fleetFilter, ...cursorPaging(), ...period }))
    .output(z.array(VisitedLocation))
    .query(({ ctx, input }) => visitedPlaces(db, ctx, input, clock.now())),

  clusters: procedure({
    summary: 'List the spots where vehicles stop, most visited first',
    description: 'Stops are gathered by distance, where `/locations` gathers them by name.',
    route: 'GET /locations/clusters',
    paged: true,
    access: can.read(...FLEET),
    relations: [{ on: 'Vehicle', field: 'stop_clusters', args: { vehicle_id: 'id' } }],
  })
    .input(z.object({ ...fleetFilter, ...cursorPaging(), ...period }))
    .output(z.array(StopCluster))
    .query(({ ctx, input }) => stopClusters(db, ctx, input)),

  circle: procedure({
    summary: 'Count the charges and arrivals that a geofence would hold',
    route: 'GET /locations/circle',
    access: can.read(...FLEET),
  })
    .input(GeofenceInput.pick({ latitude: true, longitude: true, radius: true }).extend(fleetFilter))
    .output(CircleContents)
    .query(({ ctx, input }) => countWithin(db, visibleVehicleIds(ctx.caller, input.vehicle_id), input)),

  ofVehicle: procedure({
    summary: 'Name the place where a vehicle is now',
    route: 'GET /vehicles/{vehicle_id}/place',
    access: can.read(vehicle),
    relations: [{ on: 'Vehicle', field: 'place', args: { vehicle_id: 'id' } }],
  })
    .input(z.object({ vehicle_id: Id }))
    .output(VehiclePlace)
    .query(async ({ input: { vehicle_id } }) => {
      const point = Position.safeParse((await live.of(vehicle_id)).get('Location')?.value).data;
      if (!point) return { geofence: null, town: null };
      const fences = (await geofences.forVehicles([vehicle_id])).get(vehicle_id)?.fences ?? [];
      return {
        geofence: geofenceAt(fences, point)?.name ?? null,
        town: (await nearestTown(point))?.name ?? null,
      };
    }),

  towns: procedure({
    summary: 'List up to 40 towns spread over an area, to label a map',
    route: 'GET /locations/towns',
    access: can.read(),
  })
    .input(Bounds)
    .output(z.array(MapTown))
    .query(({ input }) => townsWithin(input)),

  credits: procedure({
    summary: 'List the credits to show beside place names',
    route: 'GET /locations/credits',
    access: can.read(),
  })
    .output(z.array(PlaceCredit))
    .query(() => (config.NOMINATIM_URL ? [GEONAMES, OPENSTREETMAP] : [GEONAMES])),
});
