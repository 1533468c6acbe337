import { randomBytes } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { DAY, formatTimestamp, MILLISECOND, type Micros } from '../../../domain/time.js';
import { backupFolder } from '../../../platform/backup/index.js';
import type { Config } from '../../../platform/config/index.js';
import { nullIfMissing, writeWhole } from '../../../platform/files.js';
import { reportAs } from '../report-as.js';
import { fileMissing, storageFailed } from './errors.js';
import { S3Bucket } from './s3.js';
import type { StorageType } from './schema.js';

type StoredFile = { storage_type: StorageType; location: string };

interface Storage {
  /** May move the file at `path`. */
  put(location: string, path: string, signal: AbortSignal): Promise<void>;
  /** Null when there is no such file. */
  size(location: string): Promise<number | null>;
  read(location: string): AsyncIterable<Uint8Array>;
  remove(location: string): Promise<void>;
}

const localPath = (config: Config, location: string): string =>
  join(backupFolder(config), basename(location));
const scratchFolder = (config: Config): string => join(backupFolder(config), '.scratch');

/** Throws when the storage is not set up. */
export function storageOf(config: Config, type: StorageType): Storage {
  if (type === 's3') return new S3Bucket(config);
  return {
    put: (location, path) => rename(path, localPath(config, location)),
    size: (location) => stat(localPath(config, location)).then(({ size }) => size, nullIfMissing),
    read: (location) => createReadStream(localPath(config, location)),
    remove: (location) => rm(localPath(config, location), { force: true }),
  };
}

export function newLocation(config: Config, type: StorageType, now: Micros): string {
  const stamp = formatTimestamp(now).slice(0, 19).replace(/[-:]/g, '');
  const name = `voltrail-${stamp}Z-${randomBytes(4).toString('hex')}.voltrail`;
  return type === 's3' ? `${config.BACKUP_S3_PREFIX}/${name}` : name;
}

export async function sizeOfFile(config: Config, run: StoredFile): Promise<number> {
  const size = await storageOf(config, run.storage_type).size(run.location);
  if (size !== null) return size;
  const place = run.storage_type === 's3' ? 'the S3 bucket' : "this server's backup folder";
  throw fileMissing(`The file ${run.location} is not in ${place}.`);
}

/** Gives `work` a path to write to, on the backups' own file system, and removes what it leaves there. */
export async function withScratchFile<Result>(
  config: Config,
  purpose: 'run' | 'transfer',
  work: (path: string) => Promise<Result>,
): Promise<Result> {
  await mkdir(scratchFolder(config), { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(join(scratchFolder(config), `${purpose}-`));
  try {
    return await work(join(folder, 'backup'));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Removes what crashes left: after a day, and the files of runs at once when none is under way. */
export async function sweepScratch(config: Config, now: Micros, noRun = false): Promise<void> {
  for (const name of (await readdir(scratchFolder(config)).catch(nullIfMissing)) ?? []) {
    const path = join(scratchFolder(config), name);
    const found = await stat(path).catch(nullIfMissing);
    if (found && ((noRun && name.startsWith('run-')) || found.mtimeMs * MILLISECOND < now - DAY))
      await rm(path, { recursive: true, force: true });
  }
}

export async function withFileOnDisk<Result>(
  config: Config,
  run: StoredFile,
  work: (path: string) => Promise<Result>,
): Promise<Result> {
  await sizeOfFile(config, run);
  if (run.storage_type === 'local') return work(localPath(config, run.location));
  return withScratchFile(config, 'transfer', async (path) => {
    await writeWhole(path, storageOf(config, 's3').read(run.location)).catch(reportAs(storageFailed));
    return work(path);
  });
}
