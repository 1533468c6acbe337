import { setTimeout as delay } from 'node:timers/promises';
import mqtt, { type MqttClient } from 'mqtt';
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
  private stopped = false;
  private turn = 0;

  constructor(private readonly cluster: Cluster) {
    this.publisher = mqtt.connect(cluster.servers.mqtt.url, { reconnectPeriod: 100 }).on('error', () => {});
  }

  overMqtt(readings: Reading[]): void {
    for (const reading of readings) {
      const { vin, field, value, ts } = reading;
      const payload = JSON.stringify({ value, ts });
      this.track([reading], this.publisher.publishAsync(`telemetry/${vin}/v/${field}`, payload, { qos: 1 }));
    }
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

  private async insist(readings: Reading[]): Promise<void> {
    while (!this.stopped) {
      const { replicas } = this.cluster;
      const replica = replicas[this.turn++ % replicas.length];
      if (replica && (await post(replica.url, readings))) return;
      await delay(500);
    }
  }
}
