import { z } from 'zod';
import {
  can,
  Id,
  Message,
  type Procedures,
  procedureWith,
  referringTo,
  visible,
} from '../../../platform/procedure/index.js';
import { vehicle } from '../../accounts/index.js';
import { channel } from '../channels/schema.js';
import { DigestEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import type { Digests } from './digests.js';
import { Schedule, ScheduleInput, schedule } from './schema.js';

const procedure = procedureWith({ tag: 'Notifications' });
const ById = z.object({ schedule_id: Id });
const TARGETS = [{ ...channel, param: 'channel_ids' }, visible({ ...vehicle, param: 'vehicle_ids' })];

export const digestsRouter = ({ db }: Needs<'db'>, digests: Digests): Procedures => ({
  list: procedure({
    summary: 'List your digest schedules',
    route: 'GET /notifications/schedules',
    relations: [
      referringTo('NotificationChannel', 'schedules', 'channel_ids'),
      referringTo('Vehicle', 'notification_schedules', 'vehicle_ids'),
    ],
    access: can.read(),
  })
    .output(z.array(Schedule))
    .query(({ ctx }) =>
      db.em().find(DigestEntity, { owner_id: ctx.caller.userId }, { orderBy: { id: 'asc' } }),
    ),

  create: procedure({
    summary: 'Schedule a digest of distance, energy and cost',
    route: 'POST /notifications/schedules',
    status: 201,
    access: can.write(...TARGETS),
  })
    .input(ScheduleInput)
    .output(Schedule)
    .mutation(({ ctx, input }) => digests.create(ctx.caller, input)),

  get: procedure({
    summary: 'Get a digest schedule',
    route: 'GET /notifications/schedules/{schedule_id}',
    access: can.read(schedule),
  })
    .input(ById)
    .output(Schedule)
    .query(
      async ({ input }) => (await db.em().findOne(DigestEntity, input.schedule_id)) ?? schedule.missing(),
    ),

  update: procedure({
    summary: 'Change a digest schedule',
    description: 'Fields that are left out stay as they are.',
    route: 'PUT /notifications/schedules/{schedule_id}',
    access: can.write(schedule, ...TARGETS),
  })
    .input(ScheduleInput.partial().extend(ById.shape))
    .output(Schedule)
    .mutation(({ ctx, input: { schedule_id, ...change } }) =>
      digests.update(ctx.caller, schedule_id, change),
    ),

  delete: procedure({
    summary: 'Delete a digest schedule',
    route: 'DELETE /notifications/schedules/{schedule_id}',
    access: can.write(schedule),
  })
    .input(ById)
    .output(Message)
    .mutation(async ({ input }) => {
      await db.em().nativeDelete(DigestEntity, input.schedule_id);
      return { message: 'The schedule was deleted.' };
    }),
});
