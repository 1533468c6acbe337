import { z } from 'zod';
import { toMicros } from '../../../domain/time.js';
import {
  can,
  cursorPaging,
  Id,
  Message,
  type Procedures,
  procedureWith,
  TimeInput,
} from '../../../platform/procedure/index.js';
import { dateRange, FLEET, resolveDates, vehicle } from '../../accounts/index.js';
import { TripEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { trip } from '../resources.js';
import { resolveScope, ScopeInput } from '../totals/scope.js';
import { Trip, TripKind } from './schema.js';
import { describeTrip, listTrips, spanOf, tripsAt } from './trips.js';

const procedure = procedureWith({ tag: 'Trips' });
const ByTrip = z.object({ trip_id: Id });
const Name = z.string().trim().min(1).max(200);
const Overlapping = z
  .boolean()
  .optional()
  .describe('Also the trips that began before the period and reach into it, whole');

export const tripsRouter = ({ db, settings }: Needs<'db' | 'settings'>): Procedures => ({
  list: procedure({
    summary: 'List automatic and saved trips, newest first',
    route: 'GET /trips',
    paged: true,
    access: can.read(...FLEET),
    relations: [
      { on: 'Group', field: 'trips', args: { group_id: 'id' } },
      { on: 'Vehicle', field: 'trips', args: { vehicle_id: 'id' } },
    ],
  })
    .input(ScopeInput.extend({ kind: TripKind.optional(), overlapping: Overlapping, ...cursorPaging() }))
    .output(z.array(Trip))
    .query(async ({ ctx, input }) =>
      listTrips(db, await resolveScope({ db, settings }, ctx.caller, input), input, ctx),
    ),

  at: procedure({
    summary: 'List the trips that a vehicle was on at a time',
    description: 'The automatic trip, if there was one, and then the saved ones.',
    route: 'GET /trips/at',
    access: can.read(vehicle),
    relations: [
      {
        on: ['Drive', 'ChargingSession'],
        field: 'trips',
        args: { vehicle_id: 'vehicle_id', time: 'started_at' },
      },
    ],
  })
    .input(z.object({ vehicle_id: Id, time: TimeInput }))
    .output(z.array(Trip))
    .query(async ({ ctx, input: { vehicle_id, time } }) =>
      tripsAt(db, await resolveScope({ db, settings }, ctx.caller, { vehicle_id }), toMicros(time)),
    ),

  get: procedure({
    summary: 'Get a saved trip',
    route: 'GET /trips/{trip_id}',
    access: can.read(trip),
    graphql: 'trip',
  })
    .input(ByTrip)
    .output(Trip)
    .query(async ({ input }) => describeTrip(db, await db.em().findOne(TripEntity, input.trip_id))),

  create: procedure({
    summary: 'Save a date range as a trip',
    route: 'POST /trips',
    status: 201,
    access: can.write(vehicle),
  })
    .input(z.object({ vehicle_id: Id, name: Name, ...dateRange }))
    .output(Trip)
    .mutation(async ({ ctx, input: { vehicle_id, name, ...dates } }) => {
      const period = await resolveDates(settings, ctx.caller, dates);
      return describeTrip(db, await db.insert(TripEntity, { vehicle_id, name, ...spanOf(period) }));
    }),

  update: procedure({
    summary: 'Rename a saved trip or change its dates',
    route: 'PATCH /trips/{trip_id}',
    access: can.write(trip),
  })
    .input(ByTrip.extend({ name: Name.optional(), ...dateRange }))
    .output(Trip)
    .mutation(async ({ ctx, input: { trip_id: id, name, ...dates } }) => {
      const period = await resolveDates(settings, ctx.caller, dates);
      const saved = (await db.em().findOne(TripEntity, id)) ?? trip.missing();
      const { from = saved.started_at, to = saved.ended_at } = period;
      const [row] = await db.update(TripEntity, { id }, { name, ...spanOf({ from, to }) });
      return describeTrip(db, row);
    }),

  delete: procedure({
    summary: 'Delete a saved trip, keeping its drives and charges',
    route: 'DELETE /trips/{trip_id}',
    access: can.write(trip),
  })
    .input(ByTrip)
    .output(Message)
    .mutation(async ({ input }) => {
      await db.em().nativeDelete(TripEntity, input.trip_id);
      return { message: 'Trip deleted' };
    }),
});
