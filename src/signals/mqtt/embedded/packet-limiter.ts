import { PUBLISH, readHeader } from './fixed-header.js';

function fixedHeader(firstByte: number, length: number): Buffer {
  const bytes = [firstByte];
  let rest = length;
  for (; rest > 127; rest >>= 7) bytes.push((rest & 127) | 128);
  return Buffer.from([...bytes, rest]);
}

/**
 * Follows the packet boundaries of one connection and cuts each PUBLISH down to `limit` bytes, since aedes
 * would buffer all 256 MB that MQTT allows. Closing the connection instead would make the publisher send
 * the same packet again for ever; a cut one becomes a dead letter and is acknowledged.
 */
export class PacketLimiter {
  /** The start of a fixed header that the previous chunk ended in. */
  private carry: Buffer | null = null;
  private toPass = 0;
  private toDrop = 0;

  constructor(private readonly limit: number) {}

  /** The bytes to hand on. Throws on a broken length, and on any other kind of packet over the limit. */
  feed(chunk: Buffer): Buffer[] {
    const input = this.carry ? Buffer.concat([this.carry, chunk]) : chunk;
    this.carry = null;
    const output: Buffer[] = [];
    let start = 0;
    let at = 0;
    const skip = (count: number): void => {
      if (at > start) output.push(input.subarray(start, at));
      at += count;
      start = at;
    };
    while (at < input.length) {
      if (this.toPass > 0) {
        const count = Math.min(this.toPass, input.length - at);
        this.toPass -= count;
        at += count;
      } else if (this.toDrop > 0) {
        const count = Math.min(this.toDrop, input.length - at);
        this.toDrop -= count;
        skip(count);
      } else {
        const header = readHeader(input, at);
        if (!header) {
          this.carry = input.subarray(at);
          break;
        }
        if (header.length <= this.limit) {
          this.toPass = header.size + header.length;
          continue;
        }
        const firstByte = input.readUInt8(at);
        if (firstByte >> 4 !== PUBLISH) throw new Error(`A packet is over the limit of ${this.limit} bytes`);
        skip(header.size);
        output.push(fixedHeader(firstByte, this.limit));
        this.toPass = this.limit;
        this.toDrop = header.length - this.limit;
      }
    }
    skip(0);
    return output;
  }
}
