import { AppError } from '../../../domain/errors.js';
import { formatTimestamp } from '../../../domain/time.js';
import { type BackupInfo, inspectBackup } from '../../../platform/backup/index.js';
import type { Sql } from '../../../platform/database/index.js';
import { writeWhole } from '../../../platform/files.js';
import type { Platform } from '../../../platform/platform.js';
import {
  invalidBackup,
  reportAs,
  runNotCompleted,
  runNotFound,
  runUnderWay,
  storageFailed,
} from './errors.js';
import type { BackupVerdict, CompletedRun, ConfigRow, RunRow, StorageType } from './schema.js';
import { newLocation, storageOf, withFileOnDisk, withScratchFile } from './storage.js';

function oneRun([row]: RunRow[]): RunRow {
  if (!row) throw runNotFound();
  return row;
}

export async function findRun(db: Sql, id: number): Promise<RunRow> {
  return oneRun(await db.query<RunRow>('select * from backup_runs where id = $1', [id]));
}

export async function findCompletedRun(db: Sql, id: number): Promise<CompletedRun> {
  const { info, ...run } = await findRun(db, id);
  if (!info) throw runNotCompleted(`The run has no backup: its status is ${run.status}.`);
  return { ...run, info };
}

export async function queueRun(
  { db, config, clock }: Pick<Platform, 'config' | 'clock'> & { db: Sql },
  origin: 'schedule' | 'manual',
  { id, key, storage_type }: Partial<ConfigRow> & { storage_type: StorageType },
): Promise<RunRow> {
  const now = clock.now();
  return oneRun(
    await db.query<RunRow>(
      `insert into backup_runs (config_id, config_key, origin, status, storage_type, location, created_at)
       values ($1, $2, $3, 'pending', $4, $5, $6) returning *`,
      [id, key, origin, storage_type, newLocation(config, storage_type, now), formatTimestamp(now)],
    ),
  );
}

export function adoptUpload(
  { db, config, clock }: Platform,
  bytes: AsyncIterable<Uint8Array>,
): Promise<RunRow> {
  return withScratchFile(config, 'transfer', async (path) => {
    const start = clock.now();
    await writeWhole(path, bytes).catch(reportAs(storageFailed));
    const info = await inspect(path, 'The upload');
    const location = newLocation(config, 'local', start);
    await storageOf(config, 'local').put(location, path, new AbortController().signal);
    return oneRun(
      await db.query<RunRow>(
        `insert into backup_runs (origin, status, storage_type, location, info, valid,
           created_at, started_at, completed_at, verified_at)
         values ('upload', 'completed', 'local', $1, $2, true, $3, $3, $4, $4) returning *`,
        [location, JSON.stringify(info), formatTimestamp(start), formatTimestamp(clock.now())],
      ),
    );
  });
}

/** Faults name the file as the caller knows it, not by its path on the server. */
function inspect(path: string, name: string): Promise<BackupInfo> {
  return inspectBackup(path).catch(reportAs((fault) => invalidBackup(fault?.replaceAll(path, name))));
}

/** Refuses a damaged file, and a sound one that has taken the place of the run's own. */
export async function inspectRun(run: CompletedRun, path: string): Promise<BackupInfo> {
  const info = await inspect(path, run.location);
  if (info.checksum !== run.info.checksum)
    throw invalidBackup(`${run.location} is a backup, but not the one that this run stored.`);
  return info;
}

export async function verifyRun({ db, config, clock }: Platform, run: CompletedRun): Promise<BackupVerdict> {
  let error: string | null = null;
  try {
    await withFileOnDisk(config, run, (path) => inspectRun(run, path));
  } catch (fault) {
    // Storage that cannot be reached says nothing about the file.
    if (!(fault instanceof AppError && ['BACKUP_INVALID', 'BACKUP_FILE_MISSING'].includes(fault.code)))
      throw fault;
    error = fault.message;
  }
  const valid = error === null;
  await db.query('update backup_runs set valid = $2, error = $3, verified_at = $4 where id = $1', [
    run.id,
    valid,
    error,
    formatTimestamp(clock.now()),
  ]);
  return { valid, checksum: valid ? run.info.checksum : null, error };
}

/** The file goes first, so that a failure leaves a run that can be deleted again. */
export async function deleteRun({ db, config }: Platform, run: RunRow): Promise<void> {
  if (run.status === 'completed') await storageOf(config, run.storage_type).remove(run.location);
  const deleted = await db.query(
    `delete from backup_runs where id = $1 and status = $2 and status <> 'running' returning id`,
    [run.id, run.status],
  );
  if (deleted.length === 0) throw runUnderWay();
}
