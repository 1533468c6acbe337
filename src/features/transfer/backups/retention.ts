import { DAY, toMicros } from '../../../domain/time.js';
import type { Platform } from '../../../platform/platform.js';
import { deleteRun } from './runs.js';
import type { ConfigRow, RunRow } from './schema.js';
import { storageOf } from './storage.js';

/** Removes each config's expired runs, all but its newest good backup. */
export async function pruneBackups(platform: Platform): Promise<void> {
  for (const config of await platform.db.query<ConfigRow>('select * from backup_configs'))
    await prune(platform, config).catch((err) =>
      platform.log.error({ err, config: config.id }, 'Expired backups could not be removed'),
    );
}

async function prune(platform: Platform, { key, retention_days }: ConfigRow): Promise<void> {
  const runs = await platform.db.query<RunRow>(
    `select * from backup_runs where config_key = $1 and status in ('completed', 'failed') order by id desc`,
    [key],
  );
  const oldest = platform.clock.now() - retention_days * DAY;
  const expired = runs.filter((run) => toMicros(run.completed_at ?? run.created_at) < oldest);
  if (expired.length === 0) return;
  const kept = await newestGood(platform, runs);
  // With no good backup in sight, the storage may only be unmounted: its files must not be forgotten.
  for (const run of expired)
    if (kept ? run !== kept : run.status === 'failed') await deleteRun(platform, run);
}

async function newestGood({ config }: Platform, runs: RunRow[]): Promise<RunRow | undefined> {
  for (const run of runs) {
    if (!run.info || run.valid === false) continue;
    if ((await storageOf(config, run.storage_type).size(run.location)) === run.info.size_bytes) return run;
  }
  return undefined;
}
