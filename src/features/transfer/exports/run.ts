import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { AppError, forbidden, OperatorError } from '../../../domain/errors.js';
import { formatTimestamp, SECOND } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { writeWhole } from '../../../platform/files.js';
import type { JobHandler } from '../../../platform/queue.sql.js';
import { ExportJobEntity } from '../entities.js';
import type { ExportNeeds } from '../needs.js';
import { type Chunks, exportFile } from './file.js';
import {
  assertStillReadable,
  EXPORTS,
  exportsChanged,
  FILE_LIFETIME,
  type JobRow,
  pathOf,
  UNFINISHED,
} from './jobs.js';
import { ownVehicleIds } from './plan.js';

const MOST_ATTEMPTS = 3;

/** The job was deleted or has passed to another replica, or the server is stopping. */
class Interrupted extends Error {}

/** Makes an owner's oldest export. One that is `running` has lost its process, so it starts over. */
export const exportHandler = (needs: ExportNeeds): JobHandler => ({
  kind: EXPORTS,
  concurrency: 1,
  async run(owner_id, signal) {
    const { db, clock } = needs;
    const next = await db
      .em()
      .findOne(ExportJobEntity, { owner_id, status: UNFINISHED }, { orderBy: { id: 'asc' } });
    if (!next || signal.aborted) return null;
    // Each attempt has a file key of its own, so an earlier one can touch neither the file nor the row.
    const [job] = await db.update(
      ExportJobEntity,
      { id: next.id, status: UNFINISHED },
      { status: 'running', progress: 0, attempts: next.attempts + 1, file_key: randomUUID() },
    );
    if (job) await runJob(needs, job, signal);
    return clock.now();
  },
});

/** False when the job is no longer this attempt's. */
async function save(db: Sql, { id, file_key }: JobRow, changes: Partial<JobRow>): Promise<boolean> {
  return (await db.update(ExportJobEntity, { id, file_key }, changes)).length > 0;
}

async function* contentOf(needs: ExportNeeds, job: JobRow, signal: AbortSignal): Chunks {
  const { db, clock, directory } = needs;
  if (job.attempts > MOST_ATTEMPTS)
    throw new OperatorError(`The server died ${MOST_ATTEMPTS} times while it made this export.`);
  const caller = await directory.callerFor(job.owner_id);
  if (!caller) throw forbidden('The user no longer exists.');
  let vehicleIds = job.vehicle_ids;
  if (job.type === 'account') {
    vehicleIds = await ownVehicleIds(needs, caller);
    await save(db, job, { vehicle_ids: vehicleIds });
  } else await assertStillReadable(needs, caller, job);

  const plan = { ...job, vehicleIds, from: job.period_from ?? undefined, to: job.period_to ?? undefined };
  let progress = 0;
  let savedAt = clock.now();
  const onProgress = (fraction: number): void => {
    progress = fraction;
  };
  for await (const chunk of exportFile(needs, caller, plan, onProgress)) {
    if (signal.aborted) throw new Interrupted();
    yield chunk;
    if (clock.now() - savedAt < SECOND) continue;
    savedAt = clock.now();
    if (!(await save(db, job, { progress }))) throw new Interrupted();
  }
}

async function runJob(needs: ExportNeeds, job: JobRow, signal: AbortSignal): Promise<void> {
  const { db, bus, clock, config, log } = needs;
  const path = pathOf(config, job);
  const finish = (changes: Partial<JobRow>): Promise<boolean> =>
    db.transaction(async (tx) => {
      const completed_at = formatTimestamp(clock.now());
      const expires_at = formatTimestamp(clock.now() + FILE_LIFETIME);
      if (!(await save(tx, job, { ...changes, completed_at, expires_at }))) return false;
      // A schedule keeps its files by count. It may have been deleted since the job began.
      const kept = { id: job.id, status: 'completed', schedule_id: { $ne: null } } as const;
      await tx.update(ExportJobEntity, kept, { expires_at: null });
      return true;
    });
  try {
    const { size, sha256 } = await writeWhole(path, contentOf(needs, job, signal));
    if (!(await finish({ status: 'completed', progress: 1, size_bytes: size, checksum: sha256 })))
      await rm(path, { force: true });
  } catch (err) {
    if (err instanceof Interrupted)
      return void (await save(db, job, { status: 'pending', progress: 0, attempts: 0 }));
    const expected = err instanceof AppError || err instanceof OperatorError;
    if (!(err instanceof AppError)) log.error({ err, export: job.id }, 'An export failed');
    await finish({
      status: 'failed',
      error: expected ? err.message : "The export failed. The server's log has the cause.",
    });
  }
  bus.publish(exportsChanged);
}
