import { z } from 'zod';
import { CronExpression, nextRunAt } from '../../../domain/cron.js';
import { formatTimestamp } from '../../../domain/time.js';
import {
  type CallContext,
  can,
  Id,
  Message,
  paging,
  procedure,
  router,
  visible,
} from '../../../platform/procedure/index.js';
import { vehicle } from '../../accounts/index.js';
import { ExportJob, FILE_LIFETIME, queueJob } from './jobs.js';
import { ExportRequest, layoutOf } from './plan.js';
import { jobOf, ScheduledExport, type ScheduleRow, scheduledExport } from './schedules.js';

const common = { tag: 'Export', needsIdentity: true } as const;
const BySchedule = z.object({ schedule_id: Id });

const Fields = ExportRequest.pick({ type: true, format: true }).extend({
  name: z.string().trim().min(1).max(200),
  cron: CronExpression,
  vehicle_id: Id.nullish().describe('Null is every vehicle that you may read at the time'),
  period_days: z
    .int32()
    .min(1)
    .max(3660)
    .nullish()
    .describe('Whole days before the run. Null is all history'),
  keep: z.int32().min(1).max(100).optional().describe('How many files stay. Default 5'),
  enabled: z.boolean().optional().describe('Default true'),
});

const COLUMNS = 'name, cron, timezone, type, format, vehicle_id, period_days, keep, enabled, next_run_at';
const VALUES = '$1, $2, $3, $4, $5, $6, $7, $8, $9, $10';

async function valuesOf(
  { services, caller }: CallContext,
  fields: z.infer<typeof Fields>,
): Promise<unknown[]> {
  const { name, cron, vehicle_id = null, period_days = null, keep = 5, enabled = true } = fields;
  const { type, format } = layoutOf(caller, fields, vehicle_id !== null || period_days !== null);
  const { timezone } = await services.settings.of(caller.userId);
  const next = enabled ? nextRunAt(cron, timezone, services.clock.now()) : null;
  return [name, cron, timezone, type, format, vehicle_id, period_days, keep, enabled, next];
}

function findSchedules(
  { services, caller }: CallContext,
  { id = null, limit = 1, offset = 0 }: { id?: number | null; limit?: number; offset?: number },
): Promise<ScheduleRow[]> {
  return services.db.query(
    `select * from scheduled_exports
     where owner_id = $1 and ($2::int[] is null or vehicle_id = any($2)) and ($3::int is null or id = $3)
     order by id limit $4 offset $5`,
    [caller.userId, caller.key?.vehicleIds ?? null, id, limit, offset],
  );
}

const loadSchedule = async (ctx: CallContext, id: number): Promise<ScheduleRow> =>
  (await findSchedules(ctx, { id }))[0] ?? scheduledExport.missing();

export const scheduledExportsRouter = router({
  list: procedure({
    ...common,
    summary: 'List your scheduled exports',
    route: 'GET /scheduled-exports',
    access: can.read(),
  })
    .input(z.object(paging()))
    .output(z.array(ScheduledExport))
    .query(({ ctx, input }) => findSchedules(ctx, input)),

  get: procedure({
    ...common,
    summary: 'Get a scheduled export',
    route: 'GET /scheduled-exports/{schedule_id}',
    access: can.read(scheduledExport),
    graphql: 'scheduledExport',
  })
    .input(BySchedule)
    .output(ScheduledExport)
    .query(({ ctx, input }) => loadSchedule(ctx, input.schedule_id)),

  create: procedure({
    ...common,
    summary: 'Schedule an export',
    route: 'POST /scheduled-exports',
    status: 201,
    access: can.write(visible(vehicle)),
  })
    .input(Fields)
    .output(ScheduledExport)
    .mutation(async ({ ctx, input }) => {
      const [created] = (await ctx.services.db.query<ScheduleRow>(
        `insert into scheduled_exports (${COLUMNS}, owner_id, created_at) values (${VALUES}, $11, $12) returning *`,
        [...(await valuesOf(ctx, input)), ctx.caller.userId, formatTimestamp(ctx.services.clock.now())],
      )) as [ScheduleRow];
      return created;
    }),

  update: procedure({
    ...common,
    summary: 'Change a scheduled export',
    description: 'A field that is left out stays.',
    route: 'PUT /scheduled-exports/{schedule_id}',
    aliases: ['PATCH /scheduled-exports/{schedule_id}'],
    access: can.write(scheduledExport, visible(vehicle)),
  })
    .input(Fields.partial().extend(BySchedule.shape))
    .output(ScheduledExport)
    .mutation(async ({ ctx, input }) => {
      const changes = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== undefined));
      const values = await valuesOf(ctx, { ...(await loadSchedule(ctx, input.schedule_id)), ...changes });
      const [updated] = await ctx.services.db.query<ScheduleRow>(
        `update scheduled_exports set (${COLUMNS}) = (${VALUES}) where id = $11 returning *`,
        [...values, input.schedule_id],
      );
      return updated ?? scheduledExport.missing();
    }),

  delete: procedure({
    ...common,
    summary: 'Delete a scheduled export',
    description: 'Its files stay for seven more days.',
    route: 'DELETE /scheduled-exports/{schedule_id}',
    access: can.write(scheduledExport),
  })
    .input(BySchedule)
    .output(Message)
    .mutation(async ({ ctx: { services }, input }) => {
      await services.db.transaction(async (tx) => {
        await tx.query(
          `update export_jobs set schedule_id = null,
             expires_at = case when status = 'completed' then $2::timestamptz else expires_at end
           where schedule_id = $1`,
          [input.schedule_id, formatTimestamp(services.clock.now() + FILE_LIFETIME)],
        );
        await tx.query('delete from scheduled_exports where id = $1', [input.schedule_id]);
      });
      return { message: 'Scheduled export deleted' };
    }),

  run: procedure({
    ...common,
    summary: 'Run a scheduled export now',
    route: 'POST /scheduled-exports/{schedule_id}/run',
    status: 202,
    errors: [409],
    access: can.write(scheduledExport),
  })
    .input(BySchedule)
    .output(ExportJob)
    .mutation(async ({ ctx, input }) => {
      const schedule = await loadSchedule(ctx, input.schedule_id);
      return queueJob(ctx.services, await jobOf(ctx.services, schedule, ctx.services.clock.now()));
    }),
});
