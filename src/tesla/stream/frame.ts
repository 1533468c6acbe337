import { messageOf } from '../../domain/errors.js';
import { Refusal } from '../../domain/signals/index.js';
import { acknowledgement, errorReply, readEnvelope } from './envelope.js';
import type { JsonMessage } from './proto-json.js';
import { decodeRecord } from './records.js';

export interface Frame {
  /** As `flattenRecord` reads it. Null when there is nothing to store. */
  record: JsonMessage | Refusal | null;
  /** What to answer once that is stored. */
  reply: Buffer;
}

/** Reads one WebSocket message of the car with this VIN. Never throws. */
export function decodeFrame(bytes: Buffer, vin: string): Frame {
  const envelope = readEnvelope(bytes);
  if (!('payload' in envelope)) {
    const record = new Refusal('malformed', "The car's frame is not a FlatBuffers envelope.", vin);
    return { record, reply: errorReply(envelope.txid) };
  }
  // Tesla's server answers a bad payload with an error. Here it is kept, so the car need not send it again.
  const reply = acknowledgement(envelope);
  const topic = envelope.topic.toString('latin1');
  try {
    return { record: decodeRecord(topic, envelope.payload, vin), reply };
  } catch (error) {
    const reason = `The car's ${topic} record is not valid protobuf: ${messageOf(error)}.`;
    return { record: new Refusal('malformed', reason, vin), reply };
  }
}
