import { join } from 'node:path';
import { z } from 'zod';
import { defineError, forbidden } from '../../../domain/errors.js';
import { DAY, formatTimestamp, type Micros } from '../../../domain/time.js';
import { defineTopic } from '../../../platform/bus/index.js';
import type { Sql } from '../../../platform/database/index.js';
import { type Caller, Id, Timestamp } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import { ExportFormat, ExportType, type Layout, type Plan } from './plan.js';

export const FILE_LIFETIME: Micros = 7 * DAY;
const MOST_WAITING = 20;

const queueFull = defineError(
  'EXPORT_QUEUE_FULL',
  409,
  `You have ${MOST_WAITING} exports waiting. Let one finish, or delete one.`,
);

export const ExportJob = z
  .object({
    id: Id,
    job_id: Id.describe('The same as `id`'),
    schedule_id: Id.nullable(),
    type: ExportType,
    format: ExportFormat,
    vehicle_ids: z.array(Id),
    start: Timestamp.nullable(),
    end: Timestamp.nullable().describe('Exclusive'),
    status: z.enum(['pending', 'running', 'completed', 'failed']).meta({ id: 'ExportStatus' }),
    progress: z.number().describe('From 0 to 1'),
    error: z.string().nullable(),
    size_bytes: z.number().nullable(),
    checksum: z.string().nullable().describe('SHA-256 of the file, in hex'),
    created_at: Timestamp,
    completed_at: Timestamp.nullable(),
    expires_at: Timestamp.nullable().describe('Null while it is unfinished, or while a schedule keeps it'),
  })
  .meta({ id: 'ExportJob' });

export type JobRow = z.infer<typeof ExportJob> &
  Layout & { owner_id: number; file_key: string; attempts: number };

export const JOB_COLUMNS = '*, id as job_id, period_from as start, period_to as "end"';

export const exportQueued = defineTopic('exportQueued');
/** A job has completed or failed. */
export const exportFinished = defineTopic<{ id: number }>('exportFinished');
export const exportsDeleted = defineTopic('exportsDeleted');

export const exportFolder = ({ config }: Services): string => join(config.DATA_DIR, 'exports');

export const pathOf = (services: Services, { file_key }: JobRow): string =>
  join(exportFolder(services), `job-${file_key}`);

export interface NewJob extends Plan {
  ownerId: number;
  scheduleId?: number;
}

export async function insertJob(db: Sql, job: NewJob, now: Micros): Promise<JobRow> {
  const { ownerId, scheduleId = null, type, format, vehicleIds, from = null, to = null } = job;
  const [row] = (await db.query<JobRow>(
    `insert into export_jobs (owner_id, schedule_id, type, format, vehicle_ids, period_from, period_to, created_at)
     values ($1, $2, $3, $4, $5, $6, $7, $8) returning ${JOB_COLUMNS}`,
    [ownerId, scheduleId, type, format, vehicleIds, from, to, formatTimestamp(now)],
  )) as [JobRow];
  return row;
}

/** Queues a job that a user asked for. */
export async function queueJob({ db, bus, clock }: Services, job: NewJob): Promise<JobRow> {
  const row = await db.transaction(async (tx) => {
    await tx.query('select from users where id = $1 for no key update', [job.ownerId]);
    const waiting = await tx.query(
      `select id from export_jobs where owner_id = $1 and status in ('pending', 'running')`,
      [job.ownerId],
    );
    if (waiting.length >= MOST_WAITING) throw queueFull();
    return insertJob(tx, job, clock.now());
  });
  bus.publish(exportQueued);
  return row;
}

/** Rights can end between asking for a file, making it and fetching it. */
export async function assertStillReadable(services: Services, caller: Caller, job: JobRow): Promise<void> {
  for (const id of job.vehicle_ids) {
    if (!(await services.registry.vinOf(id)) || !(await services.directory.may(caller, id, 'viewer')))
      throw forbidden(`This export holds vehicle ${id}, which you may no longer read.`);
  }
}
