import { z } from 'zod';
import {
  can,
  Id,
  Message,
  type Procedures,
  paging,
  procedure,
  visible,
} from '../../../platform/procedure/index.js';
import { vehicle } from '../../accounts/index.js';
import { queueJob } from './jobs.js';
import {
  changeSchedule,
  createSchedule,
  deleteSchedule,
  findSchedules,
  jobOf,
  loadSchedule,
  type ScheduleNeeds,
} from './schedules.js';
import { ExportJob, ScheduledExport, ScheduleFields, scheduledExport } from './schema.js';

const common = { tag: 'Export', needsIdentity: true } as const;
const BySchedule = z.object({ schedule_id: Id });

export const scheduledExportsRouter = (needs: ScheduleNeeds): Procedures => ({
  list: procedure({
    ...common,
    summary: 'List your scheduled exports',
    route: 'GET /scheduled-exports',
    access: can.read(),
  })
    .input(z.object(paging()))
    .output(z.array(ScheduledExport))
    .query(({ ctx, input }) => findSchedules(needs, ctx.caller, input)),

  get: procedure({
    ...common,
    summary: 'Get a scheduled export',
    route: 'GET /scheduled-exports/{schedule_id}',
    access: can.read(scheduledExport),
    graphql: 'scheduledExport',
  })
    .input(BySchedule)
    .output(ScheduledExport)
    .query(({ ctx, input }) => loadSchedule(needs, ctx.caller, input.schedule_id)),

  create: procedure({
    ...common,
    summary: 'Schedule an export',
    route: 'POST /scheduled-exports',
    status: 201,
    access: can.write(visible(vehicle)),
  })
    .input(ScheduleFields)
    .output(ScheduledExport)
    .mutation(({ ctx, input }) => createSchedule(needs, ctx.caller, input)),

  update: procedure({
    ...common,
    summary: 'Change a scheduled export',
    description: 'A field that is left out stays.',
    route: 'PUT /scheduled-exports/{schedule_id}',
    aliases: ['PATCH /scheduled-exports/{schedule_id}'],
    access: can.write(scheduledExport, visible(vehicle)),
  })
    .input(ScheduleFields.partial().extend(BySchedule.shape))
    .output(ScheduledExport)
    .mutation(({ ctx, input }) => changeSchedule(needs, ctx.caller, input.schedule_id, input)),

  delete: procedure({
    ...common,
    summary: 'Delete a scheduled export',
    description: 'Its files stay for seven more days.',
    route: 'DELETE /scheduled-exports/{schedule_id}',
    access: can.write(scheduledExport),
  })
    .input(BySchedule)
    .output(Message)
    .mutation(async ({ input }) => {
      await deleteSchedule(needs, input.schedule_id);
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
      const schedule = await loadSchedule(needs, ctx.caller, input.schedule_id);
      return queueJob(needs, await jobOf(needs, schedule, needs.clock.now()));
    }),
});
