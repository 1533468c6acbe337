import { toMicros } from '../../../domain/time.js';
import type { KeepLive } from '../../../platform/backup/index.js';
import type { RowOf } from '../../../platform/database/index.js';
import { changesSinceBackup } from '../../accounts/index.js';
import { AutomationEntity } from '../entities.js';

const ENDING_A_TOKEN = ['rotateToken', 'delete', 'update', 'toggle'].map((name) => `automations.${name}`);

/** Automations come from the backup, but a webhook answers only to the token that it has now. */
export const keepWebhookTokens: KeepLive = {
  tables: ['automations'],
  async keep(tx, live) {
    const rows = await live.rows<RowOf<typeof AutomationEntity>>('automations');
    if (!rows) return [];
    const byId = new Map(rows.map((row) => [row.id, row]));
    const byToken = new Map(rows.map((row) => [row.token_hash, row]));
    const changed = (await changesSinceBackup(tx, live, ENDING_A_TOKEN)).map(
      ({ details }) => details.automation_id,
    );
    const without: string[] = [];
    for (const { id, name, vehicle_id, token_hash, created_at, enabled } of await tx
      .em()
      .find(AutomationEntity, { token_hash: { $ne: null } })) {
      if (!live.decidesCar(vehicle_id) && !changed.includes(id)) continue;
      const namesake = live.isSame ? byId.get(id) : undefined;
      const isTwin =
        namesake &&
        toMicros(namesake.created_at) === toMicros(created_at) &&
        live.idsOf('vehicles').get(namesake.vehicle_id) === vehicle_id;
      const twin = byToken.get(token_hash) ?? (isTwin ? namesake : undefined);
      await tx.update(
        AutomationEntity,
        { id },
        { token_hash: twin?.token_hash ?? null, enabled: enabled && twin?.enabled !== false },
      );
      if (!twin?.token_hash) without.push(name);
    }
    return without.length > 0
      ? [
          `Webhook tokens that were ended stay so. Replace the token to use these automations: ${without.join(', ')}.`,
        ]
      : [];
  },
};
