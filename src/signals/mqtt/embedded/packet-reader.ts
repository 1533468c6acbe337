import { MAX_MESSAGE_BYTES } from '../../../domain/signals/index.js';

/** Room for the longest topic, its length and a packet id, so that a cut payload is still over its limit. */
export const MAX_PACKET_BYTES = MAX_MESSAGE_BYTES + 1 + 65_535 + 4;
const PUBLISH = 3;
const LONGEST_HEADER = 5;

export interface PacketSink {
  /** A message at QoS 0, which has no id, or at QoS 1. Returns false to leave it to aedes. */
  take(topic: string, payload: Buffer, messageId: number | undefined, retain: boolean): boolean;
  /** The packets that are left to aedes, in order. */
  pass(packet: Buffer): void;
}

/** The header's own size and the length of what follows it. Null when the input ends inside the header. */
function readHeader(input: Buffer, at: number): { size: number; length: number } | null {
  let length = 0;
  for (let size = 1; size < LONGEST_HEADER; size++) {
    const byte = input[at + size];
    if (byte === undefined) return null;
    length |= (byte & 127) << (7 * (size - 1));
    if (byte < 128) return { size: size + 1, length };
  }
  throw new Error('A packet has a malformed length');
}

function withHeader(flags: number, body: Buffer): Buffer {
  const header = [flags];
  let rest = body.length;
  for (; rest > 127; rest >>= 7) header.push((rest & 127) | 128);
  return Buffer.concat([Buffer.from([...header, rest]), body]);
}

/**
 * Splits one connection's input into packets, and takes the messages out: aedes spends more on reading one
 * than Voltrail does on decoding it. From the first that it does not take (QoS 2, malformed, or declined by
 * the sink) it passes on everything, so that no message overtakes another.
 *
 * Each PUBLISH is cut down to `limit` bytes, since aedes would buffer all 256 MB that MQTT allows. Closing the
 * connection would make the publisher send it again for ever; a cut one becomes a dead letter and is acknowledged.
 */
export class PacketReader {
  /** The client speaks MQTT 5, which puts properties before each payload. */
  hasProperties = false;
  private taking = true;
  /** The start of a packet that the previous chunks ended in, and how many more bytes it needs at least. */
  private carry: Buffer[] = [];
  private missing = 0;
  private toDrop = 0;

  constructor(
    private readonly limit: number,
    private readonly sink: PacketSink,
  ) {}

  /** Throws on a broken length, and on any other kind of packet over the limit. */
  feed(chunk: Buffer): void {
    this.missing -= chunk.length;
    if (this.missing > 0) {
      this.carry.push(chunk);
      return;
    }
    const input = this.carry.length > 0 ? Buffer.concat([...this.carry.splice(0), chunk]) : chunk;
    this.missing = 0;
    let at = this.toDrop;
    while (at < input.length) {
      const flags = input[at] as number;
      const header = readHeader(input, at);
      const excess = Math.max((header?.length ?? 0) - this.limit, 0);
      const isMessage = flags >> 4 === PUBLISH;
      if (excess > 0 && !isMessage) throw new Error(`A packet is over the limit of ${this.limit} bytes`);
      const end = header ? at + header.size + header.length - excess : input.length + 1;
      if (!header || end > input.length) {
        this.carry.push(input.subarray(at));
        this.missing = end - input.length;
        break;
      }
      if (isMessage) this.taking &&= excess === 0 && this.offer(input, flags, at + header.size, end);
      if (excess > 0) this.sink.pass(withHeader(flags, input.subarray(at + header.size, end)));
      else if (!isMessage || !this.taking) this.sink.pass(input.subarray(at, end));
      at = end + excess;
    }
    this.toDrop = Math.max(at - input.length, 0);
  }

  private offer(input: Buffer, flags: number, start: number, end: number): boolean {
    const qos = (flags >> 1) & 3;
    if (qos > 1 || start + 2 > end) return false;
    const topicEnd = start + 2 + input.readUInt16BE(start);
    let payloadStart = topicEnd + 2 * qos;
    if (this.hasProperties && payloadStart <= end) {
      // Their length is written like a packet's, which follows one byte of flags.
      const properties = readHeader(input, payloadStart - 1);
      if (!properties) return false;
      payloadStart += properties.size - 1 + properties.length;
    }
    if (payloadStart > end || topicEnd === start + 2) return false;
    return this.sink.take(
      input.toString('utf8', start + 2, topicEnd),
      input.subarray(payloadStart, end),
      qos === 1 ? input.readUInt16BE(topicEnd) : undefined,
      (flags & 1) === 1,
    );
  }
}
