import { isAscii } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { codeOf, messageOf, OperatorError } from '../../domain/errors.js';
import { decoderFor, UNICODE } from '../../platform/text.js';

export const MAX_LINE_BYTES = 16 * 1024 * 1024;

export const LINE_FAULTS = {
  tooLong: `The line is over the limit of ${MAX_LINE_BYTES / 1024 / 1024} MB.`,
  binary: 'The line holds NUL bytes.',
  notUtf8: 'The line is not valid UTF-8.',
  cutOff: 'The compressed data is damaged or cut off here, so the rest of the file is unread.',
};

/** Lines count from 1. One that cannot be read has a fault in place of its text. */
export type Line = { number: number; text: string; fault?: never } | { number: number; fault: string };

const HEAD_BYTES = 64 * 1024;
/** What a decoder puts in place of bytes that it cannot read. */
const REPLACEMENT = '\uFFFD';

const OPEN_FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file. Check the path',
  EISDIR: 'it is a folder. Name the files in it',
  EACCES: 'permission is denied. Let this user read it',
};

export function unreadable(path: string, cause: string): OperatorError {
  return new OperatorError(`Cannot read ${path}: ${cause}.`);
}

/** A file inside an archive. */
export interface PackedFile {
  /** The archive's path, and the file's within it. */
  path: string;
  size: number;
  bytes(): AsyncIterable<Buffer>;
}

/** A text file, gzipped or not. Reading throws OperatorError when the file cannot be opened. */
export class TextFile {
  /** The start of the file as it is stored. */
  head: Buffer = Buffer.alloc(0);
  /** Of the file as it is stored, and the same as a share from 0 to 1. */
  bytesRead = 0;
  progress = 0;
  /** Why its gzip data ended early. That spoils only the rest of the file. */
  damage: string | null = null;
  readonly path: string;
  private holdsReplacement = false;

  constructor(
    private readonly source: string | PackedFile,
    private readonly encodings: string[] = UNICODE,
  ) {
    this.path = typeof source === 'string' ? source : source.path;
  }

  /** Whether this part of the text had bytes that its encoding does not allow. */
  isGarbled(text: string): boolean {
    return !this.holdsReplacement && text.includes(REPLACEMENT);
  }

  async *pieces(): AsyncGenerator<string> {
    const chunks = this.bytes();
    let decoder: ReturnType<typeof decoderFor> | undefined;
    for await (let chunk of chunks) {
      // ASCII tells no encoding from another. The sample is what follows it, and enough more to end a character.
      if (!decoder && !isAscii(chunk)) {
        chunk = Buffer.concat([chunk, (await chunks.next()).value ?? Buffer.alloc(0)]);
        decoder = decoderFor(chunk, this.encodings);
      }
      this.holdsReplacement ||= chunk.includes(REPLACEMENT);
      yield decoder ? decoder.write(chunk) : chunk.toString();
    }
    yield decoder?.end() ?? '';
  }

  /** With any line ending. Blank lines are counted and left out. Throws when there is no line. */
  async *lines(): AsyncGenerator<Line[]> {
    let number = 1;
    /** Null once the line is too long to keep. */
    let partial: string | null = '';
    let [empty, afterCarriageReturn] = [true, false];
    for await (const piece of this.pieces()) {
      const text = afterCarriageReturn ? piece.replace(/^\n/, '') : piece;
      if (piece !== '') afterCarriageReturn = piece.endsWith('\r');
      const lines: Line[] = [];
      for (const [index, part] of text.split(/\r\n|\r|\n/).entries()) {
        if (index > 0) {
          lines.push(...this.lineOf(partial, number++));
          partial = '';
        }
        partial = partial === null || partial.length + part.length > MAX_LINE_BYTES ? null : partial + part;
      }
      empty &&= lines.length === 0;
      if (lines.length > 0) yield lines;
    }
    if (empty && this.damage)
      throw unreadable(this.path, `its gzip data is damaged (${this.damage}). Copy it again`);
    const last = this.damage ? [{ number, fault: LINE_FAULTS.cutOff }] : this.lineOf(partial, number);
    if (empty && last.length === 0) throw unreadable(this.path, 'it is empty');
    yield last;
  }

  private lineOf(text: string | null, number: number): Line[] {
    if (text === null) return [{ number, fault: LINE_FAULTS.tooLong }];
    if (text.includes('\0')) return [{ number, fault: LINE_FAULTS.binary }];
    if (this.isGarbled(text)) return [{ number, fault: LINE_FAULTS.notUtf8 }];
    // Files that were joined with `cat` have a byte order mark on later lines too.
    return text.trim() === '' ? [] : [{ number, text: text.replace(/^\uFEFF/, '') }];
  }

  /** Gzip within an archive stays packed, since it would pass the archive's limits. */
  private async *unpacked(file: PackedFile): AsyncGenerator<Buffer, void> {
    for await (const chunk of file.bytes()) {
      if (this.bytesRead === 0) this.head = chunk;
      this.bytesRead += chunk.length;
      this.progress = Math.min(1, this.bytesRead / file.size);
      yield chunk;
    }
  }

  private async *bytes(): AsyncGenerator<Buffer, void> {
    try {
      if (typeof this.source !== 'string') return yield* this.unpacked(this.source);
      this.head = await buffer(createReadStream(this.path, { end: HEAD_BYTES - 1 }));
      const { size } = await stat(this.path);
      const file = createReadStream(this.path);
      // The pipeline's errors surface where its last stream is read.
      const content =
        this.head.toString('hex', 0, 2) === '1f8b' ? pipeline(file, createGunzip(), () => {}) : file;
      for await (const chunk of content) {
        [this.bytesRead, this.progress] = [file.bytesRead, Math.min(1, file.bytesRead / size)];
        yield chunk;
      }
    } catch (error) {
      const code = codeOf(error) ?? '';
      if (!code.startsWith('Z_')) throw unreadable(this.path, OPEN_FAULTS[code] ?? messageOf(error));
      this.damage = messageOf(error);
    }
  }
}

/** The start of a file as it is stored, and unzipped and decoded, for telling its format. */
export async function readHead(source: string | PackedFile): Promise<{ text: string; bytes: Buffer }> {
  const file = new TextFile(source);
  let text = '';
  for await (const piece of file.pieces()) {
    text += piece;
    if (text.length >= HEAD_BYTES) break;
  }
  if (file.head.length === 0) throw unreadable(file.path, 'it is empty');
  return { text: text.slice(0, HEAD_BYTES), bytes: file.head };
}
