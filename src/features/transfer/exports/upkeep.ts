import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf } from '../../../domain/errors.js';
import { formatTimestamp, MINUTE } from '../../../domain/time.js';
import type { Services } from '../../../platform/services.js';
import { vehicleDeleted } from '../../../signals/index.js';
import { accessChanged } from '../../accounts/index.js';
import { exportFinished, exportFolder, exportQueued, exportsDeleted } from './jobs.js';
import { runExportJobs } from './run.js';
import { queueDueExports } from './schedules.js';

const FILE_KEY = /job-([0-9a-f-]{36})/;

/** Removes the jobs that expired, are past their schedule's count or hold a deleted vehicle, then files without a job. */
export async function sweepExports(services: Services): Promise<void> {
  const { db, clock } = services;
  await db.query(
    `delete from export_jobs job where expires_at <= $1
       or exists (select from unnest(vehicle_ids) held (id) where not exists (select from vehicles where id = held.id))
       or status = 'completed' and (select keep from scheduled_exports where id = job.schedule_id) <= (
         select count(*) from export_jobs where schedule_id = job.schedule_id and status = 'completed' and id > job.id)`,
    [formatTimestamp(clock.now())],
  );
  // Listed before the jobs are read, so that a file which appears meanwhile is never taken for an orphan.
  const names = await readdir(exportFolder(services)).catch((error) => {
    if (codeOf(error) === 'ENOENT') return [];
    throw error;
  });
  if (names.length === 0) return;
  const jobs = await db.query<{ file_key: string }>(
    `select file_key from export_jobs where status <> 'failed'`,
  );
  const wanted = new Set(jobs.map(({ file_key }) => file_key));
  for (const name of names) {
    const key = FILE_KEY.exec(name)?.[1];
    if (key && !wanted.has(key)) await rm(join(exportFolder(services), name), { force: true });
  }
}

export function startExports(services: Services): void {
  const { scheduler } = services;
  scheduler.start({
    name: 'exports',
    every: MINUTE / 2,
    wakeOn: [exportQueued],
    run: (stop) => runExportJobs(services, stop),
  });
  scheduler.start({
    name: 'export-retention',
    every: 10 * MINUTE,
    wakeOn: [exportFinished, exportsDeleted, vehicleDeleted, accessChanged],
    run: () => sweepExports(services),
  });
  scheduler.start({ name: 'scheduled-exports', every: MINUTE / 2, run: () => queueDueExports(services) });
}
