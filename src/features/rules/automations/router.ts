import { z } from 'zod';
import {
  can,
  cursorPaging,
  Id,
  Message,
  type Procedures,
  period,
  procedureWith,
  referredBy,
  referringTo,
  visible,
} from '../../../platform/procedure/index.js';
import { FLEET, filteredVehicleIds, fleetFilter, vehicle } from '../../accounts/index.js';
import { channel } from '../../notify/index.js';
import type { Automations } from './automations.js';
import { PRESETS } from './presets.js';
import type { Runs } from './runs.js';
import { Automation, AutomationInput, automation, DryRun, Preset, Run, triggerRule } from './schema.js';
import type { Triggers } from './triggers.js';

const procedure = procedureWith({ tag: 'Automations' });
const ById = z.object({ automation_id: Id });
const Started = z
  .object({ run_id: Id })
  .meta({ id: 'AutomationStarted', description: 'The run that a trigger began' });
const REFERRED = [visible(vehicle), triggerRule, { ...channel, param: 'channel_ids' }];

export const automationsRouter = (automations: Automations, runs: Runs, triggers: Triggers): Procedures => ({
  list: procedure({
    summary: 'List your automations',
    route: 'GET /automations',
    relations: [
      referredBy('automation_id'),
      referringTo('Vehicle', 'automations', 'vehicle_id'),
      referringTo('AlertRule', 'automations', 'rule_id'),
      referringTo('NotificationChannel', 'automations', 'channel_ids'),
    ],
    access: can.read(...FLEET),
  })
    .input(z.object(fleetFilter))
    .output(z.array(Automation))
    .query(({ ctx, input }) => automations.list(ctx.caller, filteredVehicleIds(ctx.caller, input))),

  presets: procedure({
    summary: 'List ready-made automations',
    route: 'GET /automations/presets',
    access: can.read(),
  })
    .output(z.array(Preset))
    .query(() => PRESETS),

  history: procedure({
    summary: 'List the runs of your automations, newest first',
    route: 'GET /automations/history',
    relations: [{ on: 'Automation', field: 'runs', args: { automation_id: 'id' } }],
    paged: true,
    access: can.read(automation, ...FLEET),
  })
    .input(z.object({ automation_id: Id.optional(), ...fleetFilter, ...cursorPaging(), ...period }))
    .output(z.array(Run))
    .query(({ ctx, input }) => runs.history(ctx, input)),

  create: procedure({
    summary: 'Create an automation',
    route: 'POST /automations',
    status: 201,
    access: can.write(...REFERRED),
  })
    .input(AutomationInput)
    .output(Automation)
    .mutation(({ ctx, input }) => automations.save(ctx.caller, input)),

  get: procedure({
    summary: 'Get an automation',
    route: 'GET /automations/{automation_id}',
    access: can.read(automation),
    graphql: 'automation',
  })
    .input(ById)
    .output(Automation)
    .query(async ({ ctx, input }) =>
      automations.describe(await automations.load(ctx.caller, input.automation_id)),
    ),

  update: procedure({
    summary: 'Change an automation',
    description: 'Fields that are left out stay as they are.',
    route: 'PUT /automations/{automation_id}',
    access: can.write(automation, ...REFERRED),
  })
    .input(AutomationInput.partial().extend(ById.shape))
    .output(Automation)
    .mutation(({ ctx, input }) => automations.update(ctx.caller, input.automation_id, input)),

  toggle: procedure({
    summary: 'Turn an automation on or off',
    route: 'PATCH /automations/{automation_id}/toggle',
    access: can.write(automation),
  })
    .input(ById.extend({ enabled: z.boolean().optional().describe('Without it, the switch flips') }))
    .output(Automation)
    .mutation(({ ctx, input }) => automations.toggle(ctx.caller, input.automation_id, input.enabled)),

  delete: procedure({
    summary: 'Delete an automation and its history',
    route: 'DELETE /automations/{automation_id}',
    access: can.write(automation),
  })
    .input(ById)
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      await automations.delete(ctx.caller, input.automation_id);
      return { message: 'The automation was deleted.' };
    }),

  testRun: procedure({
    summary: 'Show what an automation would do now',
    description:
      'It would not run while it is off, without its rule, or on a day that its schedule leaves out. Nothing is sent or recorded.',
    route: 'POST /automations/{automation_id}/test-run',
    access: can.write(automation),
  })
    .input(ById)
    .output(DryRun)
    .mutation(async ({ ctx, input }) => runs.dryRun(await automations.load(ctx.caller, input.automation_id))),

  run: procedure({
    summary: 'Run an automation now',
    description: 'Whatever its trigger, and even while it is off. Its history tells how the run ends.',
    route: 'POST /automations/{automation_id}/run',
    status: 202,
    errors: [429],
    access: can.write(automation),
  })
    .input(
      ById.extend({ ignore_conditions: z.boolean().optional().describe('Run even if they do not hold') }),
    )
    .output(Started)
    .mutation(async ({ ctx, input }) => {
      const row = await automations.loadToRun(ctx.caller, input.automation_id);
      return { run_id: await triggers.byHand(row, input.ignore_conditions ?? false) };
    }),

  rotateToken: procedure({
    summary: "Replace an automation's webhook token",
    route: 'POST /automations/{automation_id}/rotate-token',
    access: can.write(automation),
    credential: true,
  })
    .input(ById)
    .output(Automation)
    .mutation(({ input }) => automations.rotateToken(input.automation_id)),

  webhook: procedure({
    summary: 'Start an automation by its webhook token',
    route: 'POST /automations/webhook/{token}',
    status: 202,
    errors: [404, 429],
    access: can.anyone('write'),
    foreignInput: true,
  })
    .input(z.object({ token: z.string().max(200) }))
    .output(Started)
    .mutation(async ({ input }) => ({ run_id: await triggers.byWebhook(input.token) })),
});
