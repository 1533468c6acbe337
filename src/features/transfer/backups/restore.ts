import {
  type BackupInfo,
  type Identity,
  inspectBackup,
  replaceDatabase,
} from '../../../platform/backup/index.js';
import { restored, resync } from '../../../platform/bus/index.js';
import type { Sql } from '../../../platform/database/index.js';
import { countByColumn, findLost, forgetWithin, resealAll } from '../../../platform/secrets/index.js';
import type { Needs } from '../needs.js';
import { reportAs } from '../report-as.js';
import { restoreRefused } from './errors.js';
import { findCompletedRun, inspectRun } from './runs.js';
import { withFileOnDisk } from './storage.js';

/** Little enough that an install which cannot start still has it. */
export type RestoreTarget = Needs<'db' | 'bus' | 'secrets' | 'offers'>;

export interface RestoreOptions {
  force: boolean;
  /** This install replaces the one in the backup, which no longer runs. */
  takeOver?: boolean;
  onProgress?: (fraction: number) => void;
  /** What `inspectBackup` said, when the caller has just asked it. */
  verified?: BackupInfo | undefined;
}

const REASON = 'It was still waiting when the backup was made.';

async function adoptSecrets(tx: Sql, { secrets, offers }: RestoreTarget): Promise<string[]> {
  const { sealedColumns } = offers;
  const lost = await findLost(tx, secrets, sealedColumns);
  await forgetWithin(tx, lost);
  await resealAll(tx, secrets, sealedColumns);
  if (lost.length === 0) return [];
  return [
    `Secrets that this install's key cannot open were left out (${countByColumn(lost)}). To keep them, set the backup's key as ENCRYPTION_KEY or ENCRYPTION_KEY_PREVIOUS, restart, and restore again with --force. Otherwise enter them again.`,
  ];
}

/** Verifies the file, then replaces the install's data with it, all or nothing. */
export async function restoreInstall(
  target: RestoreTarget,
  path: string,
  { force, takeOver = false, onProgress, verified }: RestoreOptions,
): Promise<{ info: BackupInfo; identity: Identity; warnings: string[] }> {
  const info = verified ?? (await inspectBackup(path));
  const outcome = await replaceDatabase(target.db, path, info, {
    force,
    takeOver,
    onProgress,
    finish: async (tx, identity) => {
      await target.offers.settleRestored(tx, REASON);
      return { identity, warnings: await adoptSecrets(tx, target) };
    },
  });
  announceRestore(target);
  return { info, ...outcome };
}

export async function restoreRun(
  target: RestoreTarget & Needs<'config'>,
  id: number,
  force: boolean,
): Promise<{ backup: BackupInfo; warnings: string[] }> {
  const run = await findCompletedRun(target.db, id);
  return withFileOnDisk(target.config, run, async (path) => {
    const options = { force, verified: await inspectRun(run, path) };
    const { info, warnings } = await restoreInstall(target, path, options).catch(reportAs(restoreRefused));
    return { backup: info, warnings };
  });
}

export function announceRestore({ bus }: Needs<'bus'>): void {
  bus.publish(restored);
  bus.publish(resync);
}
