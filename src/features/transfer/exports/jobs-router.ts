import { createReadStream } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { z } from 'zod';
import { defineError } from '../../../domain/errors.js';
import { formatTimestamp, toMicros } from '../../../domain/time.js';
import {
  type CallContext,
  can,
  defineResource,
  FileInfo,
  Id,
  Message,
  paging,
  procedure,
  type Resource,
  router,
  sendFile,
  visible,
} from '../../../platform/procedure/index.js';
import { vehicle } from '../../accounts/index.js';
import { describeFile } from './file.js';
import {
  assertStillReadable,
  ExportJob,
  exportsDeleted,
  JOB_COLUMNS,
  type JobRow,
  pathOf,
  queueJob,
} from './jobs.js';
import { ExportRequest, planExport } from './plan.js';
import { scheduledExport } from './schedules.js';

const exportJob: Resource = defineResource({
  name: 'export_job',
  param: 'job_id',
  table: 'export_jobs',
  owner: 'user',
});

const notReady = defineError('EXPORT_NOT_READY', 409, 'The export has not completed.');
const fileGone = defineError(
  'EXPORT_FILE_GONE',
  410,
  "The export's file is not in this server's DATA_DIR. Export again.",
);

const tag = 'Export';
const ByJob = z.object({ job_id: Id });

/** A key that is limited to some vehicles sees only the jobs that stay within them. */
function findJobs(
  { services, caller }: CallContext,
  query: { job_id?: number; schedule_id?: number | undefined; limit?: number; offset?: number },
): Promise<JobRow[]> {
  const { job_id = null, schedule_id = null, limit = 1, offset = 0 } = query;
  return services.db.query(
    `select ${JOB_COLUMNS} from export_jobs
     where owner_id = $1 and (expires_at is null or expires_at > $2)
       and ($3::int[] is null or type <> 'account' and vehicle_ids <@ $3)
       and ($4::int is null or id = $4) and ($5::int is null or schedule_id = $5)
     order by id desc limit $6 offset $7`,
    [
      caller.userId,
      formatTimestamp(services.clock.now()),
      caller.key?.vehicleIds ?? null,
      job_id,
      schedule_id,
      limit,
      offset,
    ],
  );
}

const loadJob = async (ctx: CallContext, job_id: number): Promise<JobRow> =>
  (await findJobs(ctx, { job_id }))[0] ?? exportJob.missing();

export const exportJobsRouter = router({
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
    .mutation(async ({ ctx: { services, caller }, input }) =>
      queueJob(services, { ...(await planExport(services, caller, input)), ownerId: caller.userId }),
    ),

  list: procedure({
    tag,
    summary: 'List your export jobs, newest first',
    route: 'GET /export/jobs',
    access: can.read({ ...scheduledExport, filter: true }),
  })
    .input(z.object({ schedule_id: Id.optional(), ...paging() }))
    .output(z.array(ExportJob))
    .query(({ ctx, input }) => findJobs(ctx, input)),

  get: procedure({
    tag,
    summary: "Get an export job's status and progress",
    route: 'GET /export/jobs/{job_id}',
    access: can.read(exportJob),
    graphql: 'exportJob',
  })
    .input(ByJob)
    .output(ExportJob)
    .query(({ ctx, input }) => loadJob(ctx, input.job_id)),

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
    .query(async ({ ctx, input }) => {
      const job = await loadJob(ctx, input.job_id);
      await assertStillReadable(ctx.services, ctx.caller, job);
      if (job.status !== 'completed')
        throw notReady(job.error ? `The export failed: ${job.error}` : `The export is still ${job.status}.`);
      const path = pathOf(ctx.services, job);
      const found = await stat(path).catch(() => null);
      if (found?.size !== job.size_bytes) throw fileGone();
      const file = describeFile(job, toMicros(job.created_at));
      return sendFile(ctx, { ...file, size: found.size, open: () => createReadStream(path) });
    }),

  delete: procedure({
    tag,
    summary: 'Delete an export job and its file, stopping it if it runs',
    route: 'DELETE /export/jobs/{job_id}',
    access: can.manageAccount('write', exportJob),
  })
    .input(ByJob)
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      const job = await loadJob(ctx, input.job_id);
      await ctx.services.db.query('delete from export_jobs where id = $1', [job.id]);
      await rm(pathOf(ctx.services, job), { force: true });
      ctx.services.bus.publish(exportsDeleted);
      return { message: 'Export deleted' };
    }),
});
