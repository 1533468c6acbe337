import { randomUUID } from 'node:crypto';
import { messageOf } from '../../../domain/errors.js';
import type { Platform } from '../../../platform/platform.js';
import type { MqttBatcher } from '../batcher.js';
import { Session } from './session.js';

/**
 * The session of a replica that is gone. It leaves the shared subscription, so that its queue only shrinks.
 * MQTT cannot ask how long a queue is, so it sends itself a marker, which arrives behind the rest.
 */
export class AdoptedSession extends Session {
  /** Whether the broker had a session under this id. */
  existed = false;
  private readonly markerTopic: string;
  private readonly log: Platform['log'];
  /** New on every connect, since the slot's old owner may have subscribed again in between. */
  private marker = randomUUID();
  private markerStored = false;
  private markerInFlight = false;
  private unstored = 0;
  private quiet = false;

  constructor(
    platform: Pick<Platform, 'config' | 'clock' | 'log'>,
    batcher: MqttBatcher,
    { url, clientId, filters }: { url: string; clientId: string; filters: string[] },
  ) {
    const markerTopic = `${platform.config.FLEET_TELEMETRY_TOPIC_BASE}/drain/${clientId}`;
    super(platform, batcher, {
      url,
      clientId,
      prepare: async (client, sessionPresent) => {
        if (!sessionPresent && !this.existed) return;
        this.existed = true;
        await client.unsubscribeAsync(filters);
        await client.subscribeAsync(markerTopic, { qos: 1 });
      },
    });
    this.markerTopic = markerTopic;
    this.log = platform.log;
    this.client.on('close', () => {
      this.marker = randomUUID();
      this.markerStored = false;
    });
  }

  /** Call at intervals. True once the marker is back, all is stored, and nothing came since the last call. */
  poll(): boolean {
    if (this.fault !== null) return false;
    if (!this.existed) return true;
    const drained = this.markerStored && this.quiet && this.unstored === 0;
    this.quiet = true;
    // A broker whose queue is full drops the marker, so it is sent until it comes back.
    if (!this.markerStored && this.unstored === 0 && !this.markerInFlight) void this.sendMarker();
    return drained;
  }

  /** Removes the session from the broker. */
  discard(): Promise<void> {
    return this.close({ sessionExpiryInterval: 0 });
  }

  protected override track(topic: string, payload: Buffer): () => void {
    this.unstored++;
    if (topic !== this.markerTopic) this.quiet = false;
    return () => {
      this.unstored--;
      if (topic === this.markerTopic && payload.toString() === this.marker) this.markerStored = true;
    };
  }

  private async sendMarker(): Promise<void> {
    this.markerInFlight = true;
    try {
      await this.publish(this.markerTopic, this.marker);
    } catch (error) {
      this.log.warn(`Cannot publish to ${this.markerTopic}: ${messageOf(error)}`);
    }
    this.markerInFlight = false;
  }
}
