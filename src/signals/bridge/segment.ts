import { crc32 } from 'node:zlib';

export interface Message {
  topic: string;
  payload: Buffer;
}

// A frame is the body's length, its CRC-32, and the body: the topic, a NUL, the payload.
const HEADER_BYTES = 8;

export function toFrame({ topic, payload }: Message): Buffer {
  const frame = Buffer.concat([Buffer.alloc(HEADER_BYTES), Buffer.from(`${topic}\0`), payload]);
  frame.writeUInt32BE(frame.length - HEADER_BYTES, 0);
  frame.writeUInt32BE(crc32(frame.subarray(HEADER_BYTES)), 4);
  return frame;
}

/** Reads up to the first frame that is not whole: a crash may have torn the last write. */
export function readFrames(bytes: Buffer): { messages: Message[]; tornBytes: number } {
  const messages: Message[] = [];
  let offset = 0;
  while (offset + HEADER_BYTES <= bytes.length) {
    const end = offset + HEADER_BYTES + bytes.readUInt32BE(offset);
    const body = bytes.subarray(offset + HEADER_BYTES, end);
    const divider = body.indexOf(0);
    if (end > bytes.length || divider < 0 || crc32(body) !== bytes.readUInt32BE(offset + 4)) break;
    messages.push({ topic: body.toString('utf8', 0, divider), payload: body.subarray(divider + 1) });
    offset = end;
  }
  return { messages, tornBytes: bytes.length - offset };
}
