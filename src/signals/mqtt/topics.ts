import { decodeMessage } from '../../domain/signals/index.js';
import { Refusal, type Signal } from '../../domain/signals/types.js';
import type { Micros } from '../../domain/time.js';

export const MAX_PAYLOAD_BYTES = 256 * 1024;

// The same two kinds of topic, as subscriptions and as a test of what follows the base.
export const telemetryFilters = (base: string): string[] => [`${base}/+/v/#`, `${base}/+/connectivity`];
const TELEMETRY = /^\/[^/]*\/(?:v(?:\/|$)|(connectivity)$)/;

/** What a message means to the log. Null when it is no telemetry. */
export function readMessage(
  topic: string,
  payload: Buffer,
  base: string,
  now: Micros,
): Signal | Refusal | null {
  const kind = topic.startsWith(base) ? TELEMETRY.exec(topic.slice(base.length)) : null;
  if (!kind) {
    return payload.length > MAX_PAYLOAD_BYTES
      ? new Refusal('too_large', `The payload is over the limit of ${MAX_PAYLOAD_BYTES / 1024} KB.`)
      : null;
  }
  if (!kind[1]) return decodeMessage(topic, payload, base, now);
  return decodeMessage(
    topic.replace(/connectivity$/, 'v/Connectivity'),
    connectivityEnvelope(payload),
    base,
    now,
  );
}

/** Rewraps the vendor's stock connection event. Anything else stays as it is, for the decoder to judge. */
function connectivityEnvelope(payload: Buffer): Buffer {
  if (payload.length > MAX_PAYLOAD_BYTES) return payload;
  try {
    const { Status, CreatedAt } = JSON.parse(payload.toString());
    return Status === undefined ? payload : Buffer.from(JSON.stringify({ value: Status, ts: CreatedAt }));
  } catch {
    return payload;
  }
}
