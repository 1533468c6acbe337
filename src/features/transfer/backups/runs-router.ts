import { z } from 'zod';
import { formatTimestamp } from '../../../domain/time.js';
import { defined } from '../../../platform/database/index.js';
import {
  can,
  cursorPaging,
  FileInfo,
  findPage,
  Id,
  listOrder,
  Message,
  type ProcedureMeta,
  type Procedures,
  period,
  procedure,
  procedureWith,
  receivedFile,
  sendFile,
  within,
} from '../../../platform/procedure/index.js';
import { type AuditLog, TrustedProxies } from '../../accounts/index.js';
import { BackupRunEntity } from '../entities.js';
import type { BackupNeeds } from '../needs.js';
import { reportAs } from '../report-as.js';
import { restoreRefused } from './errors.js';
import { type RestoreTarget, restoreInstall } from './restore.js';
import {
  adoptUpload,
  deleteRun,
  faultOf,
  findCompletedRun,
  findRun,
  inspectRun,
  queueRun,
  toRun,
} from './runs.js';
import { BackupPreview, BackupRun, BackupVerdict, RestoreResult } from './schema.js';
import { sizeOfFile, storageOf, withFileOnDisk } from './storage.js';

const reading = procedureWith({ tag: 'Backup', access: can.administer('read') });
const changing = procedureWith({
  tag: 'Backup',
  access: can.administer('write'),
  audited: ['run_id', 'force'],
});
const ORDER = listOrder('backups', { id: 'int desc' });

const ById = z.object({ run_id: Id });

const download: ProcedureMeta = {
  tag: 'Backup',
  access: can.administer('read'),
  summary: 'Download a backup',
  description: "It holds every user's data. Each download is in the audit log.",
  route: 'GET /backup/runs/{run_id}/download',
  transfer: 'download',
  credential: true,
  audited: ['run_id'],
  errors: [404, 409, 410, 502],
};

export const backupsRouter = (needs: BackupNeeds & RestoreTarget, audit: AuditLog): Procedures => ({
  quick: changing({
    summary: 'Back up now',
    description: 'To local storage. The backup stays until it is deleted.',
    route: 'POST /backup/quick',
    status: 202,
  })
    .output(BackupRun)
    .mutation(async () => toRun(await queueRun(needs, 'manual'))),

  list: reading({
    summary: 'List backup runs, newest first',
    route: 'GET /backup/runs',
    paged: true,
    relations: [{ on: 'BackupConfig', field: 'runs', args: { config_id: 'id' } }],
  })
    .input(z.object({ config_id: Id.optional(), ...period, ...cursorPaging() }))
    .output(z.array(BackupRun))
    .query(async ({ ctx, input }) => {
      const where = defined({ config_id: input.config_id, created_at: within(input) });
      return (await findPage(ctx, ORDER, input, { db: needs.db, entity: BackupRunEntity, where })).map(toRun);
    }),

  get: reading({
    summary: 'Get a backup run',
    route: 'GET /backup/runs/{run_id}',
    errors: [404],
    graphql: 'backup',
  })
    .input(ById)
    .output(BackupRun)
    .query(async ({ input }) => toRun(await findRun(needs.db, input.run_id))),

  preview: reading({
    summary: "List a backup's tables and versions",
    route: 'GET /backup/runs/{run_id}/preview',
    errors: [404, 409],
  })
    .input(ById)
    .output(BackupPreview)
    .query(async ({ input }) => (await findCompletedRun(needs.db, input.run_id)).info),

  download: procedure(download)
    .input(ById)
    .output(FileInfo)
    .query(async ({ ctx, input, path }) => {
      const { db, config } = needs;
      const run = await findCompletedRun(db, input.run_id);
      const size = await sizeOfFile(config, run);
      // Of the calls that succeed, the gate audits only mutations.
      await audit.record({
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

  verify: changing({
    summary: 'Read all of a backup and check it',
    route: 'POST /backup/runs/{run_id}/verify',
    errors: [404, 409, 502],
  })
    .input(ById)
    .output(BackupVerdict)
    .mutation(async ({ input: { run_id: id } }) => {
      const run = await findCompletedRun(needs.db, id);
      const error = await faultOf(needs.config, run);
      const verdict = { valid: error === null, error, verified_at: formatTimestamp(needs.clock.now()) };
      await needs.db.update(BackupRunEntity, { id }, verdict);
      return { valid: verdict.valid, checksum: verdict.valid ? run.info.checksum : null, error };
    }),

  delete: changing({
    summary: 'Delete a run and its backup',
    route: 'DELETE /backup/runs/{run_id}',
    destructive: true,
    errors: [404, 409, 502],
  })
    .input(ById)
    .output(Message)
    .mutation(async ({ input }) => {
      await deleteRun(needs, await findRun(needs.db, input.run_id));
      return { message: 'The backup was deleted.' };
    }),

  upload: changing({
    summary: 'Upload a backup',
    description: 'The body is the file. It becomes a run once it verifies. Nothing is restored.',
    route: 'POST /backup/upload',
    status: 201,
    transfer: 'upload',
    credential: true,
    errors: [422, 502],
  })
    .output(BackupRun)
    .mutation(async ({ ctx }) => toRun(await adoptUpload(needs, receivedFile(ctx)))),

  restore: changing({
    summary: 'Replace all data with a backup',
    description:
      'The file is verified first, and the restore is all or nothing. It never gives back access that was taken away.',
    route: 'POST /backup/runs/{run_id}/restore',
    destructive: true,
    credential: true,
    errors: [404, 409, 410, 422, 502],
  })
    .input(ById.extend({ force: z.boolean().default(false).describe('Needed when the install holds data') }))
    .output(RestoreResult)
    .mutation(async ({ input: { run_id, force } }) => {
      const run = await findCompletedRun(needs.db, run_id);
      return withFileOnDisk(needs.config, run, async (path) => {
        const options = { force, verified: await inspectRun(run, path) };
        const { info, warnings, kept } = await restoreInstall(needs, path, options).catch(
          reportAs(restoreRefused),
        );
        return { backup: info, warnings, kept };
      });
    }),
});
