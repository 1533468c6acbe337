import { setTimeout as delay } from 'node:timers/promises';
import mqtt, { type MqttClient } from 'mqtt';
import { NO_SUBSCRIBERS } from '../../src/signals/bridge/publisher.js';
import type { Cluster } from './cluster.js';
import type { Reading } from './workload.js';

/** False when the sender has to try again. */
export async function post(url: string, signals: Reading[]): Promise<boolean> {
  const answer = await fetch(`${url}/api/v1/telemetry/ingest`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ signals }),
    signal: AbortSignal.timeout(30_000),
  })
    .then(async (response) => ({ status: response.status, body: await response.text() }))
    .catch(() => null);
  if (!answer || answer.status === 503) return false;
  if (answer.status === 200 && JSON.parse(answer.body).rejected.length === 0) return true;
  throw new Error(`Ingest answered ${answer.status}: ${answer.body}`);
}

/** The senders. Each repeats a signal until it is acknowledged, and never after that. */
export class Traffic {
  readonly acknowledged: Reading[] = [];
  private readonly sending: Promise<unknown>[] = [];
  private readonly publisher: MqttClient;
  /** The ids of messages that the broker says it threw away. Like the bridge, we send those again. */
  private readonly unheard = new Set<number | undefined>();
  private stopped = false;
  private turn = 0;

  constructor(private readonly cluster: Cluster) {
    this.publisher = mqtt
      .connect(cluster.servers.mqtt.url, { protocolVersion: 5, reconnectPeriod: 100 })
      .on('error', () => {});
    this.publisher.on('packetreceive', (packet) => {
      if (packet.cmd === 'puback' && packet.reasonCode === NO_SUBSCRIBERS) this.unheard.add(packet.messageId);
    });
  }

  overMqtt(readings: Reading[]): void {
    for (const reading of readings) this.track([reading], this.publish(reading));
  }

  overHttp(readings: Reading[]): void {
    this.track(readings, this.insist(readings));
  }

  /** Sends small batches at a steady pace, about one in five over HTTP. */
  async flow(readings: Reading[], random: () => number): Promise<void> {
    for (let start = 0; start < readings.length && !this.stopped; start += 10) {
      const batch = readings.slice(start, start + 10);
      if (random() < 0.2) this.overHttp(batch);
      else this.overMqtt(batch);
      await delay(30);
    }
  }

  async finish(): Promise<void> {
    await Promise.all(this.sending);
  }

  stop(): void {
    this.stopped = true;
    this.publisher.end(true);
  }

  private track(readings: Reading[], sent: Promise<unknown>): void {
    const noted = sent.then(() => this.acknowledged.push(...readings));
    // `finish` reports it.
    noted.catch(() => {});
    this.sending.push(noted);
  }

  private async publish({ vin, field, value, ts }: Reading): Promise<void> {
    const [topic, payload] = [`telemetry/${vin}/v/${field}`, JSON.stringify({ value, ts })];
    while (!this.stopped) {
      const packet = await this.publisher.publishAsync(topic, payload, { qos: 1 });
      if (!this.unheard.delete(packet?.messageId)) return;
      await delay(250);
    }
  }

  private async insist(readings: Reading[]): Promise<void> {
    while (!this.stopped) {
      const { replicas } = this.cluster;
      const replica = replicas[this.turn++ % replicas.length];
      if (replica && (await post(replica.url, readings))) return;
      await delay(500);
    }
  }
}
