import { addDays, localDate, startOfDay } from '../../../domain/calendar.js';
import { nextRunAt } from '../../../domain/cron.js';
import { formatTimestamp, MINUTE, type Micros } from '../../../domain/time.js';
import { defined, type RowOf } from '../../../platform/database/index.js';
import { type Caller, visibleVehicleIds } from '../../../platform/procedure/index.js';
import type { RecurringJob } from '../../../platform/scheduler.js';
import { onSchedule } from '../../../platform/schedules.js';
import { listVehicleIds } from '../../../signals/index.js';
import { ExportJobEntity, ScheduledExportEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { FILE_LIFETIME, insertJob, type NewJob, UNFINISHED } from './jobs.js';
import { layoutOf } from './plan.js';
import { type ScheduleFields, scheduledExport } from './schema.js';

export type ScheduleNeeds = Needs<'db' | 'bus' | 'clock' | 'queue' | 'settings' | 'directory'>;
type ScheduleRow = RowOf<typeof ScheduledExportEntity>;

export function findSchedules(
  { db }: ScheduleNeeds,
  { userId, key }: Caller,
  { limit, offset, ...filter }: { id?: number; limit?: number; offset?: number },
): Promise<ScheduleRow[]> {
  const where = {
    ...filter,
    owner_id: userId,
    ...(key?.vehicleIds && { vehicle_id: { $in: key.vehicleIds } }),
  };
  return db.em().find(ScheduledExportEntity, where, { orderBy: { id: 'asc' }, limit, offset });
}

export async function loadSchedule(needs: ScheduleNeeds, caller: Caller, id: number): Promise<ScheduleRow> {
  return (await findSchedules(needs, caller, { id }))[0] ?? scheduledExport.missing();
}

async function columnsOf(
  { settings, clock }: ScheduleNeeds,
  caller: Caller,
  fields: ScheduleFields,
): Promise<Omit<ScheduleRow, 'id' | 'owner_id' | 'last_run_at' | 'created_at'>> {
  const { name, cron, vehicle_id = null, period_days = null, keep = 5, enabled = true } = fields;
  const layout = layoutOf(caller, fields, vehicle_id !== null || period_days !== null);
  const timezone = await settings.timezoneOf(caller.userId);
  const next_run_at = nextRunAt(enabled ? cron : null, timezone, clock.now());
  return { name, cron, timezone, ...layout, vehicle_id, period_days, keep, enabled, next_run_at };
}

export async function createSchedule(
  needs: ScheduleNeeds,
  caller: Caller,
  fields: ScheduleFields,
): Promise<ScheduleRow> {
  const origin = { owner_id: caller.userId, created_at: formatTimestamp(needs.clock.now()) };
  return needs.db.insert(ScheduledExportEntity, { ...(await columnsOf(needs, caller, fields)), ...origin });
}

export async function changeSchedule(
  needs: ScheduleNeeds,
  caller: Caller,
  id: number,
  changes: Partial<ScheduleFields>,
): Promise<ScheduleRow> {
  const columns = await columnsOf(needs, caller, {
    ...(await loadSchedule(needs, caller, id)),
    ...defined(changes),
  });
  return (await needs.db.update(ScheduledExportEntity, { id }, columns))[0] ?? scheduledExport.missing();
}

export function deleteSchedule({ db, clock }: ScheduleNeeds, id: number): Promise<void> {
  return db.transaction(async (tx) => {
    // Released first, so that a job which completes meanwhile gets its expiry one way or the other.
    const jobs = await tx.update(ExportJobEntity, { schedule_id: id }, { schedule_id: null });
    const expires_at = formatTimestamp(clock.now() + FILE_LIFETIME);
    await tx.update(ExportJobEntity, { id: jobs.map((job) => job.id), status: 'completed' }, { expires_at });
    await tx.em().nativeDelete(ScheduledExportEntity, id);
  });
}

/** The period is counted back from `due`, so a run that downtime delayed leaves nothing out. */
export async function jobOf(needs: ScheduleNeeds, schedule: ScheduleRow, due: Micros): Promise<NewJob> {
  const { id, owner_id, type, format, vehicle_id, period_days } = schedule;
  const timezone = await needs.settings.timezoneOf(owner_id);
  const caller = await needs.directory.callerFor(owner_id);
  const readable = caller && type !== 'account' ? visibleVehicleIds(caller) : [];
  return {
    ownerId: owner_id,
    scheduleId: id,
    type,
    format,
    // A named vehicle that the owner has lost makes the job fail with that reason.
    vehicleIds: await listVehicleIds(needs.db, vehicle_id === null ? readable : [vehicle_id]),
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
