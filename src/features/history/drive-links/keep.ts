import type { KeepLive } from '../../../platform/backup/index.js';
import type { RowOf } from '../../../platform/database/index.js';
import { changesSinceBackup } from '../../accounts/index.js';
import type { DriveLinkEntity } from '../entities.js';

/** A link that was revoked stays so. A newer one goes, since its drive may not be in the backup. */
export const keepDriveLinks: KeepLive = {
  tables: ['drive_links'],
  async keep(tx, live) {
    // The audit log does not tell which car a revoked link was of.
    const anyRevoked =
      (await changesSinceBackup(tx, live, ['driveLinks.revoke', 'driveLinks.revokeById'])).length > 0;
    await live.keep<RowOf<typeof DriveLinkEntity>>({
      table: 'drive_links',
      key: ['token_hash'],
      adapt: () => null,
      takenAway: ({ vehicle_id }) => anyRevoked || live.decidesCar(vehicle_id),
    });
    return [];
  },
};
