import { formatTimestamp, type Micros } from '../../../domain/time.js';
import type { BackupInfo } from '../../../platform/backup/index.js';
import type { Sql } from '../../../platform/database/index.js';
import { AuditEntryEntity } from '../entities.js';

/** For a restore from the command line. The gate records one that comes through the API. */
export async function recordRestore(
  tx: Sql,
  now: Micros,
  { created_at, checksum }: BackupInfo,
): Promise<void> {
  await tx.insert(AuditEntryEntity, {
    timestamp: formatTimestamp(now),
    action: 'backups.restore',
    outcome: 'succeeded',
    vehicle_ids: [],
    details: { via: 'command line', backup_made_at: created_at, checksum },
    names: null,
    count: 1,
  });
}
