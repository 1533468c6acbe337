import { z } from 'zod';
import { defineError } from '../../../domain/errors.js';
import { formatTimestamp } from '../../../domain/time.js';
import {
  type CallContext,
  can,
  Id,
  Message,
  paging,
  period,
  periodBounds,
  procedure,
  router,
  visible,
} from '../../../platform/procedure/index.js';
import { hashToken, newToken } from '../../../platform/tokens.js';
import { vehicle } from '../../accounts/index.js';
import { channel } from '../../notify/index.js';
import { badField } from '../command-queue/command-action.js';
import { PRESETS } from './presets.js';
import { assess } from './runs.js';
import {
  Automation,
  AutomationInput,
  type AutomationRow,
  automation,
  DryRun,
  Preset,
  Run,
  triggerRule,
} from './schema.js';
import { actionsOf, load, save, toAutomation, withdraw } from './store.js';
import { triggerByWebhook, WEBHOOK_RUNS_PER_HOUR } from './triggers.js';

const noSuchWebhook = defineError(
  'automation_webhook_not_found',
  404,
  'No enabled automation has this token.',
);
const tooManyRuns = defineError(
  'AUTOMATION_RATE_LIMITED',
  429,
  `A webhook starts at most ${WEBHOOK_RUNS_PER_HOUR} runs an hour.`,
);

const tag = 'Automations';
const ById = z.object({ automation_id: Id });
const REFERRED = [visible(vehicle), triggerRule, { ...channel, param: 'channel_ids' }];
const OWN = 'a.owner_id = $1 and ($2::int[] is null or a.vehicle_id = any($2))';
const own = ({ caller }: CallContext): unknown[] => [caller.userId, caller.key?.vehicleIds];

function change(ctx: CallContext, old: AutomationRow, changes: object): Promise<Automation> {
  const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
  return save(ctx, { ...old, actions: actionsOf(ctx.services, old), ...given }, old);
}

export const automationsRouter = router({
  list: procedure({ tag, summary: 'List your automations', route: 'GET /automations', access: can.read() })
    .output(z.array(Automation))
    .query(async ({ ctx }) => {
      const rows = await ctx.services.db.query<AutomationRow>(
        `select * from automations a where ${OWN} order by id`,
        own(ctx),
      );
      return rows.map((row) => toAutomation(ctx.services, row));
    }),

  presets: procedure({
    tag,
    summary: 'List ready-made automations',
    route: 'GET /automations/presets',
    access: can.read(),
  })
    .output(z.array(Preset))
    .query(() => PRESETS),

  history: procedure({
    tag,
    summary: 'List the runs of your automations, newest first',
    route: 'GET /automations/history',
    access: can.read(automation),
  })
    .input(z.object({ automation_id: Id.optional(), ...paging(), ...period }))
    .output(z.array(Run))
    .query(({ ctx, input }) => {
      const { from, to } = periodBounds(input);
      return ctx.services.db.query<Run>(
        `select r.*, a.vehicle_id, (
           select coalesce(json_agg(json_build_object('command', command, 'status', q.status, 'error', error) order by q.id), '[]')
           from command_queue q where run_id = r.id) as commands
         from automation_runs r join automations a on a.id = r.automation_id
         where ${OWN} and ($3::int is null or a.id = $3) and r.triggered_at >= $4 and r.triggered_at < $5
         order by r.id desc limit $6 offset $7`,
        [...own(ctx), input.automation_id, from, to, input.limit, input.offset],
      );
    }),

  create: procedure({
    tag,
    summary: 'Create an automation',
    route: 'POST /automations',
    status: 201,
    access: can.write(...REFERRED),
  })
    .input(AutomationInput)
    .output(Automation)
    .mutation(({ ctx, input }) => save(ctx, input)),

  get: procedure({
    tag,
    summary: 'Get an automation',
    route: 'GET /automations/{automation_id}',
    access: can.read(automation),
    graphql: 'automation',
  })
    .input(ById)
    .output(Automation)
    .query(async ({ ctx, input }) => toAutomation(ctx.services, await load(ctx, input.automation_id))),

  update: procedure({
    tag,
    summary: 'Change an automation',
    description: 'Fields that are left out stay as they are.',
    route: 'PUT /automations/{automation_id}',
    access: can.write(automation, ...REFERRED),
  })
    .input(AutomationInput.partial().extend(ById.shape))
    .output(Automation)
    .mutation(async ({ ctx, input }) => change(ctx, await load(ctx, input.automation_id), input)),

  toggle: procedure({
    tag,
    summary: 'Turn an automation on or off',
    route: 'PATCH /automations/{automation_id}/toggle',
    access: can.write(automation),
  })
    .input(ById.extend({ enabled: z.boolean().optional().describe('Without it, the switch flips') }))
    .output(Automation)
    .mutation(async ({ ctx, input }) => {
      const { services } = ctx;
      const old = await load(ctx, input.automation_id);
      if (input.enabled ?? !old.enabled) return change(ctx, old, { enabled: true });
      // Unchecked, so that it works after its rule, place or rights have gone.
      const [row] = await services.db.transaction(async (tx) => {
        await withdraw(services, tx, old.id);
        return tx.query<AutomationRow>(
          'update automations set enabled = false, next_run_at = null, updated_at = $2 where id = $1 returning *',
          [old.id, formatTimestamp(services.clock.now())],
        );
      });
      return toAutomation(services, row ?? automation.missing());
    }),

  delete: procedure({
    tag,
    summary: 'Delete an automation and its history',
    route: 'DELETE /automations/{automation_id}',
    access: can.write(automation),
  })
    .input(ById)
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      const { id } = await load(ctx, input.automation_id);
      await ctx.services.db.query('delete from automations where id = $1', [id]);
      return { message: 'The automation was deleted.' };
    }),

  testRun: procedure({
    tag,
    summary: 'Show what an automation would do now',
    description: 'Nothing is sent or recorded.',
    route: 'POST /automations/{automation_id}/test-run',
    access: can.write(automation),
  })
    .input(ById)
    .output(DryRun)
    .mutation(async ({ ctx, input }) => assess(ctx.services, await load(ctx, input.automation_id))),

  rotateToken: procedure({
    tag,
    summary: "Replace an automation's webhook token",
    route: 'POST /automations/{automation_id}/rotate-token',
    access: can.write(automation),
    credential: true,
  })
    .input(ById)
    .output(Automation)
    .mutation(async ({ ctx, input }) => {
      const token = newToken('vtw_');
      const [row] = await ctx.services.db.query<AutomationRow>(
        `update automations set token_hash = $2 where id = $1 and trigger = 'webhook' returning *`,
        [input.automation_id, hashToken(token)],
      );
      if (!row) throw badField('trigger', 'Only a webhook trigger has a token');
      return toAutomation(ctx.services, row, token);
    }),

  webhook: procedure({
    tag,
    summary: 'Start an automation by its webhook token',
    route: 'POST /automations/webhook/{token}',
    status: 202,
    errors: [404, 429],
    access: can.anyone('write'),
  })
    .input(z.object({ token: z.string().max(200) }))
    .output(z.object({ run_id: Id }).meta({ id: 'AutomationStarted' }))
    .mutation(async ({ ctx: { services }, input }) => {
      const run = await triggerByWebhook(services, hashToken(input.token));
      if (run === 'unknown') throw noSuchWebhook();
      if (run === 'capped') throw tooManyRuns();
      services.commandQueue.wake();
      return { run_id: run };
    }),
});
