import { z } from 'zod';
import { badRequest } from '../../../domain/errors.js';
import { toMicros } from '../../../domain/time.js';
import {
  type CallContext,
  can,
  defineResource,
  Id,
  Message,
  type Period,
  paging,
  periodBounds,
  procedure,
  type Resource,
  router,
} from '../../../platform/procedure/index.js';
import { dateRange, FLEET, resolveDates, vehicle } from '../../accounts/index.js';
import { resolveScope, ScopeInput } from '../totals/scope.js';
import { describeTrips, listTrips, Trip, TripKind, type TripRow } from './trips.js';

export const trip: Resource = defineResource({
  name: 'trip',
  param: 'trip_id',
  table: 'trips',
  owner: 'vehicle',
});

const tag = 'Trips';
const ByTrip = z.object({ trip_id: Id });
const Name = z.string().trim().min(1).max(200);

/** Runs a statement that returns one row of `trips`. */
async function oneTrip({ services: { db } }: CallContext, sql: string, params: unknown[]): Promise<Trip> {
  const [found] = await describeTrips(db, await db.query<TripRow>(sql, params));
  return found ?? trip.missing();
}

const loadTrip = (ctx: CallContext, id: number): Promise<Trip> =>
  oneTrip(ctx, 'select * from trips where id = $1', [id]);

function boundsOf({ from, to }: Period): string[] {
  if (!from) throw badRequest('A trip needs start_date or from');
  if (!to) throw badRequest('A trip needs end_date or to');
  if (toMicros(to) <= toMicros(from)) throw badRequest('end_date or to must be after the start of the trip');
  const bounds = periodBounds({ from, to });
  return [bounds.from, bounds.to];
}

export const tripsRouter = router({
  list: procedure({
    tag,
    summary: 'List automatic and saved trips, newest first',
    route: 'GET /trips',
    access: can.read(...FLEET),
    relations: [{ on: 'Vehicle', field: 'trips', args: { vehicle_id: 'id' } }],
  })
    .input(ScopeInput.extend({ kind: TripKind.optional(), ...paging() }))
    .output(z.array(Trip))
    .query(async ({ ctx, input }) =>
      listTrips(ctx.services.db, await resolveScope(ctx.services, ctx.caller, input), input),
    ),

  get: procedure({
    tag,
    summary: 'Get a saved trip',
    route: 'GET /trips/{trip_id}',
    access: can.read(trip),
    graphql: 'trip',
  })
    .input(ByTrip)
    .output(Trip)
    .query(({ ctx, input }) => loadTrip(ctx, input.trip_id)),

  create: procedure({
    tag,
    summary: 'Save a date range as a trip',
    route: 'POST /trips',
    status: 201,
    access: can.write(vehicle),
  })
    .input(z.object({ vehicle_id: Id, name: Name, ...dateRange }))
    .output(Trip)
    .mutation(async ({ ctx, input }) =>
      oneTrip(
        ctx,
        'insert into trips (vehicle_id, name, started_at, ended_at) values ($1, $2, $3, $4) returning *',
        [
          input.vehicle_id,
          input.name,
          ...boundsOf(await resolveDates(ctx.services.settings, ctx.caller, input)),
        ],
      ),
    ),

  update: procedure({
    tag,
    summary: 'Rename a saved trip or change its dates',
    route: 'PATCH /trips/{trip_id}',
    access: can.write(trip),
  })
    .input(ByTrip.extend({ name: Name.optional(), ...dateRange }))
    .output(Trip)
    .mutation(async ({ ctx, input }) => {
      const saved = await loadTrip(ctx, input.trip_id);
      const { from = saved.started_at, to = saved.ended_at ?? undefined } = await resolveDates(
        ctx.services.settings,
        ctx.caller,
        input,
      );
      return oneTrip(
        ctx,
        'update trips set name = $2, started_at = $3, ended_at = $4 where id = $1 returning *',
        [input.trip_id, input.name ?? saved.name, ...boundsOf({ from, to })],
      );
    }),

  delete: procedure({
    tag,
    summary: 'Delete a saved trip, keeping its drives and charges',
    route: 'DELETE /trips/{trip_id}',
    access: can.write(trip),
  })
    .input(ByTrip)
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      await ctx.services.db.query('delete from trips where id = $1', [input.trip_id]);
      return { message: 'Trip deleted' };
    }),
});
