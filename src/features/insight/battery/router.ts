import { z } from 'zod';
import { toMicros } from '../../../domain/time.js';
import { can, Id, periodBounds, procedure, router } from '../../../platform/procedure/index.js';
import { dateRange, resolveDates, vehicle } from '../../accounts/index.js';
import type { ChargingSession } from '../../history/index.js';
import { chargingSession } from '../../history/index.js';
import { batteryReport, capacityHistory, setBaseline } from './capacity.js';
import { curveOf } from './curves.js';
import { chargingLosses, efficiency, vehicleEnergy } from './energy.js';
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

const CURVE_CHARGES = 10;
const ByVehicle = z.object({ vehicle_id: Id });
const InPeriod = ByVehicle.extend(dateRange);

export const batteryRouter = router({
  energy: procedure({
    tag: 'Vehicles',
    summary: "Total a vehicle's driving energy",
    route: 'GET /vehicles/{vehicle_id}/energy',
    access: can.read(vehicle),
    graphql: 'vehicleEnergy',
    relations: [{ on: 'Vehicle', field: 'energy', args: { vehicle_id: 'id' } }],
  })
    .input(InPeriod)
    .output(VehicleEnergy)
    .query(async ({ ctx, input }) =>
      vehicleEnergy(
        ctx.services.db,
        input.vehicle_id,
        await resolveDates(ctx.services.settings, ctx.caller, input),
      ),
    ),

  report: procedure({
    tag: 'Vehicles',
    summary: "Estimate a battery's capacity, health and range",
    route: 'GET /vehicles/{vehicle_id}/battery',
    access: can.read(vehicle),
    graphql: 'batteryReport',
    relations: [{ on: 'Vehicle', field: 'battery', args: { vehicle_id: 'id' } }],
  })
    .input(ByVehicle)
    .output(BatteryReport)
    .query(({ ctx, input }) => batteryReport(ctx.services.db, input.vehicle_id)),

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
    .mutation(async ({ ctx, input }) => {
      await setBaseline(ctx.services.db, input.vehicle_id, input.original_capacity_wh);
      return batteryReport(ctx.services.db, input.vehicle_id);
    }),

  history: procedure({
    tag: 'Vehicles',
    summary: "List a battery's capacity by month, newest first",
    route: 'GET /vehicles/{vehicle_id}/battery/history',
    access: can.read(vehicle),
    graphql: 'capacityHistory',
    relations: [{ on: 'Vehicle', field: 'capacityHistory', args: { vehicle_id: 'id' } }],
  })
    .input(InPeriod)
    .output(z.array(CapacityMonth))
    .query(async ({ ctx, input }) =>
      capacityHistory(
        ctx.services.db,
        input.vehicle_id,
        await resolveDates(ctx.services.settings, ctx.caller, input),
      ),
    ),

  efficiency: procedure({
    tag: 'Vehicles',
    summary: 'Break consumption down by temperature and speed',
    route: 'GET /vehicles/{vehicle_id}/efficiency',
    access: can.read(vehicle),
    graphql: 'efficiency',
    relations: [{ on: 'Vehicle', field: 'efficiency', args: { vehicle_id: 'id' } }],
  })
    .input(InPeriod)
    .output(Efficiency)
    .query(async ({ ctx, input }) =>
      efficiency(
        ctx.services.db,
        input.vehicle_id,
        await resolveDates(ctx.services.settings, ctx.caller, input),
      ),
    ),

  losses: procedure({
    tag: 'Charging',
    summary: 'Total the energy lost between the grid and the battery',
    route: 'GET /vehicles/{vehicle_id}/charging-losses',
    access: can.read(vehicle),
    graphql: 'chargingLosses',
    relations: [{ on: 'Vehicle', field: 'chargingLosses', args: { vehicle_id: 'id' } }],
  })
    .input(InPeriod)
    .output(ChargingLosses)
    .query(async ({ ctx, input }) =>
      chargingLosses(
        ctx.services.db,
        input.vehicle_id,
        await resolveDates(ctx.services.settings, ctx.caller, input),
      ),
    ),

  curve: procedure({
    tag: 'Charging',
    summary: 'Get power by battery level over the latest charges',
    route: 'GET /vehicles/{vehicle_id}/charging-curve',
    access: can.read(vehicle),
    graphql: 'chargingCurve',
    relations: [{ on: 'Vehicle', field: 'chargingCurve', args: { vehicle_id: 'id' } }],
  })
    .input(InPeriod.extend({ charger_type: z.enum(['ac', 'dc']).default('dc') }))
    .output(z.array(CurvePoint))
    .query(async ({ ctx, input }) => {
      const { from, to } = periodBounds(await resolveDates(ctx.services.settings, ctx.caller, input));
      const latest = await ctx.services.db.query<ChargingSession>(
        `select * from charges where vehicle_id = $1 and started_at >= $2 and started_at < $3
           and charger_type = $4 and not inferred order by started_at desc limit ${CURVE_CHARGES}`,
        [input.vehicle_id, from, to, input.charger_type],
      );
      return curveOf(ctx.services.signalLog, latest);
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
      curveOf(ctx.services.signalLog, [
        (await ctx.services.charges.get(ctx, input.session_id)) ?? chargingSession.missing(),
      ]),
    ),

  tireLeaks: procedure({
    tag: 'Vehicles',
    summary: 'Look for a slow leak in each tyre',
    route: 'GET /vehicles/{vehicle_id}/tire-leaks',
    access: can.read(vehicle),
    graphql: 'tireLeaks',
    relations: [{ on: 'Vehicle', field: 'tireLeaks', args: { vehicle_id: 'id' } }],
  })
    .input(ByVehicle.extend({ end_date: dateRange.end_date, timezone: dateRange.timezone }))
    .output(z.array(TireTrend))
    .query(async ({ ctx, input }) => {
      const { to, zone } = await resolveDates(ctx.services.settings, ctx.caller, input);
      const end = to ? toMicros(to) - 1 : ctx.services.clock.now();
      return tireTrends(ctx.services.signalLog, input.vehicle_id, end, zone);
    }),
});
