import {
  decodeEnvelope,
  decodeMessage,
  decodeSignal,
  isObject,
  MAX_MESSAGE_BYTES,
  parsePayload,
  Refusal,
  type Signal,
} from '../../domain/signals/index.js';
import type { Micros } from '../../domain/time.js';

// The same two kinds of topic, as subscriptions and as a test of what follows the base.
export const telemetryFilters = (base: string): string[] => [`${base}/+/v/#`, `${base}/+/connectivity`];
const TELEMETRY = /^\/([^/]*)\/(?:v(?:\/|$)|(connectivity)$)/;

/** Tells what a message means to the log. */
export class MessageReader {
  /** By VIN, the ids of a car's last two connections to the vendor's telemetry server. */
  private readonly connections = new Map<string, { current: string; replaced: string | undefined }>();

  /** The topic of nearly every message, taken apart in one step. */
  private readonly signalTopic: RegExp;

  constructor(private readonly base: string) {
    this.signalTopic = new RegExp(`^${base.replace(/[^\w]/g, '\\$&')}/([^/]*)/v/([^/]*)$`);
  }

  /** Null when there is nothing to store. */
  read(topic: string, payload: Buffer, now: Micros): Signal | Refusal | null {
    const plain = this.signalTopic.exec(topic);
    if (plain) return decodeEnvelope(plain[1] as string, plain[2] as string, payload, now);
    const [, vin, connectivity] =
      (topic.startsWith(this.base) && TELEMETRY.exec(topic.slice(this.base.length))) || [];
    if (vin !== undefined && !connectivity) return decodeMessage(topic, payload, this.base, now);
    if (payload.length > MAX_MESSAGE_BYTES) {
      return new Refusal('too_large', `The payload is over the limit of ${MAX_MESSAGE_BYTES / 1024} KB.`);
    }
    return vin === undefined ? null : this.readConnectionEvent(vin, payload, now);
  }

  /** The one message of the vendor's stock server that carries its own time. */
  private readConnectionEvent(vin: string, payload: Buffer, now: Micros): Signal | Refusal | null {
    const event = parsePayload(payload);
    if (!isObject(event)) return decodeMessage(`${this.base}/${vin}/v/Connectivity`, payload, this.base, now);
    const signal = decodeSignal(
      { vin, field: 'Connectivity', value: event.Status, ts: event.CreatedAt },
      now,
    );
    const id = event.ConnectionId;
    if (signal instanceof Refusal || typeof id !== 'string') return signal;
    const known = this.connections.get(vin);
    // A connection may be reported closed after its successor opened. The car is still online then.
    if (signal.value !== 'online') return id === known?.replaced ? null : signal;
    if (id !== known?.current) this.connections.set(vin, { current: id, replaced: known?.current });
    return signal;
  }
}
