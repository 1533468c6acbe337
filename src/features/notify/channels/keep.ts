import type { KeepLive } from '../../../platform/backup/index.js';
import { ChannelEntity, type ChannelRow } from '../entities.js';
import type { Needs } from '../needs.js';

/** A channel tells somebody where a car is, so it sends only where it does now. A deleted one comes back off. */
export const keepChannels = ({ secrets }: Needs<'secrets'>): KeepLive => ({
  tables: ['channels'],
  async keep(tx, live) {
    if (!live.isSame || !live.copy('channels')) return [];
    await live.keep<ChannelRow>({
      table: 'channels',
      key: ['id', 'owner_id', 'created_at'],
      references: { owner_id: 'users' },
      takenAway: () => false,
      adapt(row, twin) {
        // Settings that were lost with their key come from the backup, unless they have changed since.
        const lost = row.config === null || !secrets.canOpen(row.config);
        return lost && twin?.updated_at === row.updated_at ? twin : row;
      },
    });
    const deleted = { id: { $nin: [...live.idsOf('channels').values()] }, enabled: true };
    const names = (await tx.update(ChannelEntity, deleted, { enabled: false })).map(({ name }) => name);
    return names.length > 0
      ? [`Notification channels that were deleted came back turned off: ${names.sort().join(', ')}.`]
      : [];
  },
});
