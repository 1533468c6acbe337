import {
  type BackupInfo,
  type Identity,
  inspectBackup,
  type LiveInstall,
  type ReplaceOptions,
  replaceDatabase,
} from '../../../platform/backup/index.js';
import { restored, resync } from '../../../platform/bus/index.js';
import type { Sql } from '../../../platform/database/index.js';
import {
  countByColumn,
  findLost,
  forgetWithin,
  Keyring,
  resealAll,
} from '../../../platform/secrets/index.js';
import { recordOutsideCall } from '../../accounts/index.js';
import type { Needs } from '../needs.js';

/** Little enough that an install which cannot start still has it. */
export type RestoreTarget = Needs<'config' | 'clock' | 'db' | 'bus' | 'secrets' | 'offers'>;

export interface RestoreOptions extends ReplaceOptions {
  /** What `inspectBackup` said, when the caller has just asked it. */
  verified?: BackupInfo | undefined;
  fromCommandLine?: boolean;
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
  { verified, fromCommandLine, ...options }: RestoreOptions,
): Promise<{ info: BackupInfo; identity: Identity; warnings: string[]; kept: string[] }> {
  const info = verified ?? (await inspectBackup(path));
  // Cars stay paired through a backup that is older than their key. A broken install may have no keyring.
  const keys = await new Keyring(target.config, target.db).setAside().catch(() => []);
  let warnings: string[] = [];
  let kept: string[] = [];
  async function finish(tx: Sql, live: LiveInstall | null): Promise<void> {
    kept = live ? await target.offers.keepLive(tx, live) : [];
    // A new install becomes an exact copy.
    if (fromCommandLine && live && live.relation !== 'fresh')
      await recordOutsideCall(tx, target.clock.now(), 'backups.restore', {
        via: 'command line',
        backup_made_at: info.created_at,
        checksum: info.checksum,
      });
    await target.offers.settleRestored(tx, REASON);
    await new Keyring(target.config, tx).putBack(keys);
    warnings = [...(await adoptSecrets(tx, target)), ...(await target.offers.reviewRestored(tx))];
  }
  const { liveTables } = target.offers;
  const identity = await replaceDatabase(target.db, { ...options, path, info, liveTables, finish });
  announceRestore(target);
  return { info, identity, warnings, kept };
}

export function announceRestore({ bus }: Needs<'bus'>): void {
  bus.publish(restored);
  bus.publish(resync);
}
