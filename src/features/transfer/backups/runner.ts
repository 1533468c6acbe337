import { messageOf } from '../../../domain/errors.js';
import { formatTimestamp, MINUTE, type Micros } from '../../../domain/time.js';
import { writeBackup } from '../../../platform/backup/index.js';
import type { Sql, Where } from '../../../platform/database/index.js';
import type { JobHandler } from '../../../platform/queue.sql.js';
import type { RecurringJob } from '../../../platform/scheduler.js';
import { onSchedule } from '../../../platform/schedules.js';
import { BackupConfigEntity, BackupRunEntity } from '../entities.js';
import type { BackupNeeds, Needs } from '../needs.js';
import { BACKUPS, queueRun, type RunRow } from './runs.js';
import { storageOf, sweepScratch, withScratchFile } from './storage.js';

type Outcome = Partial<Pick<RunRow, 'status' | 'info' | 'error'>>;

const INTERRUPTED = 'The server stopped before the backup was finished.';

export const backupSchedules = (needs: BackupNeeds & Needs<'bus' | 'settings'>): RecurringJob =>
  onSchedule(needs, needs.settings, {
    name: 'backup-schedules',
    every: MINUTE / 4,
    entity: BackupConfigEntity,
    prepare: async (config) => (tx) => queueRun({ ...needs, db: tx }, 'schedule', config),
  });

/** A restore replaces the queue, but leaves the runs, which belong to this place. */
export async function queueKeptRuns(tx: Sql, queue: BackupNeeds['queue']): Promise<void> {
  if (await tx.em().count(BackupRunEntity, { status: ['pending', 'running'] }))
    await queue.add(tx, BACKUPS, [0]);
}

export const backupHandler = (needs: BackupNeeds): JobHandler => ({
  kind: BACKUPS,
  concurrency: 1,
  run: (_, signal) => runNext(needs, signal),
});

async function runNext(needs: BackupNeeds, signal: AbortSignal): Promise<Micros | null> {
  const { db, config, clock } = needs;
  const finish = (which: Where<RunRow>, outcome: Outcome): Promise<unknown> =>
    db.update(BackupRunEntity, which, { ...outcome, completed_at: formatTimestamp(clock.now()) });
  // Only the holder of the lease makes backups, so whatever is running now was cut short.
  await finish({ status: 'running' }, { status: 'failed', error: INTERRUPTED });
  await sweepScratch(config, clock.now(), true);
  const next = await db.em().findOne(BackupRunEntity, { status: 'pending' }, { orderBy: { id: 'asc' } });
  if (!next || signal.aborted) return null;
  const started = { status: 'running', started_at: formatTimestamp(clock.now()) } as const;
  const [run] = await db.update(BackupRunEntity, { id: next.id, status: 'pending' }, started);
  if (run) await finish({ id: run.id }, await perform(needs, run, signal));
  return clock.now();
}

async function perform(needs: BackupNeeds, run: RunRow, signal: AbortSignal): Promise<Outcome> {
  const { db, config, clock, log } = needs;
  try {
    const storage = storageOf(config, run.storage_type);
    return await withScratchFile(config, 'run', async (path) => {
      const info = await writeBackup(db, path, {
        now: clock.now(),
        onProgress: () => signal.throwIfAborted(),
      });
      await storage.put(run.location, path, signal);
      return { status: 'completed', info, error: null };
    });
  } catch (err) {
    log.error({ err, run: run.id }, 'A backup failed');
    return { status: 'failed', info: null, error: signal.aborted ? INTERRUPTED : messageOf(err) };
  }
}
