import { z } from 'zod';
import { thin } from '../../../domain/thinning.js';
import {
  can,
  defineResource,
  Id,
  Points,
  paging,
  period,
  procedure,
  type Resource,
  router,
} from '../../../platform/procedure/index.js';
import { framesBetween } from '../../../signals/index.js';
import { FLEET, fleetFilter } from '../../accounts/index.js';
import { rangeOf } from '../timeline/queries.js';
import { ChargingSession } from '../timeline/schema.js';
import { CHARGING_READING_SHAPE, ChargingReading, chargerPower, toChargingReading } from './readings.js';

export const chargingSession: Resource = defineResource({
  name: 'charging_session',
  param: 'session_id',
  table: 'charges',
  owner: 'vehicle',
});

const tag = 'Charging';
const BySession = z.object({ session_id: Id });

export const chargingRouter = router({
  list: procedure({
    tag,
    summary: 'List charging sessions, newest first',
    route: 'GET /charging',
    access: can.read(...FLEET),
    graphql: 'chargingSessions',
    relations: [{ on: 'Vehicle', field: 'chargingSessions', args: { vehicle_id: 'id' } }],
  })
    .input(z.object({ ...fleetFilter, ...paging(), ...period }))
    .output(z.array(ChargingSession))
    .query(({ ctx, input }) => ctx.services.charges.list(ctx, input)),

  get: procedure({
    tag,
    summary: 'Get a charging session',
    route: 'GET /charging/{session_id}',
    access: can.read(chargingSession),
    graphql: 'chargingSession',
  })
    .input(BySession)
    .output(ChargingSession)
    .query(
      async ({ ctx, input }) =>
        (await ctx.services.charges.get(ctx, input.session_id)) ?? chargingSession.missing(),
    ),

  telemetry: procedure({
    tag,
    summary: "Get a charging session's curve, from start to end",
    route: 'GET /charging/{session_id}/telemetry',
    access: can.read(chargingSession),
    graphql: 'chargingSessionTelemetry',
    relations: [{ on: 'ChargingSession', field: 'telemetry', args: { session_id: 'id' } }],
  })
    .input(BySession.extend({ points: Points }))
    .output(z.array(ChargingReading))
    .query(async ({ ctx, input }) => {
      const found = (await ctx.services.charges.get(ctx, input.session_id)) ?? chargingSession.missing();
      const { vehicle_id, charger_type } = found;
      const frames = await framesBetween(
        ctx.services.signalLog,
        vehicle_id,
        CHARGING_READING_SHAPE,
        rangeOf(found),
      );
      return thin(frames, input.points, ({ values }) => chargerPower(values, charger_type)).map((frame) =>
        toChargingReading(frame, charger_type),
      );
    }),
});
