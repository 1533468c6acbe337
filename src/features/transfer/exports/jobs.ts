import { createReadStream } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { defineError, forbidden } from '../../../domain/errors.js';
import { DAY, formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import { defineTopic } from '../../../platform/bus/index.js';
import type { Config } from '../../../platform/config/index.js';
import { defined, holdLock, type RowOf, type Sql } from '../../../platform/database/index.js';
import type { Caller, OutgoingFile } from '../../../platform/procedure/index.js';
import { ExportJobEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { describeFile } from './file.js';
import { type ExportJob, exportJob, type Plan } from './schema.js';

/** The kind of job. Its key is the owner, so that users take turns. */
export const EXPORTS = 'exports';
export const UNFINISHED: JobRow['status'][] = ['pending', 'running'];
export const FILE_LIFETIME: Micros = 7 * DAY;
const MOST_WAITING = 20;
const COUNTING_LOCK = 0x65787074;

const queueFull = defineError(
  'EXPORT_QUEUE_FULL',
  409,
  `You have ${MOST_WAITING} exports waiting. Let one finish, or delete one.`,
);
const notReady = defineError('EXPORT_NOT_READY', 409, 'The export has not completed.');
const fileGone = defineError(
  'EXPORT_FILE_GONE',
  410,
  "The export's file is not in this server's DATA_DIR. Export again.",
);

/** A job has completed or failed, or was deleted. */
export const exportsChanged = defineTopic('exportsChanged');

export type JobRow = RowOf<typeof ExportJobEntity>;

export const toJob = (row: JobRow): ExportJob => ({
  ...row,
  job_id: row.id,
  start: row.period_from,
  end: row.period_to,
});

export const exportFolder = (config: Config): string => join(config.DATA_DIR, 'exports');

export const pathOf = (config: Config, { file_key }: JobRow): string =>
  join(exportFolder(config), `job-${file_key}`);

export interface NewJob extends Plan {
  ownerId: number;
  scheduleId?: number;
}

export async function insertJob(
  tx: Sql,
  { queue, clock }: Needs<'queue' | 'clock'>,
  job: NewJob,
): Promise<JobRow> {
  await queue.add(tx, EXPORTS, [job.ownerId]);
  return tx.insert(ExportJobEntity, {
    owner_id: job.ownerId,
    schedule_id: job.scheduleId,
    type: job.type,
    format: job.format,
    vehicle_ids: job.vehicleIds,
    period_from: job.from,
    period_to: job.to,
    created_at: formatTimestamp(clock.now()),
  });
}

/** Queues a job that a user asked for. */
export function queueJob(needs: Needs<'db' | 'queue' | 'clock'>, job: NewJob): Promise<ExportJob> {
  return needs.db.transaction(async (tx) => {
    await holdLock(tx, COUNTING_LOCK);
    const waiting = await tx.em().count(ExportJobEntity, { owner_id: job.ownerId, status: UNFINISHED });
    if (waiting >= MOST_WAITING) throw queueFull();
    return toJob(await insertJob(tx, needs, job));
  });
}

/** A key that is limited to some vehicles sees only the jobs that stay within them. */
export function findJobs(
  { db, clock }: Needs<'db' | 'clock'>,
  { userId, key }: Caller,
  {
    limit,
    offset,
    ...filter
  }: { id?: number; schedule_id?: number | undefined; limit?: number; offset?: number },
): Promise<JobRow[]> {
  return db.em().find(
    ExportJobEntity,
    {
      ...defined(filter),
      owner_id: userId,
      $or: [{ expires_at: null }, { expires_at: { $gt: formatTimestamp(clock.now()) } }],
      ...(key?.vehicleIds && {
        type: { $ne: 'account' },
        vehicle_ids: { $contained: key.vehicleIds.map(String) },
      }),
    },
    { orderBy: { id: 'desc' }, limit, offset },
  );
}

export async function loadJob(needs: Needs<'db' | 'clock'>, caller: Caller, id: number): Promise<JobRow> {
  return (await findJobs(needs, caller, { id }))[0] ?? exportJob.missing();
}

export async function deleteJob(
  { db, bus, config }: Needs<'db' | 'bus' | 'config'>,
  job: JobRow,
): Promise<void> {
  await db.em().nativeDelete(ExportJobEntity, job.id);
  await rm(pathOf(config, job), { force: true });
  bus.publish(exportsChanged);
}

/** Rights can end between asking for a file, making it and fetching it. */
export async function assertStillReadable(
  { registry, directory }: Needs<'registry' | 'directory'>,
  caller: Caller,
  job: JobRow,
): Promise<void> {
  for (const id of job.vehicle_ids) {
    if (!(await registry.vinOf(id)) || !(await directory.may(caller, id, 'viewer')))
      throw forbidden(`This export holds vehicle ${id}, which you may no longer read.`);
  }
}

export async function fileOf(
  needs: Needs<'registry' | 'directory' | 'config'>,
  caller: Caller,
  job: JobRow,
): Promise<OutgoingFile> {
  await assertStillReadable(needs, caller, job);
  if (job.status !== 'completed')
    throw notReady(job.error ? `The export failed: ${job.error}` : `The export is still ${job.status}.`);
  const path = pathOf(needs.config, job);
  const found = await stat(path).catch(() => null);
  if (found?.size !== job.size_bytes) throw fileGone();
  return {
    ...describeFile(job, toMicros(job.created_at)),
    size: found.size,
    open: () => createReadStream(path),
  };
}
