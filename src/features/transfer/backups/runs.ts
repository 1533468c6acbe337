import { basename } from 'node:path';
import { AppError } from '../../../domain/errors.js';
import { formatTimestamp } from '../../../domain/time.js';
import { type BackupInfo, inspectBackup } from '../../../platform/backup/index.js';
import type { Config } from '../../../platform/config/index.js';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import { writeWhole } from '../../../platform/files.js';
import { type BackupConfigEntity, BackupRunEntity } from '../entities.js';
import type { BackupNeeds, Needs } from '../needs.js';
import { reportAs } from '../report-as.js';
import { invalidBackup, runNotCompleted, runNotFound, runUnderWay, storageFailed } from './errors.js';
import type { BackupRun } from './schema.js';
import { newLocation, storageOf, withFileOnDisk, withScratchFile } from './storage.js';

export type ConfigRow = RowOf<typeof BackupConfigEntity>;
export type RunRow = RowOf<typeof BackupRunEntity>;
type CompletedRun = RunRow & { info: BackupInfo };

/** The kind of job. It has the one key 0, since backups are made one at a time. */
export const BACKUPS = 'backups';

export function toRun({ location, info, ...row }: RunRow): BackupRun {
  return {
    ...row,
    filename: basename(location),
    size_bytes: info?.size_bytes ?? null,
    checksum: info?.checksum ?? null,
  };
}

export function findRun(db: Sql, id: number): Promise<RunRow> {
  return db.em().findOneOrFail(BackupRunEntity, id, { failHandler: () => runNotFound() });
}

export async function findCompletedRun(db: Sql, id: number): Promise<CompletedRun> {
  const { info, ...run } = await findRun(db, id);
  if (!info) throw runNotCompleted(`The run has no backup: its status is ${run.status}.`);
  return { ...run, info };
}

/** Without a config, the backup goes to local storage. */
export function queueRun(
  { db, config, clock, queue }: Needs<'config' | 'clock' | 'queue'> & { db: Sql },
  origin: 'schedule' | 'manual',
  { id, key, storage_type = 'local' }: Partial<ConfigRow> = {},
): Promise<RunRow> {
  return db.transaction(async (tx) => {
    await queue.add(tx, BACKUPS, [0]);
    return tx.insert(BackupRunEntity, {
      config_id: id,
      config_key: key,
      origin,
      status: 'pending',
      storage_type,
      location: newLocation(config, storage_type, clock.now()),
      created_at: formatTimestamp(clock.now()),
    });
  });
}

export function adoptUpload(needs: BackupNeeds, bytes: AsyncIterable<Uint8Array>): Promise<RunRow> {
  const { db, config, clock } = needs;
  return withScratchFile(config, 'transfer', async (path) => {
    const start = clock.now();
    await writeWhole(path, bytes).catch(reportAs(storageFailed));
    const info = await inspect(path, 'The upload');
    const location = newLocation(config, 'local', start);
    await storageOf(config, 'local').put(location, path, new AbortController().signal);
    const [started_at, completed_at] = [formatTimestamp(start), formatTimestamp(clock.now())];
    const times = { created_at: started_at, started_at, completed_at, verified_at: completed_at };
    const file = { storage_type: 'local', location, info, valid: true } as const;
    return db.insert(BackupRunEntity, { origin: 'upload', status: 'completed', ...file, ...times });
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

/** What is wrong with the run's file. Storage that cannot be reached says nothing about it, and throws. */
export async function faultOf(config: Config, run: CompletedRun): Promise<string | null> {
  try {
    await withFileOnDisk(config, run, (path) => inspectRun(run, path));
    return null;
  } catch (fault) {
    if (fault instanceof AppError && ['BACKUP_INVALID', 'BACKUP_FILE_MISSING'].includes(fault.code))
      return fault.message;
    throw fault;
  }
}

/** The file goes first, so that a failure leaves a run that can be deleted again. One that is gone is no fault. */
export async function deleteRun({ db, config }: Needs<'db' | 'config'>, run: RunRow): Promise<void> {
  const { id, status } = run;
  if (status === 'completed') await storageOf(config, run.storage_type).remove(run.location);
  if (status !== 'running') await db.em().nativeDelete(BackupRunEntity, { id, status });
  if (await db.em().count(BackupRunEntity, { id })) throw runUnderWay();
}
