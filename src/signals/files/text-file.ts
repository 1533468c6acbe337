import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { codeOf, messageOf, OperatorError } from '../../domain/errors.js';

export const MAX_LINE_BYTES = 16 * 1024 * 1024;

export const LINE_FAULTS = {
  tooLong: `The line is over the limit of ${MAX_LINE_BYTES / 1024 / 1024} MB.`,
  binary: 'The line holds NUL bytes.',
  notUtf8: 'The line is not valid UTF-8.',
  cutOff: 'The compressed data is damaged or cut off here, so the rest of the file is unread.',
};

/** Lines count from 1. One that cannot be read has a fault in place of its text. */
export type Line = { number: number; text: string; fault?: never } | { number: number; fault: string };

export interface LineBatch {
  lines: Line[];
  /** Of the file as it is on disk, for showing progress. */
  bytesRead: number;
}

const OPEN_FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file. Check the path',
  EISDIR: 'it is a folder. Name the files in it',
  EACCES: 'permission is denied. Let this user read it',
};

export function unreadable(path: string, cause: string): OperatorError {
  return new OperatorError(`Cannot read ${path}: ${cause}.`);
}

/** Damaged gzip data spoils only the rest of a file. Any other failure makes it unreadable. */
export function throwUnlessGzipFault(path: string, error: unknown): void {
  const code = codeOf(error) ?? '';
  if (!code.startsWith('Z_')) throw unreadable(path, OPEN_FAULTS[code] ?? messageOf(error));
}

/** A file's bytes, unzipped, and turned into UTF-8 if they have a UTF-16 mark. */
export function textBytes(stored: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  return asUtf8(decompressed(stored));
}

/**
 * Streams the lines of a UTF-8 or UTF-16 file, gzipped or not, with any line ending. Blank lines are
 * counted and left out. Throws OperatorError when the file cannot be read or holds no line.
 */
export async function* readLines(path: string): AsyncGenerator<LineBatch> {
  const file = createReadStream(path);
  const splitter = new LineSplitter();
  let empty = true;
  let last: Line[];
  try {
    for await (const chunk of textBytes(file)) {
      const lines = splitter.push(chunk);
      if (lines.length === 0) continue;
      empty = false;
      yield { lines, bytesRead: file.bytesRead };
    }
    last = splitter.end();
  } catch (error) {
    throwUnlessGzipFault(path, error);
    if (empty) throw unreadable(path, `its gzip data is damaged (${messageOf(error)}). Copy it again`);
    last = [{ number: splitter.number, fault: LINE_FAULTS.cutOff }];
  } finally {
    file.destroy();
  }
  if (empty && last.length === 0) throw unreadable(path, 'it is empty');
  yield { lines: last, bytesRead: file.bytesRead };
}

const HEAD_BYTES = 64 * 1024;

/** The start of a file as it is stored, and unzipped and decoded, for telling its format. */
export async function readHead(path: string): Promise<{ text: string; bytes: Buffer }> {
  const stored: Buffer[] = [];
  const decoded: Buffer[] = [];
  const file = createReadStream(path);
  async function* tapped(): AsyncGenerator<Buffer> {
    for await (const chunk of file) {
      stored.push(chunk);
      yield chunk;
    }
  }
  try {
    let size = 0;
    for await (const chunk of textBytes(tapped())) {
      decoded.push(chunk);
      size += chunk.length;
      if (size >= HEAD_BYTES) break;
    }
  } catch (error) {
    // Damaged gzip data is for the reader to report, which knows how far it got.
    throwUnlessGzipFault(path, error);
  } finally {
    file.destroy();
  }
  const bytes = Buffer.concat(stored).subarray(0, HEAD_BYTES);
  if (bytes.length === 0) throw unreadable(path, 'it is empty');
  return { text: new TextDecoder().decode(Buffer.concat(decoded).subarray(0, HEAD_BYTES)), bytes };
}

/** The first two bytes in hex, and the whole stream again. It never seeks, so a pipe works too. */
async function peek(source: AsyncIterable<Buffer>): Promise<[string, AsyncIterable<Buffer>]> {
  const iterator = source[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < 2) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* whole(): AsyncGenerator<Buffer> {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return [head.toString('hex', 0, 2), whole()];
}

async function* decompressed(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const [magic, chunks] = await peek(source);
  // The pipeline's errors surface where its last stream is read.
  yield* magic === '1f8b' ? pipeline(chunks, createGunzip(), () => {}) : chunks;
}

async function* asUtf8(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const [mark, chunks] = await peek(source);
  if (mark !== 'fffe' && mark !== 'feff') return yield* chunks;
  const decoder = new TextDecoder(mark === 'fffe' ? 'utf-16le' : 'utf-16be');
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

/** Splits bytes, held as Latin-1 text, before decoding them: bad UTF-8 then costs only its own line. */
class LineSplitter {
  /** Of the line being collected. */
  number = 1;
  /** Null once the line is too long to keep. */
  private partial: string | null = '';
  private afterCarriageReturn = false;

  push(chunk: Buffer): Line[] {
    const text = chunk.toString('latin1', this.afterCarriageReturn && chunk[0] === 0x0a ? 1 : 0);
    if (chunk.length > 0) this.afterCarriageReturn = text.endsWith('\r');
    const lines: Line[] = [];
    for (const [index, piece] of text.split(/\r\n|\r|\n/).entries()) {
      if (index > 0) lines.push(...this.end());
      if (this.partial === null) continue;
      this.partial = this.partial.length + piece.length > MAX_LINE_BYTES ? null : this.partial + piece;
    }
    return lines;
  }

  /** Closes the line being collected. Gives none when it is blank. */
  end(): Line[] {
    const [raw, number] = [this.partial, this.number++];
    this.partial = '';
    if (raw === null) return [{ number, fault: LINE_FAULTS.tooLong }];
    if (raw.includes('\0')) return [{ number, fault: LINE_FAULTS.binary }];
    const bytes = Buffer.from(raw, 'latin1');
    if (!isUtf8(bytes)) return [{ number, fault: LINE_FAULTS.notUtf8 }];
    // Files that were joined with `cat` have a byte order mark on later lines too.
    const text = bytes.toString().replace(/^\uFEFF/, '');
    return text.trim() === '' ? [] : [{ number, text }];
  }
}
