import type { IClientOptions, MqttClient } from 'mqtt';
import { messageOf } from '../../../domain/errors.js';
import type { Needs } from '../needs.js';

export type BrokerNeeds = Needs<'config' | 'mqtt'>;

/** Undefined for the embedded broker. */
export function externalBroker({ config }: Needs<'config'>): string | undefined {
  return config.HOME_ASSISTANT_MQTT_URL ?? config.MQTT_URL;
}

/** A client of Home Assistant's broker. It has no session and never reconnects, so nothing queues up in an outage. */
export async function connectToBroker(
  needs: BrokerNeeds,
  { anonymous = false, ...options }: IClientOptions & { anonymous?: boolean },
): Promise<MqttClient> {
  const { HOME_ASSISTANT_MQTT_URL, MQTT_USERNAME, MQTT_PASSWORD } = needs.config;
  const url = externalBroker(needs) ?? needs.mqtt.url;
  const { connect } = await import('mqtt');
  return connect(anonymous ? withoutLogin(url) : url, {
    clean: true,
    keepalive: 20,
    reconnectPeriod: 0,
    connectTimeout: 5_000,
    ...(!anonymous && !HOME_ASSISTANT_MQTT_URL && { username: MQTT_USERNAME, password: MQTT_PASSWORD }),
    ...options,
  });
}

function withoutLogin(url: string): string {
  return Object.assign(new URL(url), { username: '', password: '' }).href;
}

const GOODBYE_MS = 1_000;

interface OwnTopics {
  status: string;
  isRetained(topic: string): boolean;
}

/** One connection, and the topic that says whether it is online. Once it has failed, everything throws. */
export class BrokerClient {
  /** The last status that the broker passed on. */
  private status: string | null = null;
  private failure: Error | null = null;
  private readonly waiting = new Set<(error: Error) => void>();

  protected constructor(
    protected readonly client: MqttClient,
    private readonly own: OwnTopics,
  ) {
    client.on('error', (error) => this.fail(messageOf(error)));
    client.on('close', () => this.fail('the connection closed'));
    client.on('message', (topic, payload) => {
      if (topic === own.status) this.status = payload.toString();
    });
  }

  async publish(messages: [topic: string, payload: string][]): Promise<void> {
    this.check();
    const sent = messages.map(([topic, payload]) =>
      this.client.publishAsync(topic, payload, { qos: 1, retain: this.own.isRetained(topic) }),
    );
    await this.untilFailure(Promise.all(sent));
  }

  /** Also answers the late will or goodbye of another replica. */
  async stayOnline(): Promise<void> {
    this.check();
    if (this.status === 'online') return;
    this.status = 'online';
    await this.publish([[this.own.status, 'online']]);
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
    await this.publish([[this.own.status, 'offline']])
      .then(() => this.untilFailure(this.client.endAsync()))
      .catch(() => undefined);
  }

  protected untilFailure(work: Promise<unknown>): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      work.then(resolve, reject).finally(() => this.waiting.delete(reject));
      if (this.failure) reject(this.failure);
    });
  }

  protected fail(cause: string): void {
    if (this.failure) return;
    this.failure = new Error(`Cannot publish to Home Assistant's MQTT broker: ${cause}`);
    for (const reject of this.waiting) reject(this.failure);
    this.client.end(true);
    this.client.stream.destroy();
  }
}

/** Has the broker say `offline` when the connection dies. */
export function willFor({ status }: OwnTopics): IClientOptions['will'] {
  return { topic: status, payload: Buffer.from('offline'), qos: 1, retain: true };
}
