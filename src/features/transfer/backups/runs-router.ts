import { z } from 'zod';
import {
  can,
  FileInfo,
  Id,
  Message,
  type ProcedureMeta,
  paging,
  procedure,
  receivedFile,
  router,
  sendFile,
} from '../../../platform/procedure/index.js';
import { AuditLog, TrustedProxies } from '../../accounts/index.js';
import { reportAs, restoreRefused } from './errors.js';
import { restoreInstall } from './restore.js';
import { wakeBackups } from './runner.js';
import {
  adoptUpload,
  deleteRun,
  findCompletedRun,
  findRun,
  inspectRun,
  queueRun,
  verifyRun,
} from './runs.js';
import { BackupPreview, BackupRun, BackupVerdict, RestoreResult, type RunRow, toRun } from './schema.js';
import { sizeOfFile, storageOf, withFileOnDisk } from './storage.js';

const reading = { tag: 'Backup', access: can.administer('read') };
const changing = { tag: 'Backup', access: can.administer('write'), audited: ['run_id', 'force'] };
const ById = z.object({ run_id: Id });

const download: ProcedureMeta = {
  ...reading,
  summary: 'Download a backup',
  description: "It holds every user's data. Each download is in the audit log.",
  route: 'GET /backup/runs/{run_id}/download',
  transfer: 'download',
  credential: true,
  audited: ['run_id'],
  errors: [404, 409, 410, 502],
};

export const backupsRouter = router({
  quick: procedure({
    ...changing,
    summary: 'Back up now',
    description: 'To local storage. The backup stays until it is deleted.',
    route: 'POST /backup/quick',
    status: 202,
  })
    .output(BackupRun)
    .mutation(async ({ ctx: { services } }) => {
      const run = await queueRun(services, 'manual', { storage_type: 'local' });
      wakeBackups(services);
      return toRun(run);
    }),

  list: procedure({ ...reading, summary: 'List backup runs, newest first', route: 'GET /backup/runs' })
    .input(z.object({ config_id: Id.optional(), ...paging() }))
    .output(z.array(BackupRun))
    .query(async ({ ctx, input }) => {
      const rows = await ctx.services.db.query<RunRow>(
        'select * from backup_runs where $1::integer is null or config_id = $1 order by id desc limit $2 offset $3',
        [input.config_id, input.limit, input.offset],
      );
      return rows.map(toRun);
    }),

  get: procedure({
    ...reading,
    summary: 'Get a backup run',
    route: 'GET /backup/runs/{run_id}',
    errors: [404],
    graphql: 'backup',
  })
    .input(ById)
    .output(BackupRun)
    .query(async ({ ctx, input }) => toRun(await findRun(ctx.services.db, input.run_id))),

  preview: procedure({
    ...reading,
    summary: "List a backup's tables and versions",
    route: 'GET /backup/runs/{run_id}/preview',
    errors: [404, 409],
  })
    .input(ById)
    .output(BackupPreview)
    .query(async ({ ctx, input }) => (await findCompletedRun(ctx.services.db, input.run_id)).info),

  download: procedure(download)
    .input(ById)
    .output(FileInfo)
    .query(async ({ ctx, input, path }) => {
      const { db, config } = ctx.services;
      const run = await findCompletedRun(db, input.run_id);
      const size = await sizeOfFile(config, run);
      // Of the calls that succeed, the gate audits only mutations.
      await new AuditLog(ctx.services).record({
        call: { ctx, path, type: 'query', meta: download, input },
        caller: ctx.caller,
        address: new TrustedProxies(config.TRUSTED_PROXIES).clientAddress(ctx.request),
        error: null,
      });
      return sendFile(ctx, {
        filename: toRun(run).filename,
        contentType: 'application/octet-stream',
        size,
        open: () => storageOf(config, run.storage_type).read(run.location),
      });
    }),

  verify: procedure({
    ...changing,
    summary: 'Read all of a backup and check it',
    route: 'POST /backup/runs/{run_id}/verify',
    errors: [404, 409, 502],
  })
    .input(ById)
    .output(BackupVerdict)
    .mutation(async ({ ctx: { services }, input }) =>
      verifyRun(services, await findCompletedRun(services.db, input.run_id)),
    ),

  delete: procedure({
    ...changing,
    summary: 'Delete a run and its backup',
    route: 'DELETE /backup/runs/{run_id}',
    destructive: true,
    errors: [404, 409, 502],
  })
    .input(ById)
    .output(Message)
    .mutation(async ({ ctx: { services }, input }) => {
      await deleteRun(services, await findRun(services.db, input.run_id));
      return { message: 'The backup was deleted.' };
    }),

  upload: procedure({
    ...changing,
    summary: 'Upload a backup',
    description: 'The body is the file. It becomes a run once it verifies. Nothing is restored.',
    route: 'POST /backup/upload',
    status: 201,
    transfer: 'upload',
    credential: true,
    errors: [422, 502],
  })
    .output(BackupRun)
    .mutation(async ({ ctx }) => toRun(await adoptUpload(ctx.services, receivedFile(ctx)))),

  restore: procedure({
    ...changing,
    summary: 'Replace all data with a backup',
    description: 'The file is verified first, and the restore is all or nothing.',
    route: 'POST /backup/runs/{run_id}/restore',
    destructive: true,
    credential: true,
    errors: [404, 409, 410, 422, 502],
  })
    .input(ById.extend({ force: z.boolean().default(false).describe('Needed when the install holds data') }))
    .output(RestoreResult)
    .mutation(async ({ ctx: { services }, input: { run_id, force } }) => {
      const run = await findCompletedRun(services.db, run_id);
      return withFileOnDisk(services.config, run, async (path) => {
        const verified = await inspectRun(run, path);
        const { info, warnings } = await restoreInstall(services, path, { force, verified }).catch(
          reportAs(restoreRefused),
        );
        return { backup: info, warnings };
      });
    }),
});
