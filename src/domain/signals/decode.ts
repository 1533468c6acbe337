import { HOUR, MILLISECOND, type Micros, parseTimestamp } from '../time.js';
import { SIGNALS } from './catalogue.js';
import { describe, isObject } from './json.js';
import { isVin, UNDECODED_RECORD } from './names.js';
import { flattenEntry, type RawSignal } from './records.js';
import { Refusal, type Signal } from './types.js';
import { decodeValue, refuseField } from './values.js';

export const MAX_MESSAGE_BYTES = 256 * 1024;

export const EARLIEST: Micros = Date.UTC(2008, 0, 1) * MILLISECOND;
const MAX_AHEAD: Micros = HOUR;
const MISSING_TS =
  'The signal has no ts. Send {"value": …, "ts": "RFC 3339"}. The vendor\'s telemetry server puts no time on MQTT: run `voltrail bridge` beside it.';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Checks one reading and converts it to SI. Never throws. */
export function decodeSignal({ vin, field, value, ts }: RawSignal, now: Micros): Signal | Refusal {
  if (!isVin(vin)) {
    return new Refusal(
      'invalid_vin',
      `The VIN must be 17 capital letters and digits, but got ${describe(vin)}.`,
    );
  }
  if (typeof field !== 'string') return refuseField(field, vin);
  const time = decodeTime(ts, now, vin);
  if (time instanceof Refusal) return time;
  if (value === undefined) {
    return new Refusal('invalid_value', 'The signal has no value. Send null when the car has none.', vin);
  }
  const decoded = decodeValue(field, value);
  if (decoded instanceof Refusal) return new Refusal(decoded.code, decoded.reason, vin);
  // The catalogue's copy of the name is quicker to look up, and keeps no topic or file in memory.
  return { vin, field: SIGNALS.get(field)?.name ?? field, value: decoded, ts: time };
}

export function decodeTime(ts: unknown, now: Micros, vin: string): Micros | Refusal {
  if (ts === undefined || ts === null) return new Refusal('missing_ts', MISSING_TS, vin);
  const time = typeof ts === 'string' ? parseTimestamp(ts) : null;
  if (time !== null && time >= EARLIEST && time <= now + MAX_AHEAD) return time;
  const fault =
    time === null
      ? 'is not a real date and time in RFC 3339 with an offset, such as 2026-01-02T03:04:05Z'
      : time < EARLIEST
        ? 'is before 2008'
        : "is over an hour ahead of this server's clock";
  return new Refusal('invalid_ts', `The ts, ${describe(ts)}, ${fault}.`, vin);
}

/** Decodes `{vin, field, value, ts}` or a whole vendor record. One bad reading leaves the others alone. */
export function decodeEntry(json: unknown, now: Micros): (Signal | Refusal)[] {
  const readings = flattenEntry(json);
  return readings instanceof Refusal ? [readings] : readings.map((reading) => decodeSignal(reading, now));
}

/** Decodes the envelope `{value, ts}` on the topic `{base}/{VIN}/v/{Field}`. Never throws. */
export function decodeMessage(
  topic: string,
  payload: Uint8Array,
  topicBase: string,
  now: Micros,
): Signal | Refusal {
  const levels = topic.startsWith(`${topicBase}/`) ? topic.slice(topicBase.length + 1).split('/') : [];
  const [vin, marker, field] = levels;
  if (levels.length !== 3 || marker !== 'v') {
    const reason = `The topic must be ${topicBase}/{VIN}/v/{Field}, but got ${describe(topic)}.`;
    return new Refusal('invalid_topic', reason, validVin(vin));
  }
  return decodeEnvelope(vin, field, payload, now);
}

/** The same, for a topic that is already taken apart. */
export function decodeEnvelope(
  vin: string | undefined,
  field: string | undefined,
  payload: Uint8Array,
  now: Micros,
): Signal | Refusal {
  if (payload.byteLength > MAX_MESSAGE_BYTES) {
    const reason = `The payload is over the limit of ${MAX_MESSAGE_BYTES / 1024} KB.`;
    return new Refusal('too_large', reason, validVin(vin));
  }
  const json = parsePayload(payload);
  if (field === UNDECODED_RECORD) return explainRecord(json, now, validVin(vin));
  if (json === undefined) return new Refusal('malformed', 'The payload is not JSON in UTF-8.', validVin(vin));
  const { value, ts } = isObject(json) ? json : { value: json, ts: undefined };
  return decodeSignal({ vin, field, value, ts }, now);
}

/** Undefined when the bytes are not JSON in UTF-8. */
export function parsePayload(payload: Uint8Array): unknown {
  try {
    return JSON.parse(utf8.decode(payload));
  } catch {
    return undefined;
  }
}

/** Finds again why the bridge could not decode a record, so that its dead letter names the cause. */
function explainRecord(json: unknown, now: Micros, vin: string | null): Refusal {
  if (json === undefined) {
    const reason =
      "The bridge got a record that is not JSON. Set transmit_decoded_records to true in the vendor's telemetry server.";
    return new Refusal('malformed', reason, vin);
  }
  const refusal = decodeEntry(json, now).find((result) => result instanceof Refusal);
  if (!refusal) return new Refusal('malformed', 'The bridge got a message that is no vendor record.', vin);
  const cause = refusal.code === 'missing_ts' ? 'It has no createdAt.' : refusal.reason;
  return new Refusal(refusal.code, `The bridge could not decode all of a record. ${cause}`, vin);
}

function validVin(text: string | undefined): string | null {
  return isVin(text) ? text : null;
}
