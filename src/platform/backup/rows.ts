import type { Sql } from '../database/index.js';
import type { Table } from './catalog.js';
import { BATCH_BYTES } from './format.js';

const ROWS_AHEAD = 10_000;
const SHORT_TYPE = /^(smallint|integer|bigint|real|double precision|boolean|uuid|date|timestamp[\w ]*)$/;

function sizeOf({ name, type }: Table['columns'][number]): string {
  if (SHORT_TYPE.test(type)) return '24';
  return `coalesce(${type === 'bytea' ? `2 * octet_length(${name})` : `octet_length(${name}::text)`}, 0)`;
}

function countsWithin(sizes: { size: number }[], bytes: number): number[] {
  const counts: number[] = [];
  let count = 0;
  let held = 0;
  for (const { size } of sizes) {
    if (count > 0 && held + size > bytes) {
      counts.push(count);
      count = 0;
      held = 0;
    }
    count++;
    held += size;
  }
  return [...counts, count];
}

/**
 * Each row as a JSON array of its values' text. A fetch is limited in rows, not bytes, so a second cursor
 * runs ahead and tells how large the next rows are.
 */
export async function* readRows(tx: Sql, { name, columns }: Table): AsyncGenerator<string[]> {
  await tx.query(
    `set local synchronize_seqscans = off; set local enable_indexonlyscan = off;
     declare sizes no scroll cursor for select ${columns.map(sizeOf).join(' + ')} as size from ${name};
     declare lines no scroll cursor for
       select array_to_json(array[${columns.map((column) => `${column.name}::text`)}])::text as line from ${name}`,
  );
  for (;;) {
    const sizes = await tx.query<{ size: number }>(`fetch ${ROWS_AHEAD} from sizes`);
    if (sizes.length === 0) break;
    for (const count of countsWithin(sizes, BATCH_BYTES)) {
      yield (await tx.query<{ line: string }>(`fetch ${count} from lines`)).map(({ line }) => line);
    }
  }
  await tx.query('close sizes; close lines');
}

/** The reverse of `readRows`. The values are only ever a parameter. */
export async function insertRows(tx: Sql, { name, columns }: Table, lines: string[]): Promise<void> {
  await tx.query(
    `insert into ${name} (${columns.map((column) => column.name)}) overriding system value
     select ${columns.map(({ type }, index) => `(line ->> ${index})::${type}`)} from jsonb_array_elements($1::jsonb) line`,
    [`[${lines.join(',')}]`],
  );
}
