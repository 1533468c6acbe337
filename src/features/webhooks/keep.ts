import type { KeepLive } from '../../platform/backup/index.js';
import type { Sql } from '../../platform/database/index.js';
import { cancelPending } from './collect.js';
import { READY } from './deliver.js';
import { WebhookEntity, type WebhookRow } from './entities.js';
import type { Needs } from './needs.js';
import { opened } from './post.js';

/** An endpoint is access to a user's cars, so it stays as it is now, and a deleted one stays deleted. */
export const keepEndpoints = (needs: Needs<'secrets'>): KeepLive => ({
  tables: ['webhooks'],
  async keep(_tx, live) {
    if (live.relation === 'fresh') return [];
    const kept = await live.keep<WebhookRow>({
      table: 'webhooks',
      key: ['owner_id', 'created_at', 'id'],
      references: { owner_id: 'users' },
      adapt(row, twin) {
        // Secrets that were lost with their key come from the backup, unless they have changed since.
        if (!opened(needs, row.secret) && twin?.updated_at === row.updated_at) return twin;
        return {
          ...row,
          api_key_id: row.api_key_id && (live.idsOf('api_keys').get(row.api_key_id) ?? row.api_key_id),
          vehicle_ids: row.vehicle_ids?.flatMap((id) => live.idsOf('vehicles').get(id) ?? []) ?? null,
        };
      },
    });
    return kept > 0
      ? ['Kept the webhook endpoints. Each is sent a webhook.reset event, and starts afresh.']
      : [];
  },
});

/** No cursor outlives a restore. */
export async function resetEndpoints(tx: Sql, reason: string): Promise<void> {
  await tx.em().nativeUpdate(WebhookEntity, {}, { ...READY, reset_due: true, reset_reason: 'restore' });
  await cancelPending(tx, reason);
}
