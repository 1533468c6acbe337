import type { Socket } from 'node:net';
import type { Aedes, Client } from 'aedes';
import { MAX_MESSAGE_BYTES } from '../../../domain/signals/index.js';
import { Acknowledger } from '../acknowledger.js';
import type { MqttBatcher } from '../batcher.js';

/** What aedes would refuse: wildcards, its own topics, and too many levels. */
const UNUSUAL_TOPIC = /^\$|[#+]/;
const MAX_TOPIC_LEVELS = 100;
const MAX_UNDELIVERED_BYTES = 256 * 1024;

export interface Hub {
  broker: Aedes;
  batcher: MqttBatcher;
  /** The clients that have subscribed to anything. */
  subscribers: Set<Client>;
}

/** Stores and acknowledges one client's ordinary messages. aedes sees them only if someone subscribes. */
export class DirectIntake {
  client: Client | null = null;
  private readonly acknowledger: Acknowledger;
  private undeliveredBytes = 0;

  constructor(
    private readonly hub: Hub,
    socket: Socket,
    private readonly onDelivered: () => void,
  ) {
    this.acknowledger = new Acknowledger(socket);
  }

  /** Subscribers are behind, so the publisher has to wait. */
  get congested(): boolean {
    return this.undeliveredBytes >= MAX_UNDELIVERED_BYTES;
  }

  take(topic: string, payload: Buffer, messageId: number | undefined, retain: boolean): boolean {
    // aedes sets `connected` only for a client that it has authenticated.
    if (!this.client?.connected || this.client.closed) return false;
    if (retain || payload.length > MAX_MESSAGE_BYTES || UNUSUAL_TOPIC.test(topic)) return false;
    if (topic.length >= MAX_TOPIC_LEVELS && topic.split('/').length > MAX_TOPIC_LEVELS) return false;
    this.hub.batcher.take(topic, payload, (stored) => {
      if (!stored) return;
      if (messageId !== undefined) this.acknowledger.acknowledge(messageId);
      if (this.hub.subscribers.size > 0) this.deliver(topic, payload, messageId === undefined ? 0 : 1);
    });
    return true;
  }

  /** aedes would drop a client that it hears nothing from. The timer is private: test/signals pins it. */
  keepAlive(): void {
    (this.client as { _keepaliveTimer?: NodeJS.Timeout | null } | null)?._keepaliveTimer?.refresh();
  }

  private deliver(topic: string, payload: Buffer, qos: 0 | 1): void {
    const size = topic.length + payload.length;
    this.undeliveredBytes += size;
    // With the sender's id, aedes can spare a client that asked not to hear itself.
    const clientId = this.client?.id;
    const packet = { cmd: 'publish', topic, payload, qos, retain: false, dup: false, clientId } as const;
    this.hub.broker.publish(packet, () => {
      this.undeliveredBytes -= size;
      if (this.undeliveredBytes === 0) this.onDelivered();
    });
  }
}
