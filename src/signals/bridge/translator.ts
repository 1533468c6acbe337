import {
  decodeSignal,
  flattenRecord,
  isObject,
  isVin,
  MAX_MESSAGE_BYTES,
  parsePayload,
  type RawSignal,
  Refusal,
  type Signal,
  storable,
  UNDECODED_RECORD,
} from '../../domain/signals/index.js';
import { formatTimestamp, type Micros, SECOND } from '../../domain/time.js';
import type { Message } from './segment.js';

/** Whether a time is too far ahead is for the receiving server's clock to say. */
const ANY_TIME = Number.POSITIVE_INFINITY;

/** Turns the vendor server's records into MQTT envelopes, still in the vendor's units. */
export class Translator {
  private readonly connections = new Map<string, { id: unknown; ts: Micros }>();

  constructor(private readonly topicBase: string) {}

  /** If any part cannot be decoded, the record follows the good parts as it came, to become a dead letter. */
  translate(channel: string, record: Buffer): Message[] {
    const json = parsePayload(record);
    const readings = flattenRecord(json);
    if (readings instanceof Refusal) return [this.undecoded(channel, record)];
    const messages: Message[] = [];
    let whole = true;
    for (const reading of readings) {
      const signal = decodeSignal(reading, ANY_TIME);
      if (signal instanceof Refusal) {
        whole = false;
      } else if (signal.field === 'Connectivity') {
        const ts = this.trackConnection(signal, isObject(json) ? json.connectionId : undefined);
        if (ts !== null) messages.push(this.envelope(signal, { ...reading, ts: formatTimestamp(ts) }));
      } else {
        messages.push(this.envelope(signal, reading));
      }
    }
    return whole ? messages : [...messages, this.undecoded(channel, record)];
  }

  /** The time to give a connection event, or null when it only ends a connection that was already replaced. */
  private trackConnection({ vin, value, ts }: Signal, id: unknown): Micros | null {
    const last = this.connections.get(vin);
    if (value === 'offline' && id && last?.id && last.id !== id) return null;
    // A drop and a reconnect may carry the same second, and the later one must not pass for a duplicate.
    const time = last && ts <= last.ts && last.ts - ts < SECOND ? last.ts + 1 : ts;
    this.connections.set(vin, { id, ts: time });
    return time;
  }

  private envelope({ vin, field, value: decoded }: Signal, { value: raw, ts }: RawSignal): Message {
    // A member that decoding passed over may nest too deep to write. Such values have no unit to keep.
    const value = isObject(raw) && storable(field, raw) instanceof Refusal ? decoded : raw;
    return this.message(vin, field, Buffer.from(JSON.stringify({ value, ts })));
  }

  private undecoded(channel: string, record: Buffer): Message {
    const vin = /\{([^{}]*)\}$/.exec(channel)?.[1];
    return this.message(isVin(vin) ? vin : 'unknown', UNDECODED_RECORD, record);
  }

  /** A broker may hang up on a huge packet at every retry. One byte over the limit is still refused as such. */
  private message(vin: string, field: string, payload: Buffer): Message {
    return {
      topic: `${this.topicBase}/${vin}/v/${field}`,
      payload: payload.subarray(0, MAX_MESSAGE_BYTES + 1),
    };
  }
}
