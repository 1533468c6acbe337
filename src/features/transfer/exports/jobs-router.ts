import { z } from 'zod';
import {
  can,
  FileInfo,
  Id,
  Message,
  type Procedures,
  paging,
  procedure,
  sendFile,
  visible,
} from '../../../platform/procedure/index.js';
import { vehicle } from '../../accounts/index.js';
import type { ExportNeeds } from '../needs.js';
import { deleteJob, fileOf, findJobs, loadJob, queueJob, toJob } from './jobs.js';
import { planExport } from './plan.js';
import { ExportJob, ExportRequest, exportJob, scheduledExport } from './schema.js';

const tag = 'Export';
const ByJob = z.object({ job_id: Id });

export const exportJobsRouter = (needs: ExportNeeds): Procedures => ({
  create: procedure({
    tag,
    summary: 'Start an export in the background',
    route: 'POST /export/jobs',
    status: 202,
    errors: [409],
    // Whoever may read may export, so the viewer role is not refused.
    access: can.manageAccount('write', visible(vehicle)),
    audited: ['type', 'format', 'start', 'end'],
  })
    .input(ExportRequest)
    .output(ExportJob)
    .mutation(async ({ ctx: { caller }, input }) =>
      queueJob(needs, { ...(await planExport(needs, caller, input)), ownerId: caller.userId }),
    ),

  list: procedure({
    tag,
    summary: 'List your export jobs, newest first',
    route: 'GET /export/jobs',
    access: can.read({ ...scheduledExport, filter: true }),
  })
    .input(z.object({ schedule_id: Id.optional(), ...paging() }))
    .output(z.array(ExportJob))
    .query(async ({ ctx, input }) => (await findJobs(needs, ctx.caller, input)).map(toJob)),

  get: procedure({
    tag,
    summary: "Get an export job's status and progress",
    route: 'GET /export/jobs/{job_id}',
    access: can.read(exportJob),
    graphql: 'exportJob',
  })
    .input(ByJob)
    .output(ExportJob)
    .query(async ({ ctx, input }) => toJob(await loadJob(needs, ctx.caller, input.job_id))),

  download: procedure({
    tag,
    summary: "Download a completed job's file",
    route: 'GET /export/jobs/{job_id}/download',
    transfer: 'download',
    errors: [409, 410],
    access: can.read(exportJob),
  })
    .input(ByJob)
    .output(FileInfo)
    .query(async ({ ctx, input }) =>
      sendFile(ctx, await fileOf(needs, ctx.caller, await loadJob(needs, ctx.caller, input.job_id))),
    ),

  delete: procedure({
    tag,
    summary: 'Delete an export job and its file, stopping it if it runs',
    route: 'DELETE /export/jobs/{job_id}',
    access: can.manageAccount('write', exportJob),
  })
    .input(ByJob)
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      await deleteJob(needs, await loadJob(needs, ctx.caller, input.job_id));
      return { message: 'Export deleted' };
    }),
});
