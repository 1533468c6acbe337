import { z } from 'zod';
import { CronExpression } from '../../../domain/cron.js';
import { defineResource, Id, type Resource, Timestamp } from '../../../platform/procedure/index.js';
import { Missing } from '../../accounts/index.js';

export const schedule: Resource = defineResource({ name: 'schedule', owner: 'user' });

const Ids = z.array(Id).max(1000).nullable();

export const ScheduleInput = z.object({
  name: z.string().trim().min(1).max(200),
  cron: CronExpression,
  enabled: z.boolean().optional(),
  channel_ids: Ids.optional().describe('Null is all your channels, and empty is none'),
  vehicle_ids: Ids.optional().describe('Null is every car that you can see'),
});
export type ScheduleInput = z.infer<typeof ScheduleInput>;

export const Schedule = z
  .object({
    id: Id,
    name: z.string(),
    cron: z.string(),
    enabled: z.boolean(),
    channel_ids: Ids,
    vehicle_ids: Ids,
    missing: Missing,
    timezone: z.string(),
    next_run_at: Timestamp.nullable(),
    last_run_at: Timestamp.nullable(),
    created_at: Timestamp,
  })
  .meta({ id: 'NotificationSchedule', description: 'A digest that is sent on a schedule' });
