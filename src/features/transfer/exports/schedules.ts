import { z } from 'zod';
import { addDays, localDate, startOfDay } from '../../../domain/calendar.js';
import { nextRunAt } from '../../../domain/cron.js';
import { formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import {
  defineResource,
  Id,
  type Resource,
  Timestamp,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import { listVehicleIds } from '../../../signals/index.js';
import { exportQueued, insertJob, type NewJob } from './jobs.js';
import { ExportFormat, ExportType, type Layout } from './plan.js';

export const scheduledExport: Resource = defineResource({
  name: 'scheduled_export',
  param: 'schedule_id',
  table: 'scheduled_exports',
  owner: 'user',
});

export const ScheduledExport = z
  .object({
    id: Id,
    name: z.string(),
    cron: z.string(),
    type: ExportType,
    format: ExportFormat,
    vehicle_id: Id.nullable(),
    period_days: z.int32().nullable(),
    keep: z.int32(),
    enabled: z.boolean(),
    next_run_at: Timestamp.nullable(),
    last_run_at: Timestamp.nullable(),
    created_at: Timestamp,
  })
  .meta({ id: 'ScheduledExport' });

export type ScheduleRow = z.infer<typeof ScheduledExport> & Layout & { owner_id: number };

/** The period is counted back from `due`, so a run that downtime delayed leaves nothing out. */
export async function jobOf(services: Services, schedule: ScheduleRow, due: Micros): Promise<NewJob> {
  const { id, owner_id, type, format, vehicle_id, period_days } = schedule;
  const { timezone } = await services.settings.of(owner_id);
  const caller = await services.directory.callerFor(owner_id);
  const readable = caller && type !== 'account' ? visibleVehicleIds(caller) : [];
  return {
    ownerId: owner_id,
    scheduleId: id,
    type,
    format,
    // A named vehicle that the owner has lost makes the job fail with that reason.
    vehicleIds: await listVehicleIds(services.db, vehicle_id === null ? readable : [vehicle_id]),
    ...(period_days !== null && {
      from: formatTimestamp(startOfDay(addDays(localDate(due, timezone), -period_days), timezone)),
      to: formatTimestamp(services.clock.now()),
    }),
  };
}

/** Queues the job when it is due, and works out the next run in the owner's present time zone. */
async function advance(services: Services, schedule: ScheduleRow & { next_run_at: string }): Promise<void> {
  const { id, cron, owner_id, next_run_at } = schedule;
  const now = services.clock.now();
  const { timezone } = await services.settings.of(owner_id);
  const due = toMicros(next_run_at);
  const job = due <= now ? await jobOf(services, schedule, due) : null;
  await services.db.transaction(async (tx) => {
    // Only one replica finds the run that it read still standing.
    const won = await tx.query(
      `update scheduled_exports set next_run_at = $4, timezone = $5, last_run_at = coalesce($6, last_run_at)
       where id = $1 and next_run_at = $2 and cron = $3 returning id`,
      [id, next_run_at, cron, nextRunAt(cron, timezone, now), timezone, job && formatTimestamp(now)],
    );
    if (job && won.length > 0) await insertJob(tx, job, now);
  });
  if (job) services.bus.publish(exportQueued);
}

/** Safe on any number of replicas at once. Missed runs become one, and none starts while the last is unfinished. */
export async function queueDueExports(services: Services): Promise<void> {
  const due = await services.db.query<ScheduleRow & { next_run_at: string }>(
    `select schedule.* from scheduled_exports schedule left join user_settings using (owner_id)
     where (next_run_at <= $1 or next_run_at is not null and document->>'timezone' <> timezone)
       and not exists (select from export_jobs where schedule_id = schedule.id and status in ('pending', 'running'))`,
    [formatTimestamp(services.clock.now())],
  );
  for (const schedule of due)
    await advance(services, schedule).catch((error) =>
      services.log.error({ err: error, schedule: schedule.id }, 'A scheduled export will be tried again'),
    );
}
