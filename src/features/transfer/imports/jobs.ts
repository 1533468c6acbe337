import { randomUUID } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { defineError, OperatorError } from '../../../domain/errors.js';
import { defined } from '../../../platform/database/index.js';
import { writeWhole } from '../../../platform/files.js';
import type { Caller } from '../../../platform/procedure/index.js';
import type { JobHandler } from '../../../platform/queue.sql.js';
import { listVehicleIds } from '../../../signals/index.js';
import type { ImportNeeds } from '../needs.js';
import { reportAs } from '../report-as.js';
import { ImportRun, markFailed } from './engine.js';
import { LIVE_DATABASE, openDatabase, openFile, type Source } from './formats.js';
import type { Import, ImportChoices } from './schema.js';
import {
  canStart,
  checkSignal,
  createImport,
  discardUpload,
  IMPORTS,
  type ImportRow,
  Interrupted,
  importBusy,
  rewind,
  saveImport,
  takeImport,
  toImport,
  uploadPath,
  whileHoldingImport,
} from './store.js';
import { assertMayRevert, finishUndo, revert } from './undo.js';

const unreadableSource = defineError('import_unreadable', 400, 'The source cannot be imported.');
const notStored = defineError('import_not_stored', 507, 'The upload could not be stored.');
const notStartable = defineError(
  'import_not_startable',
  409,
  'Only a dry run or a failed import can be started, while its upload is kept.',
);

type JobRequest = ImportChoices & { dry_run: boolean };

/** Keeps the content, and queues its import once `identify` can tell what it is. */
export async function enqueue(
  needs: ImportNeeds,
  caller: Caller,
  { dry_run, ...options }: JobRequest,
  content: AsyncIterable<Uint8Array | string>,
  identify: (path: string) => Promise<Source>,
): Promise<Import> {
  const stored_file = randomUUID();
  const path = uploadPath(needs.config, stored_file);
  await writeWhole(path, content).catch(reportAs(notStored));
  try {
    const { name, format } = await identify(path).catch(reportAs(unreadableSource));
    return toImport(
      await createImport(needs, { owner_id: caller.userId, name, format, dry_run, options, stored_file }),
    );
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  }
}

/** A vehicle that the import made and that outlived its revert is still to go with the last import. */
async function carsLeftBy({ db }: ImportNeeds, { cars }: ImportRow): Promise<ImportRow['cars']> {
  const existing = await listVehicleIds(db, null);
  const left = Object.entries(cars).filter(([, { id, created }]) => created && id && existing.includes(id));
  return Object.fromEntries(
    left.map(([vin, { marks: _, ...car }]) => [vin, { ...car, from: null, to: null }]),
  );
}

/** With the same options a failed import resumes. With others, what it had stored goes first. */
export async function restartImport(
  needs: ImportNeeds,
  caller: Caller,
  id: number,
  { dry_run, ...changes }: JobRequest,
): Promise<Import> {
  const { db, queue } = needs;
  let queued: Import | undefined;
  await whileHoldingImport(needs, id, async (row, lost) => {
    if (!canStart(row)) throw notStartable();
    const options = { ...row.options, ...defined(changes) };
    if (row.dry_run || dry_run || !isDeepStrictEqual(options, row.options)) {
      await assertMayRevert(needs, row, caller);
      await rewind(db, row);
      await revert(needs, row, lost);
      await saveImport(db, row, { cars: await carsLeftBy(needs, row), keeps_spares: true });
    }
    await db.transaction(async (tx) => {
      await saveImport(tx, row, {
        status: 'pending',
        dry_run,
        options,
        error: null,
        conflicts: [],
        finished_at: null,
      });
      await queue.add(tx, IMPORTS, [id]);
    });
    queued = toImport(row);
  });
  if (!queued) throw importBusy();
  return queued;
}

async function openStored(needs: ImportNeeds, row: ImportRow, file: string, caller: Caller): Promise<Source> {
  const path = uploadPath(needs.config, file);
  if (row.format !== LIVE_DATABASE) return openFile(needs, path, row.name);
  if (caller.role !== 'admin') throw new OperatorError('Only an admin may import from a database.');
  try {
    return openDatabase(needs.secrets.open(await readFile(path, 'utf8')));
  } catch {
    throw new OperatorError("The database's URL is no longer stored. Begin a new import.");
  }
}

/** A dry run's or a failed import's upload is kept for days, so its secrets go first. If they cannot, it goes whole. */
async function removeSecrets(
  needs: ImportNeeds,
  row: ImportRow,
  file: string,
  signal: AbortSignal,
): Promise<void> {
  const path = uploadPath(needs.config, file);
  const source = await openFile(needs, path, row.name);
  const copy = source.safeCopy?.();
  if (!copy) return;
  async function* untilStopped(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      checkSignal(signal);
      yield chunk;
    }
  }
  try {
    await writeWhole(path, untilStopped(copy));
  } catch (error) {
    if (!(error instanceof OperatorError)) throw error;
    await discardUpload(needs, row);
    throw new OperatorError(source.redact(error.message));
  }
}

async function work(needs: ImportNeeds, row: ImportRow, signal: AbortSignal): Promise<void> {
  if (row.status === 'undoing') return finishUndo(needs, row, signal);
  if (row.stored_file === null || !['pending', 'running'].includes(row.status)) return;
  try {
    if (row.format !== LIVE_DATABASE) await removeSecrets(needs, row, row.stored_file, signal);
    const caller = row.owner_id === null ? null : await needs.directory.callerFor(row.owner_id);
    if (!caller || caller.role === 'viewer') throw new OperatorError('Its user may no longer import.');
    const source = await openStored(needs, row, row.stored_file, caller);
    await new ImportRun(needs, row, { caller, signal }).run(source);
  } catch (error) {
    if (error instanceof OperatorError) await markFailed(needs, row, error.message);
    else if (row.status === 'failed') needs.log.error({ err: error, import: row.id }, 'An import failed');
    else throw error;
  }
  if (row.status === 'completed' && !row.dry_run) await discardUpload(needs, row);
}

/** Takes up a new import, or one that a stop or a crash cut short. */
export const importHandler = (needs: ImportNeeds): JobHandler => ({
  kind: IMPORTS,
  concurrency: 1,
  async run(id, signal) {
    const row = await takeImport(needs.db, id);
    try {
      if (row) await work(needs, row, signal);
      return null;
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
      return needs.clock.now();
    }
  },
});
