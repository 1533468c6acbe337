import {
  type AsyncBuffer,
  asyncBufferFromFile,
  parquetMetadataAsync,
  parquetReadObjects,
  type RowGroup,
} from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import type { Fields } from './rows.js';

// The entry of a process of its own: see parquet-process.ts. It answers each message with one reply.

export type Reply =
  | { kind: 'rows'; rows: Fields[]; total: number }
  | { kind: 'lacking'; columns: string[] }
  | { kind: 'damaged'; cause: string | null }
  | { kind: 'end' };

const REPLY_ROWS = 5000;
const MOST_GROUP_ROWS = 5_000_000;
const MOST_PAGE_BYTES = 256 * 1024 * 1024;

/** The library's own give a Date, which has no microseconds. Other tools may write the file in another unit. */
const parsers = {
  timestampFromMilliseconds: (millis: bigint) => Number(millis) * 1000,
  timestampFromMicroseconds: (micros: bigint) => Number(micros),
  timestampFromNanoseconds: (nanos: bigint) => Number(nanos / 1000n),
};

function checkSize(size: number | bigint | undefined, most: number, what: string): number {
  if (size !== undefined && size >= 0 && size <= most) return Number(size);
  throw new Error(`${what} is out of range`);
}

/** Pages are decoded into buffers of the sizes that they state, and buffers lie outside the heap's cap. */
async function checkPages(file: AsyncBuffer, group: RowGroup, columns: string[]): Promise<void> {
  const rows = checkSize(group.num_rows, MOST_GROUP_ROWS, 'the length of a row group');
  for (const { meta_data: column } of group.columns) {
    if (!column || !columns.includes(column.path_in_schema[0] ?? '')) continue;
    const start = checkSize(
      column.dictionary_page_offset || column.data_page_offset,
      file.byteLength,
      'an offset',
    );
    const size = checkSize(column.total_compressed_size, file.byteLength - start, 'the size of a column');
    const reader = { view: new DataView(await file.slice(start, start + size)), offset: 0 };
    let values = 0;
    while (values < rows && reader.offset < size - 1) {
      const page = parquetHeader(reader);
      const data = page.data_page_header ?? page.data_page_header_v2;
      checkSize(page.uncompressed_page_size, MOST_PAGE_BYTES, 'the size of a page');
      checkSize(page.dictionary_page_header?.num_values ?? 0, MOST_GROUP_ROWS, 'the length of a dictionary');
      const count = checkSize(data?.num_values ?? 0, rows - values, 'the length of a page');
      checkSize(page.data_page_header_v2?.num_nulls ?? 0, count, 'a count of nulls');
      values += count;
      reader.offset += checkSize(page.compressed_page_size, size - reader.offset, 'the size of a page');
    }
  }
}

async function* replies(path: string, columns: string[]): AsyncGenerator<Reply> {
  try {
    const file = await asyncBufferFromFile(path);
    const metadata = await parquetMetadataAsync(file, { parsers });
    const lacking = columns.filter((column) => !metadata.schema.some(({ name }) => name === column));
    if (lacking.length > 0) return yield { kind: 'lacking', columns: lacking };
    const total = metadata.row_groups.reduce((sum, { num_rows }) => sum + Number(num_rows), 0);
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      await checkPages(file, group, columns);
      const rowEnd = rowStart + Number(group.num_rows);
      const rows = await parquetReadObjects({ file, metadata, parsers, columns, rowStart, rowEnd });
      for (let at = 0; at < rows.length; at += REPLY_ROWS) {
        yield { kind: 'rows', rows: rows.slice(at, at + REPLY_ROWS), total };
      }
      rowStart = rowEnd;
    }
  } catch (error) {
    // A TypeError or RangeError from inside the library tells the user nothing.
    const isWorded = error instanceof Error && error.name === 'Error';
    yield { kind: 'damaged', cause: isWorded ? error.message.slice(0, 200) : null };
  }
}

const [path = '', ...columns] = process.argv.slice(2);
const pending = replies(path, columns);
process.on('message', async () => process.send?.((await pending.next()).value ?? { kind: 'end' }));
