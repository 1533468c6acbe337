import { LockMode } from '@mikro-orm/postgresql';
import { nextRunAt } from '../../../domain/cron.js';
import { formatTimestamp } from '../../../domain/time.js';
import { defined, type RowOf, type Sql } from '../../../platform/database/index.js';
import { BackupConfigEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { configNotFound } from './errors.js';
import type { BackupConfig, ConfigFields } from './schema.js';
import { storageOf } from './storage.js';

export type ConfigRow = RowOf<typeof BackupConfigEntity>;
type ConfigNeeds = Needs<'db' | 'config' | 'clock' | 'settings'>;

export const toConfig = (row: ConfigRow): BackupConfig => ({ ...row, schedule: row.cron });

export function findConfig(db: Sql, id: number, lockMode?: LockMode.PESSIMISTIC_WRITE): Promise<ConfigRow> {
  return db.em().findOneOrFail(BackupConfigEntity, id, { lockMode, failHandler: () => configNotFound() });
}

export async function createConfig(
  { db, config, clock, settings }: ConfigNeeds,
  owner_id: number,
  { schedule: cron, ...fields }: ConfigFields,
): Promise<ConfigRow> {
  storageOf(config, fields.storage_type);
  const timezone = await settings.timezoneOf(owner_id);
  const next_run_at = nextRunAt(fields.enabled ? cron : null, timezone, clock.now());
  const created_at = formatTimestamp(clock.now());
  return db.insert(BackupConfigEntity, { ...fields, owner_id, cron, timezone, next_run_at, created_at });
}

/** Whoever gives the cron expression means it in their own zone, which the schedule follows from then on. */
export async function changeConfig(
  { db, config, clock, settings }: ConfigNeeds,
  userId: number,
  id: number,
  { schedule, ...changes }: Partial<ConfigFields>,
): Promise<ConfigRow> {
  if (changes.storage_type) storageOf(config, changes.storage_type);
  const timing = schedule && {
    cron: schedule,
    owner_id: userId,
    timezone: await settings.timezoneOf(userId),
  };
  return db.transaction(async (tx) => {
    const old = await findConfig(tx, id, LockMode.PESSIMISTIC_WRITE);
    const { cron, timezone, enabled } = { ...old, ...defined(changes), ...timing };
    // A run that is due must survive a change of name.
    const same = cron === old.cron && timezone === old.timezone && enabled === old.enabled;
    const next_run_at = same ? old.next_run_at : nextRunAt(enabled ? cron : null, timezone, clock.now());
    const [changed = old] = await tx.update(
      BackupConfigEntity,
      { id },
      { ...changes, ...timing, next_run_at },
    );
    return changed;
  });
}
