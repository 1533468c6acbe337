import mqtt from 'mqtt';
import type { RawSignal } from '../../../src/domain/signals/index.js';

export const VIN = '5YJ3E1EA7KF000042';

/** Not in the catalogue, so its values come back as they were sent. */
export const COUNTER = 'Counter';

/** A reading whose value is its place in the stream. */
export function reading(value: number) {
  return { vin: VIN, field: COUNTER, value, ts: new Date(Date.UTC(2025, 0, 1, 0, 0, value)).toISOString() };
}

export function range(from: number, to: number): number[] {
  return Array.from({ length: to - from }, (_, index) => from + index);
}

export function jsonLines(entries: unknown[]): string {
  return entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
}

const WINDOW = 100;

/** Publishes at QoS 1. Resolves when all are acknowledged, or when the broker goes away. */
export async function publish<Signal extends RawSignal>(
  mqttUrl: string,
  topicBase: string,
  signals: Signal[],
  onAcknowledged: (signal: Signal) => void = () => {},
): Promise<void> {
  const client = await mqtt.connectAsync(mqttUrl, { reconnectPeriod: 0 });
  const closed = new Promise<void>((resolve) => client.once('close', resolve).on('error', () => resolve()));
  const queue = signals.values();
  const sendInTurn = async () => {
    for (const signal of queue) {
      const { vin, field, value, ts } = signal;
      await client.publishAsync(`${topicBase}/${vin}/v/${field}`, JSON.stringify({ value, ts }), { qos: 1 });
      onAcknowledged(signal);
    }
  };
  try {
    await Promise.race([closed, Promise.all(Array.from({ length: WINDOW }, sendInTurn))]);
  } finally {
    client.end(true);
  }
}
