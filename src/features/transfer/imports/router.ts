import { z } from 'zod';
import {
  type CallContext,
  type Caller,
  can,
  Id,
  paging,
  procedure,
  receivedFile,
  router,
} from '../../../platform/procedure/index.js';
import { keyVehicleLimit } from '../../accounts/index.js';
import { enqueueDatabase, enqueueFile, restartImport } from './jobs.js';
import { Import, ImportChoices, ImportRefusal, importResource } from './schema.js';
import { type ImportRow, listRefusals, loadImport, toImport } from './store.js';
import { undoImport } from './undo.js';

const tag = 'Export';
const ById = z.object({ import_id: Id });
const Request = ImportChoices.extend({
  dry_run: z.boolean().default(false).describe('Read and report, and change nothing'),
});

/** An import may touch any of the user's cars, which a key for some of them must not. */
function wholeAccount({ caller }: CallContext): Caller {
  if (caller.key?.vehicleIds) throw keyVehicleLimit();
  return caller;
}

export const importsRouter = router({
  upload: procedure({
    tag,
    summary: 'Import a file from TeslaFi, TeslaMate or Voltrail',
    description:
      'The body is the file, and its content tells the format. Follow the job at `/imports/{import_id}`.',
    route: 'POST /export/jobs/import',
    status: 202,
    errors: [507],
    transfer: 'upload',
    access: can.write(),
  })
    .input(Request.extend({ name: z.string().min(1).max(200).default('upload').describe("The file's name") }))
    .output(Import)
    .mutation(({ ctx, input }) => enqueueFile(ctx.services, wholeAccount(ctx), input, receivedFile(ctx))),

  teslamate: procedure({
    tag,
    summary: "Import from TeslaMate's live database",
    route: 'POST /imports/teslamate',
    status: 202,
    access: can.administer('write'),
  })
    .input(
      Request.extend({ url: z.string().max(2000).describe('postgres://USER:PASSWORD@HOST:PORT/DATABASE') }),
    )
    .output(Import)
    .mutation(({ ctx, input }) => enqueueDatabase(ctx.services, wholeAccount(ctx), input)),

  list: procedure({
    tag,
    summary: 'List your imports, newest first',
    route: 'GET /imports',
    access: can.read(),
  })
    .input(z.object(paging()))
    .output(z.array(Import))
    .query(async ({ ctx, input }) => {
      const rows = await ctx.services.db.query<ImportRow>(
        'select * from imports where owner_id = $1 order by id desc limit $2 offset $3',
        [wholeAccount(ctx).userId, input.limit, input.offset],
      );
      return rows.map(toImport);
    }),

  get: procedure({
    tag,
    summary: 'Get an import, with its progress and reconciliation',
    route: 'GET /imports/{import_id}',
    access: can.read(importResource),
    graphql: 'import',
  })
    .input(ById)
    .output(Import)
    .query(async ({ ctx, input }) => {
      wholeAccount(ctx);
      return toImport(await loadImport(ctx.services.db, input.import_id));
    }),

  refusals: procedure({
    tag,
    summary: 'List the rows that an import refused, with the reasons',
    route: 'GET /imports/{import_id}/refusals',
    access: can.read(importResource),
  })
    .input(ById.extend(paging()))
    .output(z.array(ImportRefusal))
    .query(({ ctx, input }) => {
      wholeAccount(ctx);
      return listRefusals(ctx.services.db, input.import_id, input);
    }),

  start: procedure({
    tag,
    summary: 'Run a dry run for real, or a failed import again',
    description: 'It needs no second upload. Options that are left out stay as they were.',
    route: 'POST /imports/{import_id}/start',
    status: 202,
    errors: [409],
    access: can.write(importResource),
  })
    .input(Request.extend(ById.shape))
    .output(Import)
    .mutation(({ ctx, input: { import_id, ...request } }) =>
      restartImport(ctx.services, wholeAccount(ctx), import_id, request),
    ),

  undo: procedure({
    tag,
    summary: 'Undo an import',
    description:
      'Removes the signals, geofences, costs and addresses that it added, and its vehicles if they are then empty.',
    route: 'POST /imports/{import_id}/undo',
    errors: [409],
    access: can.write(importResource),
    destructive: true,
  })
    .input(ById)
    .output(Import)
    .mutation(({ ctx, input }) => undoImport(ctx.services, input.import_id, wholeAccount(ctx))),
});
