import { addDays, localDate, startOfDay } from '../../../domain/calendar.js';
import { formatTimestamp, MINUTE, type Micros } from '../../../domain/time.js';
import type { RowOf } from '../../../platform/database/index.js';
import { visibleVehicleIds } from '../../../platform/procedure/index.js';
import type { RecurringJob } from '../../../platform/scheduler.js';
import { onSchedule } from '../../../platform/schedules.js';
import { listVehicleIds } from '../../../signals/index.js';
import { ExportJobEntity, ScheduledExportEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { insertJob, type NewJob, UNFINISHED } from './jobs.js';

export type ScheduleNeeds = Needs<'db' | 'bus' | 'clock' | 'queue' | 'settings' | 'directory'>;
export type ScheduleRow = RowOf<typeof ScheduledExportEntity>;

/** The period is counted back from `due`, so a run that downtime delayed leaves nothing out. */
export async function jobOf(needs: ScheduleNeeds, schedule: ScheduleRow, due: Micros): Promise<NewJob> {
  const { id, owner_id, type, format, vehicle_id, group_id, filter, period_days } = schedule;
  const timezone = await needs.settings.timezoneOf(owner_id);
  const caller = await needs.directory.callerFor(owner_id);
  const readable = caller && type !== 'account' ? visibleVehicleIds(caller) : [];
  // A named vehicle that the owner has lost makes the job fail with that reason.
  const ids = await listVehicleIds(needs.db, vehicle_id === null ? readable : [vehicle_id]);
  const members = group_id === null ? ids : await needs.directory.membersOf(group_id);
  return {
    owner_id,
    schedule_id: id,
    type,
    format,
    filter,
    vehicleIds: ids.filter((one) => members.includes(one)),
    ...(period_days !== null && {
      from: formatTimestamp(startOfDay(addDays(localDate(due, timezone), -period_days), timezone)),
      to: formatTimestamp(needs.clock.now()),
    }),
  };
}

/** No run starts while the last is unfinished. */
export const exportSchedules = (needs: ScheduleNeeds): RecurringJob =>
  onSchedule(needs, needs.settings, {
    name: 'scheduled-exports',
    every: MINUTE / 2,
    entity: ScheduledExportEntity,
    async prepare(schedule, due) {
      const { id } = schedule;
      if (await needs.db.em().count(ExportJobEntity, { schedule_id: id, status: UNFINISHED })) return null;
      const job = await jobOf(needs, schedule, due);
      return async (tx) => {
        await tx.update(ScheduledExportEntity, { id }, { last_run_at: formatTimestamp(needs.clock.now()) });
        await insertJob(tx, needs, job);
      };
    },
  });
