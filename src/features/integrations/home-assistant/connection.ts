import type { MqttClient } from 'mqtt';
import { messageOf } from '../../../domain/errors.js';
import type { Needs } from '../needs.js';
import type { Topics } from './topics.js';

const GOODBYE_MS = 1_000;

/** A client of its own, apart from ingest's. It never reconnects, so nothing queues up in an outage. */
export class Connection {
  /** The vehicles that have retained messages on the broker. */
  readonly marked = new Set<number>();
  /** The last status that the broker passed on. */
  status: string | null = null;
  private failure: Error | null = null;
  private readonly waiting = new Set<(error: Error) => void>();

  private constructor(
    private readonly client: MqttClient,
    private readonly topics: Topics,
  ) {
    client.on('error', (error) => this.fail(messageOf(error)));
    client.on('close', () => this.fail('the connection closed'));
    client.on('message', (topic, payload, { retain }) => {
      const id = Number(topic.split('/').at(-2));
      if (topic === topics.status) this.status = payload.toString();
      else if (retain && Number.isInteger(id)) this.marked.add(id);
    });
  }

  static async open({ config, mqtt }: Needs<'config' | 'mqtt'>, topics: Topics): Promise<Connection> {
    const external = config.HOME_ASSISTANT_MQTT_URL ?? config.MQTT_URL;
    const url = external ?? mqtt.url;
    if (!url) throw new Error('There is no MQTT broker to publish to');
    const { connect } = await import('mqtt');
    const client = connect(url, {
      // The same on every replica, so that a successor takes over a dead one's connection.
      clientId: `${config.HOME_ASSISTANT_TOPIC_BASE}-home-assistant`,
      keepalive: 20,
      reconnectPeriod: 0,
      connectTimeout: 5_000,
      ...(!config.HOME_ASSISTANT_MQTT_URL && {
        username: config.MQTT_USERNAME,
        password: config.MQTT_PASSWORD,
      }),
      // The embedded broker dies with Voltrail, and Home Assistant then marks its entities unavailable.
      ...(external && {
        will: { topic: topics.status, payload: Buffer.from('offline'), qos: 1, retain: true },
      }),
    });
    return new Connection(client, topics);
  }

  async subscribe(): Promise<void> {
    await this.untilFailure(this.client.subscribeAsync([this.topics.markers, this.topics.status]));
  }

  async publish(messages: [topic: string, payload: string][]): Promise<void> {
    this.check();
    const sent = messages.map(([topic, payload]) =>
      this.client.publishAsync(topic, payload, { qos: 1, retain: this.topics.isRetained(topic) }),
    );
    await this.untilFailure(Promise.all(sent));
  }

  check(): void {
    if (this.failure) throw this.failure;
  }

  /** Drops the connection unless it has closed within a moment, so that a stalled broker holds up no stop. */
  hurry(): void {
    setTimeout(() => this.fail('it did not answer while Voltrail was stopping'), GOODBYE_MS).unref();
  }

  async close(): Promise<void> {
    this.hurry();
    // A broker that misses this goodbye publishes the will instead.
    await this.publish([[this.topics.status, 'offline']])
      .then(() => this.untilFailure(this.client.endAsync()))
      .catch(() => undefined);
  }

  private untilFailure(work: Promise<unknown>): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      work.then(resolve, reject).finally(() => this.waiting.delete(reject));
      if (this.failure) reject(this.failure);
    });
  }

  private fail(cause: string): void {
    if (this.failure) return;
    this.failure = new Error(`Cannot publish to Home Assistant's MQTT broker: ${cause}`);
    for (const reject of this.waiting) reject(this.failure);
    this.client.end(true);
    this.client.stream.destroy();
  }
}
