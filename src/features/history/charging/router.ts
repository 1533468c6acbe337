import { z } from 'zod';
import {
  can,
  cursorPaging,
  Id,
  Points,
  type Procedures,
  period,
  procedureWith,
} from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import { chargeSelection } from '../records/selection.js';
import { chargingSession, geofenceFilter } from '../resources.js';
import type { RecordReader } from '../timeline/queries.js';
import { ChargingSession } from '../timeline/schema.js';
import { ChargingReading, chargingReadings } from './readings.js';

const procedure = procedureWith({ tag: 'Charging' });
const BySession = z.object({ session_id: Id });

export const chargingRouter = (
  { signalLog }: Needs<'signalLog'>,
  charges: RecordReader<ChargingSession>,
): Procedures => ({
  list: procedure({
    summary: 'List charging sessions, by default newest first',
    route: 'GET /charging',
    paged: true,
    access: can.read(...FLEET, geofenceFilter),
    graphql: 'chargingSessions',
    relations: [
      { on: 'Geofence', field: 'chargingSessions', args: { geofence_id: 'id' } },
      {
        on: 'Trip',
        field: 'chargingSessions',
        args: { vehicle_id: 'vehicle_id', from: 'started_at', to: 'ended_at' },
        optional: ['to'],
      },
      { on: 'Group', field: 'chargingSessions', args: { group_id: 'id' } },
      { on: 'Vehicle', field: 'chargingSessions', args: { vehicle_id: 'id' } },
    ],
  })
    .input(z.object({ ...fleetFilter, ...cursorPaging(), ...period, ...chargeSelection }))
    .output(z.array(ChargingSession))
    .query(({ ctx, input }) => charges.list(ctx, input)),

  get: procedure({
    summary: 'Get a charging session',
    route: 'GET /charging/{session_id}',
    relations: [
      { on: 'ChargeEvent', field: 'record', args: { session_id: 'id' } },
      {
        on: 'DiaryEntry',
        field: 'chargingSession',
        args: { session_id: 'record_id' },
        when: { kind: 'charge' },
      },
      { on: 'RepairRecord', field: 'chargingSession', args: { session_id: 'id' }, when: { kind: 'charge' } },
    ],
    access: can.read(chargingSession),
    graphql: 'chargingSession',
  })
    .input(BySession)
    .output(ChargingSession)
    .query(({ ctx, input }) => charges.get(ctx, input.session_id)),

  telemetry: procedure({
    summary: "Get a charging session's curve, from start to end",
    route: 'GET /charging/{session_id}/telemetry',
    access: can.read(chargingSession),
    graphql: 'chargingSessionTelemetry',
    relations: [{ on: 'ChargingSession', field: 'telemetry', args: { session_id: 'id' } }],
  })
    .input(BySession.extend({ points: Points }))
    .output(z.array(ChargingReading))
    .query(async ({ ctx, input }) =>
      chargingReadings(signalLog, await charges.get(ctx, input.session_id), input.points),
    ),
});
