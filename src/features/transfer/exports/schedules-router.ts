import { z } from 'zod';
import { nextRunAt } from '../../../domain/cron.js';
import { formatTimestamp } from '../../../domain/time.js';
import { defined, type Where } from '../../../platform/database/index.js';
import {
  type Caller,
  can,
  cursorPaging,
  findPage,
  Id,
  listOrder,
  Message,
  type Procedures,
  procedureWith,
  visible,
} from '../../../platform/procedure/index.js';
import { group, stillMissing, vehicle } from '../../accounts/index.js';
import { geofence } from '../../history/index.js';
import { ExportJobEntity, ScheduledExportEntity } from '../entities.js';
import { FILE_LIFETIME, queueJob } from './jobs.js';
import { filterOf, ignoreOtherFilters, layoutOf } from './plan.js';
import { jobOf, type ScheduleNeeds, type ScheduleRow } from './schedules.js';
import { ExportJob, ScheduledExport, ScheduleFields, scheduledExport } from './schema.js';

const procedure = procedureWith({ tag: 'Export', needsIdentity: true });
const BySchedule = z.object({ schedule_id: Id });

const ORDER = listOrder('scheduled exports', { id: 'int asc' });

/** A key that is limited to some vehicles sees only the schedules of those. */
export function visibleTo({ userId, key }: Caller): Where<ScheduleRow> {
  return { owner_id: userId, ...(key?.vehicleIds && { vehicle_id: { $in: key.vehicleIds } }) };
}

async function loadSchedule({ db }: ScheduleNeeds, caller: Caller, id: number): Promise<ScheduleRow> {
  const found = await db.em().findOne(ScheduledExportEntity, { $and: [{ id }, visibleTo(caller)] });
  return found ?? scheduledExport.missing();
}

async function columnsOf(
  { settings, clock }: ScheduleNeeds,
  caller: Caller,
  fields: ScheduleFields,
): Promise<Omit<ScheduleRow, 'id' | 'owner_id' | 'last_run_at' | 'created_at' | 'missing'>> {
  const {
    name,
    cron,
    vehicle_id = null,
    group_id = null,
    period_days = null,
    keep = 5,
    enabled = true,
  } = fields;
  const layout = layoutOf(caller, fields, (vehicle_id ?? group_id ?? period_days) !== null);
  const filter = filterOf(layout.type, fields);
  const timezone = await settings.timezoneOf(caller.userId);
  const next_run_at = nextRunAt(enabled ? cron : null, timezone, clock.now());
  return {
    name,
    cron,
    timezone,
    ...layout,
    vehicle_id,
    group_id,
    filter,
    period_days,
    keep,
    enabled,
    next_run_at,
  };
}

export async function changeSchedule(
  needs: ScheduleNeeds,
  caller: Caller,
  id: number,
  changes: Partial<ScheduleFields>,
): Promise<ScheduleRow> {
  const old = await loadSchedule(needs, caller, id);
  const columns = await columnsOf(needs, caller, { ...old, ...old.filter, ...defined(changes) });
  const replaced = { geofence: columns.filter.geofence_id, group: columns.group_id ?? columns.vehicle_id };
  const missing = stillMissing(old.missing, replaced, columns.enabled);
  const [row] = await needs.db.update(ScheduledExportEntity, { id }, { ...columns, missing });
  return row ?? scheduledExport.missing();
}

export const scheduledExportsRouter = (needs: ScheduleNeeds): Procedures => ({
  list: procedure({
    summary: 'List your scheduled exports',
    route: 'GET /scheduled-exports',
    paged: true,
    access: can.read(),
  })
    .input(z.object(cursorPaging()))
    .output(z.array(ScheduledExport))
    .query(({ ctx, input }) =>
      findPage(ctx, ORDER, input, {
        db: needs.db,
        entity: ScheduledExportEntity,
        where: visibleTo(ctx.caller),
      }),
    ),

  get: procedure({
    summary: 'Get a scheduled export',
    route: 'GET /scheduled-exports/{schedule_id}',
    relations: [{ on: 'ExportJob', field: 'schedule', args: { schedule_id: 'schedule_id' } }],
    access: can.read(scheduledExport),
    graphql: 'scheduledExport',
  })
    .input(BySchedule)
    .output(ScheduledExport)
    .query(({ ctx, input }) => loadSchedule(needs, ctx.caller, input.schedule_id)),

  create: procedure({
    summary: 'Schedule an export',
    route: 'POST /scheduled-exports',
    status: 201,
    access: can.write(visible(vehicle), visible(group), geofence),
  })
    .input(ScheduleFields)
    .output(ScheduledExport)
    .mutation(async ({ ctx, input }) => {
      const { caller } = ctx;
      ignoreOtherFilters(ctx, input.type, input);
      const origin = { owner_id: caller.userId, created_at: formatTimestamp(needs.clock.now()) };
      return needs.db.insert(ScheduledExportEntity, {
        ...(await columnsOf(needs, caller, input)),
        ...origin,
      });
    }),

  update: procedure({
    summary: 'Change a scheduled export',
    description: 'A field that is left out stays.',
    route: 'PUT /scheduled-exports/{schedule_id}',
    aliases: ['PATCH /scheduled-exports/{schedule_id}'],
    access: can.write(scheduledExport, visible(vehicle), visible(group), geofence),
  })
    .input(ScheduleFields.partial().extend(BySchedule.shape))
    .output(ScheduledExport)
    .mutation(async ({ ctx, input: { schedule_id: id, ...changes } }) => {
      const old = await loadSchedule(needs, ctx.caller, id);
      const fields = { ...old, ...old.filter, ...defined(changes) };
      ignoreOtherFilters(ctx, fields.type, fields);
      return changeSchedule(needs, ctx.caller, id, changes);
    }),

  delete: procedure({
    summary: 'Delete a scheduled export',
    description: 'Its files stay for seven more days.',
    route: 'DELETE /scheduled-exports/{schedule_id}',
    access: can.write(scheduledExport),
  })
    .input(BySchedule)
    .output(Message)
    .mutation(async ({ input: { schedule_id } }) => {
      await needs.db.transaction(async (tx) => {
        // Released first, so that a job which completes meanwhile gets its expiry one way or the other.
        const jobs = await tx.update(ExportJobEntity, { schedule_id }, { schedule_id: null });
        const kept = jobs.filter(({ status }) => status === 'completed').map(({ id }) => id);
        const expires_at = formatTimestamp(needs.clock.now() + FILE_LIFETIME);
        await tx.update(ExportJobEntity, { id: kept }, { expires_at });
        await tx.em().nativeDelete(ScheduledExportEntity, schedule_id);
      });
      return { message: 'Scheduled export deleted' };
    }),

  run: procedure({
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
      stillMissing(schedule.missing, {}, true);
      return queueJob(needs, await jobOf(needs, schedule, needs.clock.now()));
    }),
});
