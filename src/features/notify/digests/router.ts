import { z } from 'zod';
import { nextRunAt } from '../../../domain/cron.js';
import { formatTimestamp } from '../../../domain/time.js';
import {
  type CallContext,
  can,
  Id,
  Message,
  procedure,
  router,
  visible,
} from '../../../platform/procedure/index.js';
import { vehicle } from '../../accounts/index.js';
import { channel } from '../channels/schema.js';
import { Schedule, ScheduleInput, schedule } from './schema.js';

const tag = 'Notifications';
const ById = z.object({ schedule_id: Id });
const TARGETS = [{ ...channel, param: 'channel_ids' }, visible({ ...vehicle, param: 'vehicle_ids' })];

async function one({ services }: CallContext, sql: string, values: unknown[]): Promise<Schedule> {
  return (await services.db.query<Schedule>(sql, values))[0] ?? schedule.missing();
}

/** A key for some cars must not arrange a digest of the others. */
function withinKey({ caller }: CallContext, ids: number[] | null): number[] | null {
  if (!caller.key?.vehicleIds) return ids;
  return [...(caller.vehicleIds ?? [])].filter((id) => ids?.includes(id) ?? true);
}

export const schedulesRouter = router({
  list: procedure({
    tag,
    summary: 'List your digest schedules',
    route: 'GET /notifications/schedules',
    access: can.read(),
  })
    .output(z.array(Schedule))
    .query(({ ctx }) =>
      ctx.services.db.query<Schedule>('select * from schedules where owner_id = $1 order by id', [
        ctx.caller.userId,
      ]),
    ),

  create: procedure({
    tag,
    summary: 'Schedule a digest of distance, energy and cost',
    route: 'POST /notifications/schedules',
    status: 201,
    access: can.write(...TARGETS),
  })
    .input(ScheduleInput)
    .output(Schedule)
    .mutation(async ({ ctx, input: { name, cron, enabled = true, channel_ids, vehicle_ids = null } }) => {
      const { timezone } = await ctx.services.settings.of(ctx.caller.userId);
      const now = ctx.services.clock.now();
      return one(
        ctx,
        `insert into schedules (owner_id, name, cron, enabled, channel_ids, vehicle_ids, timezone, next_run_at, created_at)
         values ($1, $2, $3, $4, $5, $6, $7, $8, $9) returning *`,
        [
          ctx.caller.userId,
          name,
          cron,
          enabled,
          channel_ids,
          withinKey(ctx, vehicle_ids),
          timezone,
          enabled ? nextRunAt(cron, timezone, now) : null,
          formatTimestamp(now),
        ],
      );
    }),

  get: procedure({
    tag,
    summary: 'Get a digest schedule',
    route: 'GET /notifications/schedules/{schedule_id}',
    access: can.read(schedule),
  })
    .input(ById)
    .output(Schedule)
    .query(({ ctx, input }) => one(ctx, 'select * from schedules where id = $1', [input.schedule_id])),

  update: procedure({
    tag,
    summary: 'Change a digest schedule',
    description: 'Fields that are left out stay as they are.',
    route: 'PUT /notifications/schedules/{schedule_id}',
    access: can.write(schedule, ...TARGETS),
  })
    .input(ScheduleInput.partial().extend(ById.shape))
    .output(Schedule)
    .mutation(async ({ ctx, input }) => {
      const { db, clock, settings } = ctx.services;
      const { timezone } = await settings.of(ctx.caller.userId);
      return db.transaction(async (tx) => {
        const [found] = await tx.query<Schedule>('select * from schedules where id = $1 for update', [
          input.schedule_id,
        ]);
        const old = found ?? schedule.missing();
        const {
          name = old.name,
          cron = old.cron,
          enabled = old.enabled,
          channel_ids = old.channel_ids,
          vehicle_ids = old.vehicle_ids,
        } = input;
        // A change of anything else must not lose a run that is due.
        const retimed = cron !== old.cron || enabled !== old.enabled;
        const next = retimed && enabled ? nextRunAt(cron, timezone, clock.now()) : null;
        const [row] = await tx.query<Schedule>(
          `update schedules set name = $2, cron = $3, enabled = $4, channel_ids = $5, vehicle_ids = $6,
             timezone = $7, next_run_at = $8 where id = $1 returning *`,
          [
            old.id,
            name,
            cron,
            enabled,
            channel_ids,
            withinKey(ctx, vehicle_ids),
            retimed ? timezone : old.timezone,
            retimed ? next : old.next_run_at,
          ],
        );
        return row ?? schedule.missing();
      });
    }),

  delete: procedure({
    tag,
    summary: 'Delete a digest schedule',
    route: 'DELETE /notifications/schedules/{schedule_id}',
    access: can.write(schedule),
  })
    .input(ById)
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      await one(ctx, 'delete from schedules where id = $1 returning *', [input.schedule_id]);
      return { message: 'The schedule was deleted.' };
    }),
});
