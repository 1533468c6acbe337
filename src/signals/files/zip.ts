import { crc32 } from 'node:zlib';
import { type Entry, openPromise } from 'yauzl';
import { messageOf, OperatorError } from '../../domain/errors.js';
import { type PackedFile, unreadable } from './text-file.js';

const MAX_ENTRIES = 1000;
const GIGABYTE = 2 ** 30;
const MAX_UNPACKED_BYTES = 4 * GIGABYTE;
/** Tables of readings pack to about a twentieth. A small archive may do better by chance. */
const MAX_RATIO = 200;
const SMALL_BYTES = 2 ** 20;
const LONGEST_NAME = 200;

async function* unpack(path: string, entry: Entry): AsyncGenerator<Buffer> {
  if (entry.isEncrypted()) throw new Error('it has a password. Unpack the archive, and import the files');
  const zip = await openPromise(path, { autoClose: false });
  try {
    let checksum = 0;
    // The stream fails as soon as it gives more than the size that the archive states.
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== entry.crc32) throw new Error('the checksum is wrong');
  } catch (error) {
    throw new Error(`it is damaged (${messageOf(error)}). Download the archive again`);
  } finally {
    zip.close();
  }
}

async function entriesOf(path: string): Promise<Entry[]> {
  const zip = await openPromise(path, { autoClose: false });
  try {
    if (zip.entryCount > MAX_ENTRIES) throw unreadable(path, `it holds over ${MAX_ENTRIES} files`);
    const entries: Entry[] = [];
    for await (const entry of zip.eachEntry()) entries.push(entry);
    const bytes = entries.reduce((total, { uncompressedSize }) => total + uncompressedSize, 0);
    if (bytes > Math.min(MAX_UNPACKED_BYTES, Math.max(SMALL_BYTES, zip.fileSize * MAX_RATIO))) {
      const limit = `${MAX_UNPACKED_BYTES / GIGABYTE} GB or ${MAX_RATIO} times its size`;
      throw unreadable(path, `it unpacks to over ${limit}. Unpack it yourself, and import the files`);
    }
    return entries;
  } finally {
    zip.close();
  }
}

/** The files of a zip archive. They are unpacked as they are read, and never written to disk. */
export async function filesInZip(path: string): Promise<PackedFile[]> {
  const entries = await entriesOf(path).catch((error) => {
    if (error instanceof OperatorError) throw error;
    throw unreadable(
      path,
      'it is a zip archive or a spreadsheet, and is damaged or cut off. Unpack it if you can, or download it again',
    );
  });
  return entries.map((entry) => ({
    path: `${path}/${entry.fileName.slice(-LONGEST_NAME)}`,
    size: entry.uncompressedSize,
    bytes: () => unpack(path, entry),
  }));
}
