import type { KeepLive } from '../../../platform/backup/index.js';
import { BackupConfigEntity, BackupRunEntity } from '../entities.js';

/** The schedules stay with the runs that they made. */
export const keepSchedules: KeepLive = {
  tables: ['backup_configs'],
  async keep(tx, live) {
    const kept = await live.keep<{ key: string; owner_id: number | null }>({
      table: 'backup_configs',
      key: ['key'],
      adapt: (row) => ({ ...row, owner_id: live.idsOf('users').get(row.owner_id ?? 0) ?? null }),
    });
    for (const { id, key } of await tx.em().findAll(BackupConfigEntity))
      await tx.update(BackupRunEntity, { config_key: key, config_id: { $ne: id } }, { config_id: id });
    return kept > 0 ? ['Kept the backup schedules.'] : [];
  },
};
