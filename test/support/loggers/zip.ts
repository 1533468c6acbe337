import { crc32, deflateRawSync } from 'node:zlib';

/** Little-endian numbers, each after its width in bytes. */
function fields(...pairs: [bytes: 2 | 4, value: number][]): Buffer {
  return Buffer.concat(
    pairs.map(([bytes, value]) => {
      const buffer = Buffer.alloc(bytes);
      buffer.writeUIntLE(value, 0, bytes);
      return buffer;
    }),
  );
}

/** A deflated zip archive of files by their paths. It shares no code with the reader under test. */
// biome-ignore format: the fields of a record read best on one line
export function zip(files: Record<string, string | Buffer>): Buffer {
  const [entries, directory]: [Buffer[], Buffer[]] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, plain] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(plain);
    const about = fields([2, 20], [2, 0x800], [2, 8], [2, 0], [2, 0x21], [4, crc32(plain)], [4, packed.length], [4, plain.length], [2, name.length], [2, 0]);
    const entry = Buffer.concat([fields([4, 0x04034b50]), about, name, packed]);
    entries.push(entry);
    directory.push(fields([4, 0x02014b50], [2, 20]), about, fields([2, 0], [2, 0], [2, 0], [4, 0], [4, offset]), name);
    offset += entry.length;
  }
  const listed = Buffer.concat(directory);
  const end = fields([4, 0x06054b50], [4, 0], [2, entries.length], [2, entries.length], [4, listed.length], [4, offset], [2, 0]);
  return Buffer.concat([...entries, listed, end]);
}
