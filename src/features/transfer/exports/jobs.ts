import { join } from 'node:path';
import { defineError, forbidden } from '../../../domain/errors.js';
import { DAY, formatTimestamp, type Micros } from '../../../domain/time.js';
import { defineTopic } from '../../../platform/bus/index.js';
import type { Config } from '../../../platform/config/index.js';
import { defined, holdLock, type RowOf, type Sql, type Where } from '../../../platform/database/index.js';
import {
  type Caller,
  findPage,
  listOrder,
  type PageContext,
  type PageInput,
  type Period,
  within,
} from '../../../platform/procedure/index.js';
import { type FleetFilter, filteredVehicleIds } from '../../accounts/index.js';
import { ExportJobEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import type { ExportJob, Plan } from './schema.js';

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

export type NewJob = Plan & { owner_id: number; schedule_id?: number };

export async function insertJob(tx: Sql, needs: Needs<'queue' | 'clock'>, job: NewJob): Promise<JobRow> {
  const { vehicleIds: vehicle_ids, from: period_from, to: period_to, ...rest } = job;
  const created_at = formatTimestamp(needs.clock.now());
  await needs.queue.add(tx, EXPORTS, [job.owner_id]);
  return tx.insert(ExportJobEntity, { ...rest, vehicle_ids, period_from, period_to, created_at });
}

/** Queues a job that a user asked for. */
export function queueJob(needs: Needs<'db' | 'queue' | 'clock'>, job: NewJob): Promise<ExportJob> {
  return needs.db.transaction(async (tx) => {
    await holdLock(tx, COUNTING_LOCK);
    const waiting = await tx.em().count(ExportJobEntity, { owner_id: job.owner_id, status: UNFINISHED });
    if (waiting >= MOST_WAITING) throw queueFull();
    return toJob(await insertJob(tx, needs, job));
  });
}

type JobQuery = PageInput &
  Period &
  FleetFilter &
  Partial<Pick<ExportJob, 'id' | 'schedule_id' | 'type' | 'status'>>;

const ORDER = listOrder('export jobs', { id: 'int desc' });

/** A key that is limited to some vehicles sees only the jobs that stay within them. */
export function findJobs(
  { db, clock }: Needs<'db' | 'clock'>,
  caller: Caller,
  query: JobQuery,
  ctx: PageContext = {},
): Promise<JobRow[]> {
  const { id, schedule_id, type, status } = query;
  const { userId, key } = caller;
  const only = filteredVehicleIds(caller, query);
  const where: Where<JobRow> = {
    $and: [
      defined({ id, schedule_id, status, type: type === 'backup' ? 'account' : type }),
      only ? { vehicle_ids: { $overlap: only.map(String) } } : {},
    ],
    owner_id: userId,
    created_at: within(query),
    $or: [{ expires_at: null }, { expires_at: { $gt: formatTimestamp(clock.now()) } }],
    ...(key?.vehicleIds && {
      type: { $ne: 'account' },
      vehicle_ids: { $contained: key.vehicleIds.map(String) },
    }),
  };
  return findPage(ctx, ORDER, query, { db, entity: ExportJobEntity, where });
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
