import { groupBy } from '../../../domain/group-by.js';
import type { Sample } from '../../../domain/signals/types.js';
import type { Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { fieldsIn, walkFields } from '../fields.sql.js';
import type { ByField, ReadOptions, VehicleSample } from '../log.js';
import { type Entry, type Packed, unpack } from './codec.js';
import { DamagedChunk } from './columns.js';

/** Small enough to unpack for one value, and large enough to make its row's overhead slight. */
export const CHUNK_SIZE = 256;

export interface Chunk extends Packed {
  field: string;
  first_ts: Micros;
  last_ts: Micros;
}

const OF_FIELD = 'from signal_chunks where vehicle_id = $1 and field = wanted collate "C"';

/** SQL for the start of the chunk of the field `wanted` in which a time falls, or after which it comes. */
export function chunkStartAt(ts: string): string {
  return `(select first_ts ${OF_FIELD} and first_ts <= ${ts} order by first_ts desc limit 1)`;
}

export async function readChunks(
  sql: Sql,
  vehicleId: number,
  fields: readonly string[],
  options: ReadOptions & { from: Micros; to: Micros },
): Promise<ByField> {
  const { from, to, limitPerField, newestFirst, withoutImports } = options;
  const most = Math.ceil(limitPerField / CHUNK_SIZE) + 1;
  const chunks = await sql.query<Chunk>(
    `select found.* from unnest($2::text[]) wanted, lateral (
       select field, first_ts, last_ts, data, others ${OF_FIELD}
         and first_ts >= coalesce(${chunkStartAt('$3')}, 0) and first_ts < $4 and last_ts >= $3
         ${withoutImports ? 'and least_source <= 0' : ''}
       order by first_ts ${newestFirst ? 'desc' : 'asc'} limit $5
     ) found`,
    [vehicleId, fields, from, to, most],
  );
  const byField = new Map<string, Sample[]>();
  for (const [field, own] of groupBy(chunks, (chunk) => chunk.field)) {
    let samples: Sample[] = [];
    for (const chunk of own) {
      if (samples.length >= limitPerField) break;
      for (const { ts, value, source } of newestFirst ? unpack(chunk).reverse() : unpack(chunk)) {
        if (ts >= from && ts < to && !(withoutImports && source > 0)) samples.push({ field, value, ts });
      }
    }
    const last = own[most - 1];
    if (last && samples.length < limitPerField) {
      // These chunks were not full, so there may be more.
      const rest = newestFirst ? { to: last.first_ts } : { from: last.last_ts + 1 };
      const more = await readChunks(sql, vehicleId, [field], { ...options, ...rest });
      samples = samples.concat(more.get(field) ?? []);
    }
    if (samples.length > 0) byField.set(field, samples.slice(0, limitPerField));
  }
  return byField;
}

/** The next chunks that may hold signals of an import. */
export function chunksOfImport(
  sql: Sql,
  vehicleId: number,
  importId: number,
  after: Chunk | undefined,
  limit: number,
): Promise<Chunk[]> {
  return sql.query(
    `select field, first_ts, last_ts, data, others from signal_chunks
     where vehicle_id = $1 and (field, first_ts) > ($3, $4) and $2 between least_source and greatest_source
     order by field, first_ts limit $5`,
    [vehicleId, importId, after?.field ?? '', after?.last_ts ?? 0, limit],
  );
}

/** Each field's last chunk that starts before a time. */
export async function lastChunksBefore(sql: Sql, vehicleId: number, before: Micros): Promise<Chunk[]> {
  return sql.query(
    `select edge.* from unnest($2::text[]) wanted, lateral (
       select field, first_ts, last_ts, data, others ${OF_FIELD} and first_ts < $3 order by first_ts desc limit 1
     ) edge`,
    [vehicleId, await fieldsIn(sql, 'signal_chunks', vehicleId), before],
  );
}

/** The last of the items, which are in time order, that is not after `ts`. -1 when there is none. */
export function indexAt<Item>(items: readonly Item[], timeOf: (item: Item) => Micros, ts: Micros): number {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (timeOf(items[middle] as Item) <= ts) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Calls `found` with the entry that held at each of these times, for each field that had one. */
export async function findHeld<Asked extends { field: string; ts: Micros }>(
  sql: Sql,
  vehicleId: number,
  asked: readonly Asked[],
  found: (asked: Asked, entry: Entry) => void,
): Promise<void> {
  const chunks = await sql.query<Packed & { indexes: number[] }>(
    `select indexes, data, others from (
       select wanted, ${chunkStartAt('ts')} as start, array_agg(position::int - 1) as indexes
       from unnest($2::text[], $3::bigint[]) with ordinality as asked (wanted, ts, position) group by 1, 2
     ) needed, lateral (select data, others ${OF_FIELD} and first_ts = start limit 1) chunk`,
    [vehicleId, asked.map(({ field }) => field), asked.map(({ ts }) => ts)],
  );
  for (const chunk of chunks) {
    const entries = unpack(chunk);
    for (const index of chunk.indexes) {
      const one = asked[index] as Asked;
      found(one, entries[indexAt(entries, ({ ts }) => ts, one.ts)] as Entry);
    }
  }
}

function entriesUnlessDamaged(chunk: Packed): Entry[] {
  try {
    return unpack(chunk);
  } catch (error) {
    if (error instanceof DamagedChunk) return [];
    throw error;
  }
}

/**
 * Every field's newest packed sample up to a time, or its first one when there is no other. A damaged chunk
 * leaves its field unknown: the intake and the whole fleet's jobs wait for this read.
 */
export async function latestPacked(
  sql: Sql,
  vehicleIds: readonly number[],
  upTo: Micros,
): Promise<VehicleSample[]> {
  const own = 'from signal_chunks where vehicle_id = fields.vehicle_id and field = fields.field';
  const chunks = await sql.query<Chunk & { vehicle_id: number }>(
    `${walkFields('signal_chunks')}
     select vehicle_id, field, newest.* from fields, lateral (
       (select data, others ${own} and first_ts <= $2 order by first_ts desc limit 1)
       union all (select data, others ${own} order by first_ts limit 1)
       limit 1
     ) newest`,
    [vehicleIds, upTo],
  );
  return chunks.flatMap((chunk) => {
    const entries = entriesUnlessDamaged(chunk);
    const found = entries.findLast((entry) => entry.ts <= upTo) ?? entries[0];
    return found ? { vehicleId: chunk.vehicle_id, field: chunk.field, value: found.value, ts: found.ts } : [];
  });
}
