import { formatTimestamp, SECOND } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import type { Platform } from '../../../platform/platform.js';
import type { Services } from '../../../platform/services.js';
import type { Outgoing } from '../channels/message.js';
import { accepts } from '../channels/preferences.js';
import type { ChannelRow } from '../channels/schema.js';
import { drainLane, READY } from './drain.js';

export interface Notice extends Omit<Outgoing, 'deliveryId'> {
  ownerId: number;
  /** Null is all of the owner's channels, and empty is none. */
  channelIds: number[] | null;
  vehicleId?: number | null | undefined;
  /** For a message about several cars. Only a caller who sees them all finds it in the log. */
  vehicleIds?: number[];
  alertId?: number | null | undefined;
  type?: string | undefined;
}

/** Stores messages with the change that caused them, and sends each channel's in a lane of its own. */
export class Outbox {
  private readonly lanes = new Map<number, Promise<void>>();
  private readonly stopping = new AbortController();
  private job: { wake(): void } | undefined;

  constructor(private readonly platform: Pick<Platform, 'clock'>) {}

  /** Uses only `tx`, and answers how many channels take the message. Call `wake` after the commit. */
  async enqueue(tx: Sql, notice: Notice): Promise<number> {
    if (notice.channelIds?.length === 0) return 0;
    // The lock keeps a channel that is being deleted from failing the caller's transaction.
    const channels = await tx.query<ChannelRow>(
      `select * from channels where owner_id = $1 and enabled and ($2::int[] is null or id = any($2))
       order by id for key share`,
      [notice.ownerId, notice.channelIds],
    );
    const ids = channels.filter((row) => accepts(row, notice)).map(({ id }) => id);
    if (ids.length === 0) return 0;
    await tx.query(
      `insert into deliveries (channel_id, owner_id, vehicle_id, vehicle_ids, alert_id, event, severity,
         title, message, data, created_at, due_at)
       select unnest($1::int[]), $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $11`,
      [
        ids,
        notice.ownerId,
        notice.vehicleId,
        notice.vehicleIds ?? [],
        notice.alertId,
        notice.event,
        notice.severity,
        notice.title,
        notice.text,
        JSON.stringify(notice.data),
        formatTimestamp(this.platform.clock.now()),
      ],
    );
    return ids.length;
  }

  wake(): void {
    this.job?.wake();
  }

  start(services: Services): void {
    this.job = services.scheduler.start({
      name: 'outbox',
      every: SECOND,
      run: () => this.openLanes(services),
    });
  }

  /** Waits for the sends that are under way. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.lanes.values());
  }

  /** Starts a lane for each channel that has something due, and waits for none of them. */
  private async openLanes(services: Services): Promise<void> {
    const due = await services.db.query<{ channel_id: number }>(
      `select distinct channel_id from deliveries where ${READY}`,
      [formatTimestamp(services.clock.now())],
    );
    for (const { channel_id } of due)
      if (!this.lanes.has(channel_id) && !this.stopping.signal.aborted)
        this.lanes.set(channel_id, this.runLane(services, channel_id));
  }

  private async runLane(services: Services, channelId: number): Promise<void> {
    try {
      // A message may have come in after the lane's last look.
      if (await drainLane(services, channelId, this.stopping.signal)) this.wake();
    } catch (error) {
      services.log.error({ err: error, channelId }, 'Delivery to a channel was interrupted');
    } finally {
      this.lanes.delete(channelId);
    }
  }
}
