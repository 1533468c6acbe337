import { flattenRecord, type RawSignal, Refusal } from '../../domain/signals/index.js';

const TOPIC = /^stream\/([^/]+)$/;

/** What a dead letter of the cars' stream has in place of an MQTT topic. */
export const streamTopic = (vin: string): string => `stream/${vin}`;

/** Reads again a dead letter that holds a car's frame as it came. Null for a letter from elsewhere. */
export async function readFrameLetter(
  topic: string,
  payload: Uint8Array,
): Promise<RawSignal[] | Refusal | null> {
  const vin = TOPIC.exec(topic)?.[1];
  if (vin === undefined) return null;
  const { decodeFrame } = await import('../../tesla/stream/index.js');
  const { record } = decodeFrame(Buffer.from(payload), vin);
  return record instanceof Refusal ? record : record ? flattenRecord(record) : [];
}
