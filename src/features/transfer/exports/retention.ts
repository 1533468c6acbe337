import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { formatTimestamp } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { nullIfMissing } from '../../../platform/files.js';
import { listVehicleIds } from '../../../signals/index.js';
import { ExportJobEntity, ScheduledExportEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { exportFolder } from './jobs.js';

const FILE_KEY = /job-([0-9a-f-]{36})/;

/** The jobs that hold a deleted vehicle, or are past their schedule's count. */
async function surplusJobs(db: Sql): Promise<number[]> {
  const jobs = await db.em().findAll(ExportJobEntity, { orderBy: { id: 'desc' } });
  // Read after the jobs, so that a new vehicle is never taken for a deleted one.
  const vehicles = new Set(await listVehicleIds(db, null));
  const surplus = jobs.filter(({ vehicle_ids }) => vehicle_ids.some((id) => !vehicles.has(id)));
  for (const { id, keep } of await db.em().findAll(ScheduledExportEntity))
    surplus.push(...jobs.filter((job) => job.schedule_id === id && job.status === 'completed').slice(keep));
  return surplus.map(({ id }) => id);
}

/** Removes the jobs that expired or are surplus, then files without a job. */
export async function sweepExports({ db, clock, config }: Needs<'db' | 'clock' | 'config'>): Promise<void> {
  const expired = { expires_at: { $lte: formatTimestamp(clock.now()) } };
  await db.em().nativeDelete(ExportJobEntity, { $or: [expired, { id: await surplusJobs(db) }] });
  // Listed before the jobs are read, so that a file which appears meanwhile is never taken for an orphan.
  const names = (await readdir(exportFolder(config)).catch(nullIfMissing)) ?? [];
  if (names.length === 0) return;
  const jobs = await db.em().find(ExportJobEntity, { status: { $ne: 'failed' } });
  const wanted = new Set(jobs.map(({ file_key }) => file_key));
  for (const name of names) {
    const key = FILE_KEY.exec(name)?.[1];
    if (key && !wanted.has(key)) await rm(join(exportFolder(config), name), { force: true });
  }
}
