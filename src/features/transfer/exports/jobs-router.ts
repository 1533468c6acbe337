import { createReadStream } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { z } from 'zod';
import { defineError } from '../../../domain/errors.js';
import { toMicros } from '../../../domain/time.js';
import {
  type Caller,
  can,
  cursorPaging,
  FileInfo,
  Id,
  Message,
  PERIOD_FIELDS,
  type Procedures,
  period,
  procedureWith,
  sendFile,
  visible,
} from '../../../platform/procedure/index.js';
import { FLEET, fleetFilter, groupFilter, vehicle } from '../../accounts/index.js';
import { geofenceFilter } from '../../history/index.js';
import { ExportJobEntity } from '../entities.js';
import type { ExportNeeds } from '../needs.js';
import { describeFile } from './file.js';
import {
  assertStillReadable,
  exportsChanged,
  findJobs,
  type JobRow,
  pathOf,
  queueJob,
  toJob,
} from './jobs.js';
import { ignoreOtherFilters, planExport } from './plan.js';
import { ExportJob, ExportRequest, exportJob, scheduledExport } from './schema.js';

const procedure = procedureWith({ tag: 'Export' });
const ByJob = z.object({ job_id: Id });

const notReady = defineError('EXPORT_NOT_READY', 409, 'The export has not completed.');
const fileGone = defineError(
  'EXPORT_FILE_GONE',
  410,
  "The export's file is no longer on this server. Export again.",
);

async function loadJob(needs: ExportNeeds, caller: Caller, id: number): Promise<JobRow> {
  return (await findJobs(needs, caller, { id }))[0] ?? exportJob.missing();
}

export const exportJobsRouter = (needs: ExportNeeds): Procedures => ({
  create: procedure({
    summary: 'Start an export in the background',
    route: 'POST /export/jobs',
    status: 202,
    errors: [409],
    // Whoever may read may export, so the viewer role is not refused.
    access: can.manageAccount('write', visible(vehicle), visible(groupFilter), geofenceFilter),
    audited: ['type', 'format', ...PERIOD_FIELDS],
  })
    .input(ExportRequest)
    .output(ExportJob)
    .mutation(async ({ ctx, input }) => {
      ignoreOtherFilters(ctx, input.type, input);
      return queueJob(needs, {
        ...(await planExport(needs, ctx.caller, input)),
        owner_id: ctx.caller.userId,
      });
    }),

  list: procedure({
    summary: 'List your export jobs, newest first',
    description: 'The period is when a job was asked for, and a vehicle is one that its file holds.',
    route: 'GET /export/jobs',
    relations: [{ on: 'ScheduledExport', field: 'jobs', args: { schedule_id: 'id' } }],
    paged: true,
    access: can.read({ ...scheduledExport, filter: true }, ...FLEET),
  })
    .input(
      z.object({
        schedule_id: Id.optional(),
        type: ExportJob.shape.type.optional(),
        status: ExportJob.shape.status.optional(),
        ...fleetFilter,
        ...period,
        ...cursorPaging(),
      }),
    )
    .output(z.array(ExportJob))
    .query(async ({ ctx, input }) => (await findJobs(needs, ctx.caller, input, ctx)).map(toJob)),

  get: procedure({
    summary: "Get an export job's status and progress",
    route: 'GET /export/jobs/{job_id}',
    access: can.read(exportJob),
    graphql: 'exportJob',
  })
    .input(ByJob)
    .output(ExportJob)
    .query(async ({ ctx, input }) => toJob(await loadJob(needs, ctx.caller, input.job_id))),

  download: procedure({
    summary: "Download a completed job's file",
    route: 'GET /export/jobs/{job_id}/download',
    relations: [{ on: 'ExportJob', field: 'file', args: { job_id: 'id' }, when: { status: 'completed' } }],
    transfer: 'download',
    errors: [409, 410],
    access: can.read(exportJob),
  })
    .input(ByJob)
    .output(FileInfo)
    .query(async ({ ctx, input }) => {
      const job = await loadJob(needs, ctx.caller, input.job_id);
      await assertStillReadable(needs, ctx.caller, job);
      if (job.status !== 'completed')
        throw notReady(job.error ? `The export failed: ${job.error}` : `The export is still ${job.status}.`);
      const path = pathOf(needs.config, job);
      const found = await stat(path).catch(() => null);
      if (found?.size !== job.size_bytes) throw fileGone();
      const file = describeFile(job, toMicros(job.created_at));
      return sendFile(ctx, { ...file, size: found.size, open: () => createReadStream(path) });
    }),

  delete: procedure({
    summary: 'Delete an export job and its file, stopping it if it runs',
    route: 'DELETE /export/jobs/{job_id}',
    access: can.manageAccount('write', exportJob),
  })
    .input(ByJob)
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      const job = await loadJob(needs, ctx.caller, input.job_id);
      await needs.db.em().nativeDelete(ExportJobEntity, job.id);
      await rm(pathOf(needs.config, job), { force: true });
      needs.bus.publish(exportsChanged);
      return { message: 'Export deleted' };
    }),
});
