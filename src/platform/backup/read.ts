import { createHash } from 'node:crypto';
import { type FileHandle, open, stat } from 'node:fs/promises';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { codeOf, messageOf, OperatorError } from '../../domain/errors.js';
import { hasTooManyValues } from '../../domain/json.js';
import { listMigrations } from '../database/migrations.sql.js';
import {
  BATCH_BYTES,
  type BackupInfo,
  FORMAT_VERSION,
  Header,
  infoOf,
  MAGIC,
  type TableEntry,
  TRAILER,
  TRAILER_BYTES,
} from './format.js';

const NEWLINE = 0x0a;
const LONGEST_LINE = 256 * 1024 * 1024;
const READ_BYTES = 256 * 1024;

/** What is wrong with the file, worded to follow its name. */
class Fault extends Error {}
const damaged = (why: string): Fault => new Fault(`is damaged or was altered: ${why}. Use another copy.`);
const cutOff = (): Fault =>
  new Fault(
    'is cut off, or was added to: it does not end with its checksum. Copy it again, or use another backup.',
  );

/** A later row may still turn out to be faulty, so a visitor must be able to undo its work. */
interface Visitor {
  header(header: Header): Promise<void>;
  rows(table: TableEntry, lines: string[]): Promise<void>;
}

async function bytesAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

async function* bytesBetween(file: FileHandle, start: number, end: number): AsyncGenerator<Buffer> {
  for (let at = start; at < end; at += READ_BYTES)
    yield await bytesAt(file, at, Math.min(READ_BYTES, end - at));
}

/** Checks both ends and the checksum. Nothing is decompressed until they are right. */
async function checkEnvelope(file: FileHandle, size: number): Promise<{ start: number; checksum: string }> {
  if (size === 0) throw new Fault('is empty. Use another backup.');
  const head = (await bytesAt(file, 0, 64)).toString('latin1');
  if (`${MAGIC}${FORMAT_VERSION}`.startsWith(head)) throw cutOff();
  const compressed = /^(PK|.\x8b)/s.test(head);
  if (compressed || !head.replaceAll('\0', '').includes(MAGIC)) {
    const advice = compressed ? 'If it is a compressed copy of one, unpack it first. ' : '';
    throw new Fault(
      `is not a Voltrail backup. ${advice}Exports and other loggers' files go to "voltrail import".`,
    );
  }
  const first = new RegExp(`^${MAGIC}([1-9]\\d*)\n`).exec(head);
  if (!first) throw damaged('its first line has changed, as happens when it is saved or sent as text');
  if (Number(first[1]) > FORMAT_VERSION)
    throw new Fault(
      `is newer than this Voltrail (format ${first[1]}, against ${FORMAT_VERSION}). Upgrade Voltrail.`,
    );

  const end = Math.max(0, size - TRAILER_BYTES);
  const trailer = await bytesAt(file, end, TRAILER_BYTES);
  const expected = TRAILER.exec(trailer.toString('latin1'))?.[1];
  if (!expected) throw cutOff();
  const hash = createHash('sha256');
  for await (const chunk of bytesBetween(file, 0, end)) hash.update(chunk);
  if (hash.copy().digest('hex') !== expected) throw damaged('its checksum does not match');
  return { start: first[0].length, checksum: hash.update(trailer).digest('hex') };
}

async function* linesOf(compressed: AsyncIterable<Buffer>): AsyncGenerator<string[]> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  try {
    const gunzip = createGunzip({ chunkSize: READ_BYTES });
    for await (const chunk of pipeline(Readable.from(compressed, { objectMode: false }), gunzip, () => {})) {
      const end = chunk.lastIndexOf(NEWLINE);
      if (end >= 0) {
        yield Buffer.concat([...held, chunk.subarray(0, end)])
          .toString()
          .split('\n');
        held = [];
        heldBytes = 0;
      }
      held.push(chunk.subarray(end + 1));
      heldBytes += chunk.length - end - 1;
      if (heldBytes > LONGEST_LINE) throw damaged('a row has no end');
    }
  } catch (error) {
    throw codeOf(error)?.startsWith('Z_')
      ? damaged(`it cannot be decompressed (${messageOf(error)})`)
      : error;
  }
  if (heldBytes > 0) throw damaged('its last row has no end');
}

function parse(line: string): unknown {
  if (hasTooManyValues(line)) throw damaged('a line has too many values');
  try {
    return JSON.parse(line);
  } catch {
    throw damaged('a line is not JSON');
  }
}

function parseHeader(line: string): Header {
  const { data: header } = Header.safeParse(parse(line));
  if (!header) throw damaged('its header is not valid');
  const newest = listMigrations().length;
  if (header.schema_version > newest) {
    throw new Fault(
      `is newer than this Voltrail (schema ${header.schema_version}, against ${newest}). Upgrade to ${header.voltrail_version} or later.`,
    );
  }
  return header;
}

function checkRow(line: string, { name, columns }: TableEntry): void {
  const row = parse(line);
  const fits =
    Array.isArray(row) &&
    row.length === columns.length &&
    row.every((value) => value === null || typeof value === 'string');
  if (!fits) throw damaged(`a row does not fit the table ${JSON.stringify(name)}`);
}

async function readContents(compressed: AsyncIterable<Buffer>, visitor?: Visitor): Promise<Header> {
  let header: Header | undefined;
  let tables: TableEntry[] = [];
  let seen = 0;
  let batch: string[] = [];
  let bytes = 0;
  for await (const lines of linesOf(compressed)) {
    for (const line of lines) {
      if (!header) {
        header = parseHeader(line);
        tables = header.tables.filter(({ rows }) => rows > 0);
        await visitor?.header(header);
        continue;
      }
      const [table] = tables;
      if (!table) throw damaged('it has more rows than its header lists');
      checkRow(line, table);
      batch.push(line);
      bytes += line.length;
      if (++seen === table.rows) {
        tables.shift();
        seen = 0;
      } else if (bytes < BATCH_BYTES) continue;
      await visitor?.rows(table, batch);
      batch = [];
      bytes = 0;
    }
  }
  if (!header || tables.length > 0) throw damaged('it has fewer rows than its header lists');
  return header;
}

async function openFile(path: string): Promise<FileHandle> {
  try {
    if ((await stat(path)).isFile()) return await open(path);
  } catch (error) {
    throw new OperatorError(
      `Cannot read ${path} (${codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error)}).`,
    );
  }
  throw new OperatorError(`${path} is not a file. Name one backup file.`);
}

/** Verifies all of the file, and throws an OperatorError that names its fault. */
export async function inspectBackup(path: string, visitor?: Visitor): Promise<BackupInfo> {
  await using file = await openFile(path);
  try {
    const { size } = await file.stat();
    const { start, checksum } = await checkEnvelope(file, size);
    const header = await readContents(bytesBetween(file, start, size - TRAILER_BYTES), visitor);
    return infoOf(header, size, checksum);
  } catch (error) {
    throw error instanceof Fault ? new OperatorError(`${path} ${error.message}`) : error;
  }
}
