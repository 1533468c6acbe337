import { LockMode } from '@mikro-orm/postgresql';
import { DAY, formatTimestamp } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { accepts } from '../channels/channels.js';
import type { Outgoing } from '../channels/message.js';
import { ChannelEntity, DeliveryEntity } from '../entities.js';
import type { Needs } from '../needs.js';

export interface Notice extends Omit<Outgoing, 'deliveryId'> {
  ownerId: number;
  /** Null is all of the owner's channels, and empty is none. */
  channelIds: number[] | null;
  vehicleId?: number;
  /** For a message about several cars. Only a caller who sees them all finds it in the log. */
  vehicleIds?: number[];
  alertId?: number;
  type?: string;
}

/** Stores messages with the change that caused them. The queue sends them once that has committed. */
export class Outbox {
  constructor(private readonly needs: Needs<'db' | 'config' | 'clock' | 'queue'>) {}

  /** Uses only `tx`, and answers how many channels take the message. */
  async enqueue(tx: Sql, { ownerId: owner_id, channelIds, ...notice }: Notice): Promise<number> {
    if (channelIds?.length === 0) return 0;
    const wanted = { owner_id, enabled: true, ...(channelIds && { id: channelIds }) };
    // The lock keeps a channel that is being deleted from failing the caller's transaction.
    const lockMode = LockMode.PESSIMISTIC_READ;
    const channels = await tx.em().find(ChannelEntity, wanted, { orderBy: { id: 'asc' }, lockMode });
    const ids = channels.filter((row) => accepts(row, notice)).map(({ id }) => id);
    if (ids.length === 0) return 0;
    const { vehicleId: vehicle_id, vehicleIds: vehicle_ids = [], alertId: alert_id } = notice;
    const { event, severity, title, text: message, data } = notice;
    const now = formatTimestamp(this.needs.clock.now());
    const values = { owner_id, vehicle_id, vehicle_ids, alert_id, event, severity, title, message, data };
    const rows = ids.map((channel_id) => ({ ...values, channel_id, created_at: now, due_at: now }));
    await tx.em().insertMany(DeliveryEntity, rows);
    await this.needs.queue.add(tx, 'outbox', ids);
    return ids.length;
  }

  async prune(): Promise<void> {
    const { db, clock, config } = this.needs;
    if (config.NOTIFICATION_RETENTION_DAYS === 0) return;
    const $lt = formatTimestamp(clock.now() - config.NOTIFICATION_RETENTION_DAYS * DAY);
    await db.em().nativeDelete(DeliveryEntity, { status: { $ne: 'pending' }, created_at: { $lt } });
  }
}
