import { z } from 'zod';
import { defineError } from '../../../domain/errors.js';
import { defined } from '../../../platform/database/index.js';
import {
  can,
  cursorPaging,
  findPage,
  Id,
  listOrder,
  Message,
  type Procedures,
  period,
  procedureWith,
  referredBy,
  referringTo,
  visible,
  within,
} from '../../../platform/procedure/index.js';
import { FLEET, filteredVehicleIds, fleetFilter, vehicle } from '../../accounts/index.js';
import { geofence } from '../../places/index.js';
import { PlanRunEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import type { Situations } from '../runs/situations.js';
import { ownedBy, type Plans } from './plans.js';
import {
  ChargePlan,
  ChargePlanChange,
  ChargePlanInput,
  ChargePlanRun,
  ChargePlanStatus,
  chargePlan,
  OverrideMode,
} from './schema.js';
import { statusOf } from './status.js';

const procedure = procedureWith({ tag: 'Charge Plans' });
const ById = z.object({ charge_plan_id: Id });
const RUNS = listOrder('charge plan runs', { started_at: 'time desc', id: 'int desc' });

const notRunning = defineError(
  'CHARGE_PLAN_NOT_RUNNING',
  409,
  'The plan is off, or the car is not plugged in at its place.',
);

export const chargePlansRouter = (needs: Needs, plans: Plans, situations: Situations): Procedures => ({
  list: procedure({
    summary: 'List your charge plans',
    route: 'GET /charge-plans',
    relations: [referredBy('charge_plan_id'), referringTo('Vehicle', 'charge_plans', 'vehicle_id')],
    access: can.read(...FLEET),
  })
    .input(z.object(fleetFilter))
    .output(z.array(ChargePlan))
    .query(({ ctx, input }) => plans.list(ctx.caller, filteredVehicleIds(ctx.caller, input))),

  runs: procedure({
    summary: 'List the stays on the cable under your charge plans, newest first',
    route: 'GET /charge-plans/runs',
    relations: [{ on: 'ChargePlan', field: 'runs', args: { charge_plan_id: 'id' } }],
    paged: true,
    access: can.read(chargePlan, ...FLEET),
  })
    .input(z.object({ charge_plan_id: Id.optional(), ...fleetFilter, ...cursorPaging(), ...period }))
    .output(z.array(ChargePlanRun))
    .query(({ ctx, input }) => {
      const own = ownedBy(ctx.caller, filteredVehicleIds(ctx.caller, input));
      const where = defined({ ...own, charge_plan_id: input.charge_plan_id, started_at: within(input) });
      return findPage(ctx, RUNS, input, { db: needs.db, entity: PlanRunEntity, where });
    }),

  create: procedure({
    summary: 'Plan the charging of a car at a place',
    description: 'It needs the right to command the car. If the car is plugged in there, it begins at once.',
    route: 'POST /charge-plans',
    status: 201,
    errors: [409],
    access: can.write(visible(vehicle), geofence),
  })
    .input(ChargePlanInput)
    .output(ChargePlan)
    .mutation(({ ctx, input }) => plans.create(ctx.caller, input)),

  get: procedure({
    summary: 'Get a charge plan',
    route: 'GET /charge-plans/{charge_plan_id}',
    access: can.read(chargePlan),
    graphql: 'chargePlan',
  })
    .input(ById)
    .output(ChargePlan)
    .query(({ ctx, input }) => plans.load(ctx.caller, input.charge_plan_id)),

  update: procedure({
    summary: 'Change a charge plan, or turn it on or off',
    description: 'Fields that are left out stay as they are. Turning it off undoes what it set in the car.',
    route: 'PATCH /charge-plans/{charge_plan_id}',
    errors: [409],
    access: can.write(chargePlan, geofence),
  })
    .input(ChargePlanChange.extend(ById.shape))
    .output(ChargePlan)
    .mutation(({ ctx, input: { charge_plan_id, ...change } }) =>
      plans.update(ctx.caller, charge_plan_id, change),
    ),

  delete: procedure({
    summary: 'Delete a charge plan',
    description: 'What it set in the car is undone. Its runs stay.',
    route: 'DELETE /charge-plans/{charge_plan_id}',
    access: can.write(chargePlan),
  })
    .input(ById)
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      await plans.delete(ctx.caller, input.charge_plan_id);
      return { message: 'The charge plan was deleted.' };
    }),

  status: procedure({
    summary: 'Show what a charge plan is doing, and will do next',
    description: 'It sends nothing to the car.',
    route: 'GET /charge-plans/{charge_plan_id}/status',
    relations: [{ on: 'ChargePlan', field: 'status', args: { charge_plan_id: 'id' } }],
    access: can.read(chargePlan),
  })
    .input(ById)
    .output(ChargePlanStatus)
    .query(async ({ ctx: { caller }, input }) => {
      const plan = await plans.load(caller, input.charge_plan_id);
      await needs.directory.assertMay(caller, plan.vehicle_id, 'viewer');
      return statusOf(needs, situations, plan);
    }),

  override: procedure({
    summary: 'Charge now, or go back to the plan',
    description: 'Charging now lasts until the target is reached or the car is unplugged.',
    route: 'POST /charge-plans/{charge_plan_id}/override',
    errors: [409],
    access: can.write(chargePlan),
  })
    .input(ById.extend({ mode: OverrideMode }))
    .output(ChargePlanStatus)
    .mutation(async ({ ctx: { caller }, input }) => {
      const plan = await plans.load(caller, input.charge_plan_id);
      await plans.assertMayCommand(caller, plan.vehicle_id);
      const status = await statusOf(needs, situations, { ...plan, override: input.mode });
      if (['off', 'away', 'unplugged'].includes(status.phase)) throw notRunning();
      await plans.override(plan, input.mode);
      return status;
    }),
});
