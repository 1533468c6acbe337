import { rm } from 'node:fs/promises';
import { AppError, forbidden, OperatorError } from '../../../domain/errors.js';
import { formatTimestamp, SECOND } from '../../../domain/time.js';
import { writeWhole } from '../../../platform/files.js';
import type { Services } from '../../../platform/services.js';
import { type Chunks, exportFile } from './file.js';
import {
  assertStillReadable,
  exportFinished,
  FILE_LIFETIME,
  JOB_COLUMNS,
  type JobRow,
  pathOf,
} from './jobs.js';
import { ownVehicleIds } from './plan.js';

const LEASE = 15 * SECOND;
const MOST_ATTEMPTS = 3;

/** The job was deleted, or the server is stopping. */
class Interrupted extends Error {}

/** Works through the queue. A job is `running` without a lease only when its process died, so it starts over. */
export async function runExportJobs(services: Services, stopping: AbortSignal): Promise<void> {
  const waiting = await services.db.query<{ id: number }>(
    `select id from export_jobs where status in ('pending', 'running')
     order by row_number() over (partition by owner_id order by id), id`,
  );
  for (const { id } of waiting) {
    if (stopping.aborted) return;
    await services.leases.whileHolding(`export:${id}`, LEASE, () => runJob(services, id, stopping));
  }
}

async function* contentOf(services: Services, job: JobRow, stopping: AbortSignal): Chunks {
  const { db, clock, directory } = services;
  if (job.attempts > MOST_ATTEMPTS)
    throw new OperatorError(`The server died ${MOST_ATTEMPTS} times while it made this export.`);
  const caller = await directory.callerFor(job.owner_id);
  if (!caller) throw forbidden('The user no longer exists.');
  let vehicleIds = job.vehicle_ids;
  if (job.type === 'account') {
    vehicleIds = await ownVehicleIds(services, caller);
    await db.query('update export_jobs set vehicle_ids = $2 where id = $1', [job.id, vehicleIds]);
  } else await assertStillReadable(services, caller, job);

  const plan = { ...job, vehicleIds, from: job.start ?? undefined, to: job.end ?? undefined };
  let progress = 0;
  let savedAt = clock.now();
  const onProgress = (fraction: number): void => {
    progress = fraction;
  };
  for await (const chunk of exportFile(services, caller, plan, onProgress)) {
    if (stopping.aborted) throw new Interrupted();
    yield chunk;
    if (clock.now() - savedAt < SECOND) continue;
    savedAt = clock.now();
    const saved = await db.query('update export_jobs set progress = $2 where id = $1 returning id', [
      job.id,
      progress,
    ]);
    if (saved.length === 0) throw new Interrupted();
  }
}

async function runJob(services: Services, id: number, stopping: AbortSignal): Promise<void> {
  const { db, bus, clock, log } = services;
  const [job] = await db.query<JobRow>(
    `update export_jobs set status = 'running', progress = 0, attempts = attempts + 1
     where id = $1 and status in ('pending', 'running') returning ${JOB_COLUMNS}`,
    [id],
  );
  if (!job) return;
  const path = pathOf(services, job);
  const expiry = (): string => formatTimestamp(clock.now() + FILE_LIFETIME);
  try {
    const { size, sha256 } = await writeWhole(path, contentOf(services, job, stopping));
    const saved = await db.query(
      `update export_jobs set status = 'completed', progress = 1, size_bytes = $2, checksum = $3,
         completed_at = $4, expires_at = case when schedule_id is null then $5::timestamptz end
       where id = $1 returning id`,
      [id, size, sha256, formatTimestamp(clock.now()), expiry()],
    );
    if (saved.length === 0) await rm(path, { force: true });
  } catch (error) {
    if (error instanceof Interrupted) {
      await db.query(`update export_jobs set status = 'pending', progress = 0, attempts = 0 where id = $1`, [
        id,
      ]);
      return;
    }
    const expected = error instanceof AppError || error instanceof OperatorError;
    if (!(error instanceof AppError)) log.error({ err: error, export: id }, 'An export failed');
    await db.query(
      `update export_jobs set status = 'failed', error = $2, completed_at = $3, expires_at = $4 where id = $1`,
      [
        id,
        expected ? error.message : "The export failed. The server's log has the cause.",
        formatTimestamp(clock.now()),
        expiry(),
      ],
    );
  }
  bus.publish(exportFinished, { id });
}
