import { Readable } from 'node:stream';
import { z } from 'zod';
import {
  type CallContext,
  type Caller,
  can,
  cursorPaging,
  findPage,
  Id,
  listOrder,
  type Procedures,
  period,
  procedureWith,
  receivedFile,
  within,
} from '../../../platform/procedure/index.js';
import { keyVehicleLimit } from '../../accounts/index.js';
import { ImportEntity } from '../entities.js';
import type { ImportNeeds } from '../needs.js';
import { FORMATS_READ, openDatabase, openFile } from './formats.js';
import { enqueue, restartImport } from './jobs.js';
import { Import, ImportChoices, ImportRefusal, importResource } from './schema.js';
import { listRefusals, loadImport, toImport } from './store.js';
import { undoImport } from './undo.js';

const procedure = procedureWith({ tag: 'Export' });
const ORDER = listOrder('imports', { id: 'int desc' });

const ById = z.object({ import_id: Id });
const Request = ImportChoices.extend({
  dry_run: z.boolean().default(false).describe('Read and report, and change nothing'),
});

/** An import may touch any of the user's cars, which a key for some of them must not. */
function wholeAccount({ caller }: CallContext): Caller {
  if (caller.key?.vehicleIds) throw keyVehicleLimit();
  return caller;
}

export const importsRouter = (needs: ImportNeeds): Procedures => ({
  upload: procedure({
    summary: 'Import a file from another logger or from Voltrail',
    description: `The body is the file, and its content tells the format. ${FORMATS_READ}. Follow the job at \`/imports/{import_id}\`.`,
    route: 'POST /export/jobs/import',
    status: 202,
    errors: [507],
    transfer: 'upload',
    access: can.write(),
  })
    .input(
      Request.extend({
        name: z
          .string()
          .min(1)
          .max(200)
          .default('upload')
          .describe("The file's name. A VIN in it names the car of a Tessie export"),
      }),
    )
    .output(Import)
    .mutation(({ ctx, input: { name, ...request } }) =>
      enqueue(needs, wholeAccount(ctx), request, receivedFile(ctx), (path) => openFile(needs, path, name)),
    ),

  teslamate: procedure({
    summary: "Import from TeslaMate's live database",
    route: 'POST /imports/teslamate',
    status: 202,
    access: can.administer('write'),
  })
    .input(
      Request.extend({ url: z.string().max(2000).describe('postgres://USER:PASSWORD@HOST:PORT/DATABASE') }),
    )
    .output(Import)
    .mutation(({ ctx, input: { url, ...request } }) => {
      // The URL is kept as an upload is, which keeps its password out of the database and its backups.
      const sealed = Readable.from([needs.secrets.seal(url)]);
      return enqueue(needs, wholeAccount(ctx), request, sealed, async () => openDatabase(url));
    }),

  list: procedure({
    summary: 'List your imports, newest first',
    route: 'GET /imports',
    paged: true,
    access: can.read(),
  })
    .input(z.object({ ...cursorPaging(), ...period }))
    .output(z.array(Import))
    .query(async ({ ctx, input }) => {
      const where = { owner_id: wholeAccount(ctx).userId, started_at: within(input) };
      const rows = await findPage(ctx, ORDER, input, { db: needs.db, entity: ImportEntity, where });
      return rows.map(toImport);
    }),

  get: procedure({
    summary: 'Get an import, with its progress and reconciliation',
    route: 'GET /imports/{import_id}',
    relations: [{ field: 'import', args: { import_id: 'import_id' } }],
    access: can.read(importResource),
    graphql: 'import',
  })
    .input(ById)
    .output(Import)
    .query(({ ctx, input }) => {
      wholeAccount(ctx);
      return loadImport(needs.db, input.import_id);
    }),

  refusals: procedure({
    summary: 'List the rows that an import refused, with the reasons',
    route: 'GET /imports/{import_id}/refusals',
    relations: [{ on: 'Import', field: 'refusals', args: { import_id: 'id' } }],
    paged: true,
    access: can.read(importResource),
  })
    .input(ById.extend(cursorPaging()))
    .output(z.array(ImportRefusal))
    .query(({ ctx, input }) => {
      wholeAccount(ctx);
      return listRefusals(needs.db, input.import_id, input, ctx);
    }),

  start: procedure({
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
      restartImport(needs, wholeAccount(ctx), import_id, request),
    ),

  undo: procedure({
    summary: 'Undo an import',
    description:
      'Removes the signals, geofences, costs, tags and addresses that no other source holds, and imported vehicles that are then empty.',
    route: 'POST /imports/{import_id}/undo',
    errors: [409],
    access: can.write(importResource),
    destructive: true,
  })
    .input(ById)
    .output(Import)
    .mutation(({ ctx, input }) => undoImport(needs, input.import_id, wholeAccount(ctx))),
});
