import { DAY, toMicros } from '../../../domain/time.js';
import { BackupConfigEntity, BackupRunEntity } from '../entities.js';
import type { BackupNeeds } from '../needs.js';
import { type ConfigRow, deleteRun, type RunRow } from './runs.js';
import { storageOf, sweepScratch } from './storage.js';

/** Removes each config's expired runs, all but its newest good backup. */
export async function pruneBackups(needs: BackupNeeds): Promise<void> {
  for (const config of await needs.db.em().findAll(BackupConfigEntity))
    await prune(needs, config).catch((err) =>
      needs.log.error({ err, config: config.id }, 'Expired backups could not be removed'),
    );
  await sweepScratch(needs.config, needs.clock.now());
}

async function prune(needs: BackupNeeds, { key, retention_days }: ConfigRow): Promise<void> {
  const runs = await needs.db
    .em()
    .find(BackupRunEntity, { config_key: key, status: ['completed', 'failed'] }, { orderBy: { id: 'desc' } });
  const oldest = needs.clock.now() - retention_days * DAY;
  const expired = runs.filter((run) => toMicros(run.completed_at ?? run.created_at) < oldest);
  if (expired.length === 0) return;
  const kept = await newestGood(needs, runs);
  // With no good backup in sight, the storage may only be unmounted: its files must not be forgotten.
  for (const run of expired) if (kept ? run !== kept : run.status === 'failed') await deleteRun(needs, run);
}

async function newestGood({ config }: BackupNeeds, runs: RunRow[]): Promise<RunRow | undefined> {
  for (const run of runs) {
    if (!run.info || run.valid === false) continue;
    if ((await storageOf(config, run.storage_type).size(run.location)) === run.info.size_bytes) return run;
  }
  return undefined;
}
