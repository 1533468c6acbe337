import { Builder } from 'flatbuffers';

/** Tesla's own limit. */
export const MAX_FRAME_BYTES = 1_000_000;

/** The FlatBuffers wrapping of one WebSocket message. Its parts are views of the frame. */
export interface Envelope {
  txid: Buffer;
  /** Empty, like the payload, for a type of message that holds no record. */
  topic: Buffer;
  payload: Buffer;
}

const SLOT = { txid: 0, topic: 1, type: 2, message: 3, messageId: 4 };
const STREAM_SLOT = { senderId: 1, payload: 2, count: 6 };
const STREAM = 4;
const ACKNOWLEDGEMENT = 5;
const NOTHING = Buffer.alloc(0);

/** The library's reader checks no bounds. This one throws a RangeError for whatever lies outside the frame. */
class Table {
  private readonly start: number;
  private readonly vtable: number;

  constructor(
    private readonly frame: Buffer,
    pointer: number,
  ) {
    this.start = this.follow(pointer);
    this.vtable = this.start - frame.readInt32LE(this.start);
  }

  byte(slot: number): number {
    const place = this.placeOf(slot);
    return place === null ? 0 : this.frame.readUInt8(place);
  }

  bytes(slot: number): Buffer {
    const place = this.placeOf(slot);
    if (place === null) return NOTHING;
    const from = this.follow(place) + 4;
    const to = from + this.frame.readUInt32LE(from - 4);
    if (to > this.frame.length) throw new RangeError('The bytes run past the end of the frame.');
    return this.frame.subarray(from, to);
  }

  table(slot: number): Table {
    const place = this.placeOf(slot);
    if (place === null) throw new RangeError('The table is absent.');
    return new Table(this.frame, place);
  }

  private follow(pointer: number): number {
    return pointer + this.frame.readUInt32LE(pointer);
  }

  private placeOf(slot: number): number | null {
    const entry = 4 + 2 * slot;
    if (entry >= this.frame.readUInt16LE(this.vtable)) return null;
    const offset = this.frame.readUInt16LE(this.vtable + entry);
    return offset === 0 ? null : this.start + offset;
  }
}

/** Of a corrupt frame it gives only the txid, which is empty if even that cannot be read. Never throws. */
export function readEnvelope(frame: Buffer): Envelope | Pick<Envelope, 'txid'> {
  let txid: Buffer = NOTHING;
  try {
    const root = new Table(frame, 0);
    txid = root.bytes(SLOT.txid);
    if (root.byte(SLOT.type) !== STREAM) return { txid, topic: NOTHING, payload: NOTHING };
    const payload = root.table(SLOT.message).bytes(STREAM_SLOT.payload);
    return { txid, topic: root.bytes(SLOT.topic), payload };
  } catch {
    return { txid };
  }
}

const builder = new Builder();

/** How strict a car is about replies is unknown, so all is written in Tesla's order, which gives Tesla's bytes. */
function wrap(txid: Uint8Array, topic: Uint8Array, type: number, writeMessage: () => number): Buffer {
  builder.clear();
  const message = writeMessage();
  const txidAt = builder.createString(txid);
  const topicAt = builder.createString(topic);
  const messageIdAt = builder.createString(NOTHING);
  builder.startObject(SLOT.messageId + 1);
  builder.addFieldOffset(SLOT.txid, txidAt, 0);
  builder.addFieldOffset(SLOT.topic, topicAt, 0);
  builder.addFieldInt8(SLOT.type, type, 0);
  builder.addFieldOffset(SLOT.message, message, 0);
  builder.addFieldOffset(SLOT.messageId, messageIdAt, 0);
  builder.finish(builder.endObject());
  return Buffer.from(builder.asUint8Array());
}

export function acknowledgement({ txid, topic }: Pick<Envelope, 'txid' | 'topic'>): Buffer {
  return wrap(txid, topic, ACKNOWLEDGEMENT, () => builder.createString(NOTHING));
}

/** The answer to a corrupt frame. */
export function errorReply(txid: Uint8Array): Buffer {
  return wrap(txid, NOTHING, STREAM, () => {
    const parts = ['', 'incorrect message format', '', ''].map((text) => builder.createString(text));
    builder.startObject(STREAM_SLOT.count);
    for (const [index, part] of parts.entries())
      builder.addFieldOffset(STREAM_SLOT.senderId + index, part, 0);
    return builder.endObject();
  });
}
