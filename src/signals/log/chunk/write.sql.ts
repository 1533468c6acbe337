import { groupBy } from '../../../domain/group-by.js';
import type { Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { type Entry, pack, unpack } from './codec.js';
import { CHUNK_SIZE, type Chunk, chunkStartAt, indexAt } from './read.sql.js';

// The caller holds the vehicle's lock. A field's chunks never overlap in time.

type Key = Pick<Chunk, 'field' | 'first_ts'>;
type Extent = Key & { last_ts: Micros; count: number };

/** What takes the place of a chunk, or of none. The entries are cut into chunks of `size`. */
interface Rewrite {
  field: string;
  replaces: Key | null;
  entries: readonly Entry[];
  size?: number;
}

export async function writeChunks(tx: Sql, vehicleId: number, rewrites: readonly Rewrite[]): Promise<void> {
  const removed = rewrites.flatMap(({ replaces }) => replaces ?? []);
  if (removed.length > 0) {
    await tx.query(
      `delete from signal_chunks where vehicle_id = $1 and ctid = any(array(${byKeys('ctid')}))`,
      [vehicleId, ...keyColumns(removed)],
    );
  }
  const added: unknown[][] = [];
  for (const { field, entries, size = CHUNK_SIZE } of rewrites) {
    for (let start = 0; start < entries.length; start += size) {
      const part = entries.slice(start, start + size);
      const sources = part.map(({ source }) => source);
      const { data, others } = pack(part);
      const extent = [field, part[0]?.ts, part.at(-1)?.ts, part.length];
      added.push([
        ...extent,
        Math.min(...sources),
        Math.max(...sources),
        data,
        others && JSON.stringify(others),
      ]);
    }
  }
  const columns = added[0]?.map((_, index) => added.map((row) => row[index]));
  if (!columns) return;
  await tx.query(
    `insert into signal_chunks
       (vehicle_id, field, first_ts, last_ts, count, least_source, greatest_source, data, others)
     select $1, * from unnest($2::text[], $3::bigint[], $4::bigint[], $5::int[], $6::int[], $7::int[],
       $8::bytea[], $9::jsonb[])`,
    [vehicleId, ...columns],
  );
}

// The limit keeps the planner to one index probe a key, however stale its statistics are during an import.
function byKeys(columns: string): string {
  return `select chunk.* from unnest($2::text[], $3::bigint[]) as key (wanted, start), lateral (
    select ${columns} from signal_chunks
    where vehicle_id = $1 and field = wanted collate "C" and first_ts = start limit 1) chunk`;
}

function keyColumns(keys: readonly Key[]): unknown[] {
  return [keys.map(({ field }) => field), keys.map(({ first_ts }) => first_ts)];
}

/** Entries on their way into one chunk, or into new ones when `into` is null. */
interface Delivery<Given> {
  field: string;
  into: Extent | null;
  entries: Given[];
}

async function address<Given extends Entry>(
  tx: Sql,
  vehicleId: number,
  byField: ReadonlyMap<string, Given[]>,
): Promise<Delivery<Given>[]> {
  const lists = [...byField.values()];
  const extents = await tx.query<Extent>(
    `select found.* from unnest($2::text[], $3::bigint[], $4::bigint[]) as span (wanted, earliest, latest), lateral (
       select field, first_ts, last_ts, count from signal_chunks
       where vehicle_id = $1 and field = wanted collate "C"
         and first_ts between coalesce(${chunkStartAt('earliest')}, 0) and latest order by first_ts
     ) found`,
    [vehicleId, [...byField.keys()], lists.map((list) => list[0]?.ts), lists.map((list) => list.at(-1)?.ts)],
  );
  const deliveries: Delivery<Given>[] = [];
  for (const [field, entries] of byField) {
    const own = extents.filter((extent) => extent.field === field);
    let current: Delivery<Given> | undefined;
    let currentIndex = -1;
    for (const entry of entries) {
      const index = indexAt(own, ({ first_ts }) => first_ts, entry.ts);
      if (!current || index !== currentIndex) {
        const before = own[index];
        const fits = before && (before.count < CHUNK_SIZE || entry.ts <= before.last_ts);
        current = { field, into: fits ? before : null, entries: [] };
        currentIndex = index;
        deliveries.push(current);
      }
      current.entries.push(entry);
    }
  }
  return deliveries;
}

/** Says which of two entries of one time stays. */
type Settle<Given> = (given: Given, held: Entry) => Entry;

function interleave<Given extends Entry>(kept: Entry[], given: Given[], settle: Settle<Given>): Entry[] {
  const merged: Entry[] = [];
  let next = 0;
  for (const entry of given) {
    while ((kept[next]?.ts ?? Infinity) <= entry.ts) merged.push(kept[next++] as Entry);
    const last = merged.at(-1);
    if (last?.ts !== entry.ts) merged.push(entry);
    else merged[merged.length - 1] = settle(entry, last);
  }
  return merged.concat(kept.slice(next));
}

/** Adds the entries, given in any order. */
export async function mergeIntoChunks<Given extends Entry & { field: string }>(
  tx: Sql,
  vehicleId: number,
  given: Given[],
  settle: Settle<Given>,
): Promise<void> {
  if (given.length === 0) return;
  const byField = groupBy(given, ({ field }) => field);
  for (const list of byField.values()) list.sort((a, b) => a.ts - b.ts);
  const deliveries = await address(tx, vehicleId, byField);
  const keys = deliveries.flatMap(({ into }) => into ?? []);
  const chunks = await tx.query<Chunk>(byKeys('field, first_ts, data, others'), [
    vehicleId,
    ...keyColumns(keys),
  ]);
  const chunkByKey = new Map(chunks.map((chunk) => [`${chunk.first_ts} ${chunk.field}`, chunk]));
  const rewrites: Rewrite[] = [];
  for (const { field, into, entries } of deliveries) {
    const kept = into ? unpack(chunkByKey.get(`${into.first_ts} ${field}`) as Chunk) : [];
    const merged = interleave(kept, entries, settle);
    if (merged.every((entry, index) => entry === kept[index])) continue;
    // At the end a remainder fills up later. In the middle it would stay tiny, so the parts are made even.
    const inMiddle = into && (entries[0]?.ts ?? 0) < into.last_ts;
    const even = Math.ceil(merged.length / Math.ceil(merged.length / CHUNK_SIZE));
    rewrites.push({ field, replaces: into, entries: merged, size: inMiddle ? even : CHUNK_SIZE });
  }
  await writeChunks(tx, vehicleId, rewrites);
}
