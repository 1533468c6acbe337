import { z } from 'zod';
import {
  can,
  Id,
  paging,
  procedure,
  router,
  Timestamp,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter } from '../../accounts/index.js';
import { Bounds, MapTown, townsWithin } from './map-towns.js';

const tag = 'Visited Locations';

const VisitedLocation = z
  .object({
    name: z.string().nullable().describe('Null far from any town'),
    geofence_id: Id.nullable(),
    latitude: z.number().describe('Of the last visit'),
    longitude: z.number(),
    visit_count: z.int().describe('Drives that ended here'),
    last_visited: Timestamp,
  })
  .meta({ id: 'VisitedLocation' });

const PlaceCredit = z.object({ text: z.string(), url: z.string() }).meta({ id: 'PlaceCredit' });
const GEONAMES = { text: 'Town names from GeoNames, CC BY 4.0', url: 'https://www.geonames.org/' };
const OPENSTREETMAP = {
  text: 'Addresses © OpenStreetMap contributors, ODbL',
  url: 'https://www.openstreetmap.org/copyright',
};

export const locationsRouter = router({
  list: procedure({
    tag,
    summary: 'List the places where drives ended, most visited first',
    route: 'GET /locations',
    access: can.read(...FLEET),
    relations: [{ on: 'Vehicle', field: 'visited_locations', args: { vehicle_id: 'id' } }],
  })
    .input(z.object({ ...fleetFilter, ...paging() }))
    .output(z.array(VisitedLocation))
    .query(({ ctx, input }) =>
      ctx.services.db.query<z.infer<typeof VisitedLocation>>(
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
        [visibleVehicleIds(ctx.caller, input.vehicle_id), input.limit, input.offset],
      ),
    ),

  towns: procedure({
    tag,
    summary: 'List up to 40 towns spread over an area, to label a map',
    route: 'GET /locations/towns',
    access: can.read(),
  })
    .input(Bounds)
    .output(z.array(MapTown))
    .query(({ input }) => townsWithin(input)),

  credits: procedure({
    tag,
    summary: 'List the credits to show beside place names',
    route: 'GET /locations/credits',
    access: can.read(),
  })
    .output(z.array(PlaceCredit))
    .query(({ ctx }) => (ctx.services.config.NOMINATIM_URL ? [GEONAMES, OPENSTREETMAP] : [GEONAMES])),
});
