import { randomUUID } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { defineError, OperatorError } from '../../../domain/errors.js';
import { formatTimestamp, HOUR, type Micros, SECOND } from '../../../domain/time.js';
import { defineTopic, resync } from '../../../platform/bus/index.js';
import { writeWhole } from '../../../platform/files.js';
import { forEachSettled } from '../../../platform/for-each-settled.js';
import type { Caller } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import { signalsErased } from '../../../signals/index.js';
import { ImportRun, markFailed } from './engine.js';
import { LIVE_DATABASE, openDatabase, openFile, type Source } from './formats.js';
import type { Import, ImportChoices } from './schema.js';
import {
  canStart,
  createImport,
  discardUpload,
  type ImportRow,
  loadImport,
  rewind,
  saveImport,
  toImport,
  uploadPath,
  whileHoldingImport,
} from './store.js';
import { assertMayRevert, finishUndo, importBusy, revert } from './undo.js';

export const importQueued = defineTopic('importQueued');

const unreadableSource = defineError('import_unreadable', 400, 'The source cannot be imported.');
const notStored = defineError('import_not_stored', 507, 'The upload could not be stored.');
const notStartable = defineError(
  'import_not_startable',
  409,
  'Only a dry run or a failed import can be started, while its upload is kept.',
);

const UPLOADS_KEPT: Micros = 7 * 24 * HOUR;

export interface JobRequest extends ImportChoices {
  dry_run: boolean;
}

function rethrowAs(kind: (message: string) => Error): (error: unknown) => never {
  return (error) => {
    throw error instanceof OperatorError ? kind(error.message) : error;
  };
}

async function enqueue(
  services: Services,
  caller: Caller,
  { dry_run, ...options }: JobRequest,
  content: AsyncIterable<Uint8Array | string>,
  identify: (path: string) => Promise<{ name: string; format: string }>,
): Promise<Import> {
  const stored_file = randomUUID();
  const path = uploadPath(services, stored_file);
  await writeWhole(path, content).catch(rethrowAs(notStored));
  try {
    const { name, format } = await identify(path).catch(rethrowAs(unreadableSource));
    const row = await createImport(services, {
      owner_id: caller.userId,
      name,
      format,
      dry_run,
      options,
      content_hash: null,
      stored_file,
    });
    services.bus.publish(importQueued);
    return toImport(row);
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  }
}

export function enqueueFile(
  services: Services,
  caller: Caller,
  { name, ...request }: JobRequest & { name: string },
  content: AsyncIterable<Uint8Array>,
): Promise<Import> {
  return enqueue(services, caller, request, content, async (path) => ({
    name,
    ...(await openFile(services, path, name)),
  }));
}

/** The URL is kept as an upload is, which keeps its password out of the database and its backups. */
export function enqueueDatabase(
  services: Services,
  caller: Caller,
  { url, ...request }: JobRequest & { url: string },
): Promise<Import> {
  async function* sealed(): AsyncGenerator<string> {
    yield services.secrets.seal(url);
  }
  return enqueue(services, caller, request, sealed(), async () => openDatabase(url));
}

/** With the same options a failed import resumes. With others, what it had stored goes first. */
export async function restartImport(
  services: Services,
  caller: Caller,
  id: number,
  { dry_run, ...changes }: JobRequest,
): Promise<Import> {
  const { db, bus } = services;
  const held = await whileHoldingImport(services, id, async (row) => {
    if (!canStart(row)) throw notStartable();
    const given = Object.entries(changes).filter(([, value]) => value !== undefined);
    const options = { ...row.options, ...Object.fromEntries(given) };
    if (row.dry_run || dry_run || !isDeepStrictEqual(options, row.options)) {
      await assertMayRevert(services, row, caller);
      await rewind(db, row);
      await revert(services, row);
      await saveImport(db, row, { cars: {} });
    }
    await saveImport(db, row, { status: 'pending', dry_run, options, error: null, finished_at: null });
  });
  if (!held) throw importBusy();
  const queued = toImport(await loadImport(db, id));
  bus.publish(importQueued);
  return queued;
}

async function openStored(services: Services, row: ImportRow, file: string, caller: Caller): Promise<Source> {
  const path = uploadPath(services, file);
  if (row.format !== LIVE_DATABASE) return openFile(services, path, row.name);
  if (caller.role !== 'admin') throw new OperatorError('Only an admin may import from a database.');
  try {
    return openDatabase(services.secrets.open(await readFile(path, 'utf8')));
  } catch {
    throw new OperatorError("The database's URL is no longer stored. Begin a new import.");
  }
}

async function work(services: Services, row: ImportRow, stopping: AbortSignal): Promise<void> {
  if (row.status === 'undoing') return finishUndo(services, row);
  if (row.stored_file === null || !['pending', 'running'].includes(row.status)) return;
  try {
    const caller = row.owner_id === null ? null : await services.directory.callerFor(row.owner_id);
    if (!caller || caller.role === 'viewer') throw new OperatorError('Its user may no longer import.');
    const source = await openStored(services, row, row.stored_file, caller);
    await new ImportRun(services, row, { caller, stopping }).run(source);
  } catch (error) {
    if (error instanceof OperatorError) await markFailed(services, row, error.message);
    else services.log.error({ err: error, import: row.id }, 'An import failed');
  }
  if (row.status === 'completed' && !row.dry_run) await discardUpload(services, row);
}

const nameImport = ({ id }: { id: number }): string => `import ${id}`;

/** Takes up new imports, and those that a stop or a crash cut short. */
async function runWaitingImports(services: Services, stopping: AbortSignal): Promise<void> {
  const waiting = await services.db.query<{ id: number }>(
    `select id from imports
     where status = 'undoing' or (status in ('pending', 'running') and stored_file is not null) order by id`,
  );
  await forEachSettled(waiting, { nameOf: nameImport, stopping }, ({ id }) =>
    whileHoldingImport(services, id, (row) => work(services, row, stopping)),
  );
}

async function pruneUploads(services: Services): Promise<void> {
  const stale = await services.db.query<ImportRow>(
    'select * from imports where stored_file is not null and finished_at is not null and (finished_at < $1 or owner_id is null)',
    [formatTimestamp(services.clock.now() - UPLOADS_KEPT)],
  );
  await forEachSettled(stale, { nameOf: nameImport }, (row) => discardUpload(services, row));
}

/** On PostgreSQL without Redis, the server hears nothing of an import that another process ran or undid. */
function watchForeignImports({ db, bus, scheduler }: Services): void {
  if (db.embedded || bus.redis) return;
  let seen: { finished: string; undone: number } | undefined;
  scheduler.start({
    name: 'import-watch',
    every: SECOND,
    run: async () => {
      const [now] = (await db.query(
        `select concat(count(finished_at), max(finished_at)) as finished,
           count(*) filter (where status = 'undone') as undone from imports`,
      )) as [NonNullable<typeof seen>];
      if (seen && now.undone !== seen.undone) {
        const vehicles = await db.query<{ id: number }>('select id from vehicles');
        bus.publish(signalsErased, { vehicleIds: vehicles.map(({ id }) => id) });
      }
      if (seen && !isDeepStrictEqual(now, seen)) bus.publish(resync);
      seen = now;
    },
  });
}

export function startImportJobs(services: Services): void {
  const { scheduler, bus } = services;
  const runner = scheduler.start({
    name: 'imports',
    every: 15 * SECOND,
    run: (stopping) => runWaitingImports(services, stopping),
  });
  bus.subscribe(importQueued, () => runner.wake());
  scheduler.start({
    name: 'upload-retention',
    every: HOUR,
    exclusive: true,
    run: () => pruneUploads(services),
  });
  watchForeignImports(services);
}
