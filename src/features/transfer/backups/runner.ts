import { nextRunAt } from '../../../domain/cron.js';
import { messageOf } from '../../../domain/errors.js';
import { formatTimestamp, HOUR, MINUTE } from '../../../domain/time.js';
import { type BackupInfo, writeBackup } from '../../../platform/backup/index.js';
import type { Platform } from '../../../platform/platform.js';
import { pruneBackups } from './retention.js';
import { queueRun } from './runs.js';
import type { ConfigRow, RunRow } from './schema.js';
import { storageOf, sweepScratch, withScratchFile } from './storage.js';

const INTERRUPTED = 'The server stopped before the backup was finished.';

export function startBackups(platform: Platform): void {
  const { scheduler } = platform;
  const run = (stopping: AbortSignal): Promise<void> => runBackups(platform, stopping);
  scheduler.start({ name: 'backups', every: MINUTE / 4, exclusive: true, run });
  scheduler.start({
    name: 'backup-retention',
    every: HOUR,
    exclusive: true,
    run: () => pruneBackups(platform),
  });
}

export function wakeBackups({ scheduler }: Platform): void {
  scheduler.wake('backups');
}

/** Safe on any number of replicas at once. Runs that downtime missed become one. */
export async function queueDueBackups({ db, config, clock }: Platform): Promise<void> {
  const now = clock.now();
  const due = await db.query<ConfigRow>('select * from backup_configs where next_run_at <= $1', [
    formatTimestamp(now),
  ]);
  for (const row of due)
    await db.transaction(async (tx) => {
      const won = await tx.query(
        'update backup_configs set next_run_at = $3 where id = $1 and next_run_at = $2 returning id',
        [row.id, row.next_run_at, row.enabled ? nextRunAt(row.schedule, row.timezone, now) : null],
      );
      if (won.length > 0) await queueRun({ db: tx, config, clock }, 'schedule', row);
    });
}

async function runBackups(platform: Platform, stopping: AbortSignal): Promise<void> {
  const { db, config, clock } = platform;
  // Only the holder of the lease makes backups, so whatever is running now was cut short.
  await db.query(
    `update backup_runs set status = 'failed', error = $1, completed_at = $2 where status = 'running'`,
    [INTERRUPTED, formatTimestamp(clock.now())],
  );
  await sweepScratch(config, clock.now());
  await queueDueBackups(platform);
  while (!stopping.aborted) {
    const [run] = await db.query<RunRow>(
      `update backup_runs set status = 'running', started_at = $1
       where status = 'pending' and id = (select min(id) from backup_runs where status = 'pending') returning *`,
      [formatTimestamp(clock.now())],
    );
    if (!run) return;
    await perform(platform, run, stopping);
  }
}

async function perform(platform: Platform, run: RunRow, stopping: AbortSignal): Promise<void> {
  const { db, config, clock, log } = platform;
  let info: BackupInfo | null = null;
  let error: string | null = null;
  try {
    const storage = storageOf(config, run.storage_type);
    info = await withScratchFile(config, 'run', async (path) => {
      const written = await writeBackup(db, path, {
        now: clock.now(),
        onProgress: () => stopping.throwIfAborted(),
      });
      await storage.put(run.location, path, stopping);
      return written;
    });
  } catch (err) {
    error = stopping.aborted ? INTERRUPTED : messageOf(err);
    log.error({ err, run: run.id }, 'A backup failed');
  }
  await db.query(
    'update backup_runs set status = $2, info = $3, error = $4, completed_at = $5 where id = $1',
    [
      run.id,
      info ? 'completed' : 'failed',
      info && JSON.stringify(info),
      error,
      formatTimestamp(clock.now()),
    ],
  );
}
