import { PUBLISH, readHeader } from './fixed-header.js';

export interface PublishSink {
  /** A message at QoS 0, which has no id, or at QoS 1. Returns false to leave it to the library. */
  take(topic: string, payload: Buffer, messageId: number | undefined, retain: boolean): boolean;
  /** The bytes that are left to the library, in order. */
  pass(bytes: Buffer): void;
}

/**
 * Takes the PUBLISH packets out of one connection's input, since aedes spends more on reading a
 * packet than Voltrail does on decoding it. From the first that it does not take (QoS 2, malformed, or
 * declined by the sink) it passes on everything, so that no message overtakes another.
 */
export class PublishReader {
  private active = true;
  /** The start of a packet that the previous chunks ended in, and how many more bytes it needs at least. */
  private carry: Buffer[] = [];
  private missing = 0;
  private toPass = 0;

  constructor(private readonly sink: PublishSink) {}

  /** Throws on a broken length. */
  feed(chunk: Buffer): void {
    this.missing -= chunk.length;
    if (this.missing > 0) {
      this.carry.push(chunk);
      return;
    }
    const input = this.carry.length > 0 ? Buffer.concat([...this.carry.splice(0), chunk]) : chunk;
    this.missing = 0;
    let at = 0;
    while (at < input.length) {
      if (!this.active || this.toPass > 0) {
        const count = this.active ? Math.min(this.toPass, input.length - at) : input.length - at;
        this.sink.pass(input.subarray(at, at + count));
        this.toPass -= count;
        at += count;
        continue;
      }
      const header = readHeader(input, at);
      const flags = input[at] as number;
      const end = header ? at + header.size + header.length : input.length + 1;
      if (header && flags >> 4 !== PUBLISH) {
        this.toPass = end - at;
      } else if (!header || end > input.length) {
        this.carry.push(input.subarray(at));
        this.missing = end - input.length;
        return;
      } else {
        this.active = this.offer(input, flags, at + header.size, end);
        if (this.active) at = end;
      }
    }
  }

  private offer(input: Buffer, flags: number, start: number, end: number): boolean {
    const qos = (flags >> 1) & 3;
    if (qos > 1 || start + 2 > end) return false;
    const topicEnd = start + 2 + input.readUInt16BE(start);
    const payloadStart = topicEnd + 2 * qos;
    if (payloadStart > end || topicEnd === start + 2) return false;
    return this.sink.take(
      input.toString('utf8', start + 2, topicEnd),
      input.subarray(payloadStart, end),
      qos === 1 ? input.readUInt16BE(topicEnd) : undefined,
      (flags & 1) === 1,
    );
  }
}
