import { createHash } from 'node:crypto';
import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { z } from 'zod';

// A backup is a first line, one gzip stream of JSON lines (the header, then each table's rows), and a
// last line with the SHA-256 of all that precedes it. See docs/contributors/formats.md.

export const FORMAT_VERSION = 1;
export const MAGIC = 'VOLTRAIL BACKUP ';
export const TRAILER = /^\nSHA256 ([0-9a-f]{64})\n$/;
export const trailerOf = (digest: string): string => `\nSHA256 ${digest}\n`;
export const TRAILER_BYTES = trailerOf('').length + 64;

/** Rows travel to and from the database in batches of about this size. */
export const BATCH_BYTES = 2 * 1024 * 1024;

/** Of a table, column or sequence. PostgreSQL stores neither NUL nor half of a character. */
const Name = z.string().regex(/^[^\0\p{Surrogate}]+$/u);

export const Header = z.object({
  schema_version: z.int().positive(),
  voltrail_version: z.string().regex(/^[\w.+-]+$/),
  created_at: z.iso.datetime(),
  tables: z.array(z.object({ name: Name, columns: z.array(Name), rows: z.int().nonnegative() })),
  sequences: z.array(z.object({ name: Name, value: z.string().regex(/^-?\d+$/), called: z.boolean() })),
});
export type Header = z.infer<typeof Header>;
export type TableEntry = Header['tables'][number];

export interface BackupInfo extends Omit<Header, 'tables' | 'sequences'> {
  format_version: number;
  size_bytes: number;
  /** SHA-256 of the whole file, as `sha256sum` prints it. */
  checksum: string;
  tables: { name: string; rows: number }[];
}

export function infoOf({ sequences: _, ...header }: Header, size: number, checksum: string): BackupInfo {
  const tables = header.tables.map(({ name, rows }) => ({ name, rows }));
  return { format_version: FORMAT_VERSION, ...header, size_bytes: size, checksum, tables };
}

/** The bytes of a backup file around the given JSON lines. */
export async function* frame(
  lines: Iterable<string> | AsyncIterable<string>,
): AsyncGenerator<Uint8Array | string> {
  const first = `${MAGIC}${FORMAT_VERSION}\n`;
  const hash = createHash('sha256').update(first);
  yield first;
  const source = Readable.from(lines, { objectMode: false });
  const closed = new Promise((resolve) => source.once('close', resolve));
  try {
    // A failure of the source destroys the gzip stream, and so reaches this loop.
    for await (const chunk of pipeline(source, createGzip({ level: 3, chunkSize: 256 * 1024 }), () => {})) {
      hash.update(chunk);
      yield chunk;
    }
  } finally {
    // No query of the source may outlive its transaction.
    source.destroy();
    await closed;
  }
  yield trailerOf(hash.digest('hex'));
}
