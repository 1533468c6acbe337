import type { KeepLive } from '../../../platform/backup/index.js';
import type { RowOf } from '../../../platform/database/index.js';
import { type LinkEntity, LoginEntity, type SyncedVehicleEntity } from '../entities.js';

/** An account that was disconnected stays so, and one that is linked keeps its newest tokens. */
export const keepLinks: KeepLive = {
  tables: ['vendor_links', 'synced_vehicles'],
  async keep(tx, live) {
    const links = await live.keep<RowOf<typeof LinkEntity>>({
      table: 'vendor_links',
      key: ['owner_id'],
      references: { owner_id: 'users' },
      // These very tokens may have been left out for want of their key.
      adapt: (link, twin) => (link.access_token === null && twin?.revision === link.revision ? twin : link),
    });
    await live.keep<RowOf<typeof SyncedVehicleEntity>>({
      table: 'synced_vehicles',
      key: ['vehicle_id', 'link_id'],
      references: { vehicle_id: 'vehicles', link_id: 'vendor_links' },
      takenAway: ({ vehicle_id }) => live.decidesCar(vehicle_id),
    });
    if (live.relation !== 'fresh') await tx.em().nativeDelete(LoginEntity, {});
    return links > 0 ? ['Kept the connections to Tesla.'] : [];
  },
};
