import { z } from 'zod';
import { toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { type CallContext, can, Id, type Procedures, procedure } from '../../../platform/procedure/index.js';
import { dateRange, resolveDates, vehicle, type ZonedPeriod } from '../../accounts/index.js';
import { chargingSession } from '../../history/index.js';
import type { Needs } from '../needs.js';
import { batteryReport, capacityHistory, efficiency, setBaseline } from './capacity.js';
import { curveOf } from './curves.js';
import { chargingLosses, latestCharges, vehicleEnergy } from './energy.sql.js';
import {
  BatteryReport,
  CapacityMonth,
  ChargingLosses,
  CurvePoint,
  Efficiency,
  TireTrend,
  VehicleEnergy,
} from './schema.js';
import { tireTrends } from './tires.js';

const ByVehicle = z.object({ vehicle_id: Id });
const InPeriod = ByVehicle.extend(dateRange);

/** A read that is both a query and a field of the vehicle in GraphQL. */
const ofVehicle = (tag: string, graphql: string, field = graphql) => ({
  tag,
  access: can.read(vehicle),
  graphql,
  relations: [{ on: 'Vehicle', field, args: { vehicle_id: 'id' } }],
});

const overPeriod =
  <Result>(
    { db, settings }: Needs<'db' | 'settings'>,
    read: (db: Sql, id: number, range: ZonedPeriod) => Promise<Result>,
  ) =>
  async ({ ctx, input }: { ctx: CallContext; input: z.infer<typeof InPeriod> }): Promise<Result> =>
    read(db, input.vehicle_id, await resolveDates(settings, ctx.caller, input));

export const batteryRouter = (
  needs: Needs<'db' | 'settings' | 'clock' | 'signalLog' | 'charges'>,
): Procedures => ({
  energy: procedure({
    ...ofVehicle('Vehicles', 'vehicleEnergy', 'energy'),
    summary: "Total a vehicle's driving energy",
    route: 'GET /vehicles/{vehicle_id}/energy',
  })
    .input(InPeriod)
    .output(VehicleEnergy)
    .query(overPeriod(needs, vehicleEnergy)),

  report: procedure({
    ...ofVehicle('Vehicles', 'batteryReport', 'battery'),
    summary: "Estimate a battery's capacity, health and range",
    route: 'GET /vehicles/{vehicle_id}/battery',
  })
    .input(ByVehicle)
    .output(BatteryReport)
    .query(({ input }) => batteryReport(needs.db, input.vehicle_id)),

  setOriginal: procedure({
    tag: 'Vehicles',
    summary: "Set a battery's capacity when new",
    route: 'PUT /vehicles/{vehicle_id}/battery',
    access: can.write(vehicle),
  })
    .input(
      ByVehicle.extend({
        original_capacity_wh: z
          .number()
          .min(5_000)
          .max(1_500_000)
          .nullable()
          .describe('Null returns to the measured figure'),
      }),
    )
    .output(BatteryReport)
    .mutation(({ input }) =>
      setBaseline(needs.db, input.vehicle_id, input.original_capacity_wh, needs.clock.now()),
    ),

  history: procedure({
    ...ofVehicle('Vehicles', 'capacityHistory'),
    summary: "List a battery's capacity by month, newest first",
    route: 'GET /vehicles/{vehicle_id}/battery/history',
  })
    .input(InPeriod)
    .output(z.array(CapacityMonth))
    .query(overPeriod(needs, capacityHistory)),

  efficiency: procedure({
    ...ofVehicle('Vehicles', 'efficiency'),
    summary: 'Break consumption down by temperature and speed',
    route: 'GET /vehicles/{vehicle_id}/efficiency',
  })
    .input(InPeriod)
    .output(Efficiency)
    .query(overPeriod(needs, efficiency)),

  losses: procedure({
    ...ofVehicle('Charging', 'chargingLosses'),
    summary: 'Total the energy lost between the grid and the battery',
    route: 'GET /vehicles/{vehicle_id}/charging-losses',
  })
    .input(InPeriod)
    .output(ChargingLosses)
    .query(overPeriod(needs, chargingLosses)),

  curve: procedure({
    ...ofVehicle('Charging', 'chargingCurve'),
    summary: 'Get power by battery level over the latest charges',
    route: 'GET /vehicles/{vehicle_id}/charging-curve',
  })
    .input(
      InPeriod.extend({
        charger_type: z
          .enum(['ac', 'dc'])
          .describe('The kind of charges to draw the curve from')
          .default('dc'),
      }),
    )
    .output(z.array(CurvePoint))
    .query(async ({ ctx, input }) => {
      const range = await resolveDates(needs.settings, ctx.caller, input);
      return curveOf(
        needs.signalLog,
        await latestCharges(needs.db, input.vehicle_id, range, input.charger_type),
      );
    }),

  sessionCurve: procedure({
    tag: 'Charging',
    summary: "Get one charge's power by battery level",
    route: 'GET /charging/{session_id}/curve',
    access: can.read(chargingSession),
    graphql: 'sessionCurve',
    relations: [{ on: 'ChargingSession', field: 'curve', args: { session_id: 'id' } }],
  })
    .input(z.object({ session_id: Id }))
    .output(z.array(CurvePoint))
    .query(async ({ ctx, input }) =>
      curveOf(needs.signalLog, [await needs.charges.get(ctx, input.session_id)]),
    ),

  tireLeaks: procedure({
    ...ofVehicle('Vehicles', 'tireLeaks'),
    summary: 'Look for a slow leak in each tyre',
    route: 'GET /vehicles/{vehicle_id}/tire-leaks',
  })
    .input(ByVehicle.extend({ end_date: dateRange.end_date, to: dateRange.to, timezone: dateRange.timezone }))
    .output(z.array(TireTrend))
    .query(async ({ ctx, input }) => {
      const { to, zone } = await resolveDates(needs.settings, ctx.caller, input);
      const end = to ? toMicros(to) - 1 : needs.clock.now();
      return tireTrends(needs.signalLog, input.vehicle_id, end, zone);
    }),
});
