import type { RequiredEntityData } from '@mikro-orm/postgresql';
import { groupBy } from '../../domain/group-by.js';
import type { Micros } from '../../domain/time.js';
import type { RowOf, Sql } from '../../platform/database/index.js';
import { SpareEntity } from '../entities.js';
import { type Entry, pack, unpack } from './chunk/codec.js';
import { CHUNK_SIZE } from './chunk/read.sql.js';

// The log holds one signal for each field and time. Where that one is an import's, it may be taken back, so
// what other sources offered there is kept aside. The caller holds the vehicle's lock.

export type FieldEntry = Entry & { field: string };
type Spare = RowOf<typeof SpareEntity>;

/** Whether a duplicate would be lost with the entry that stands in its place. */
export const needsSpare = (offered: Entry, held: Entry): boolean =>
  held.source > 0 && held.source !== offered.source;

/** The entries are of one source. */
export async function keepSpares(tx: Sql, vehicle_id: number, entries: FieldEntry[]): Promise<void> {
  const rows: RequiredEntityData<Spare>[] = [];
  for (const [field, own] of groupBy(entries, (entry) => entry.field)) {
    own.sort((a, b) => a.ts - b.ts);
    for (const [index, { ts, source }] of own.entries()) {
      if (index % CHUNK_SIZE > 0) continue;
      rows.push({ vehicle_id, source, field, first_ts: ts, ...pack(own.slice(index, index + CHUNK_SIZE)) });
    }
  }
  if (rows.length > 0) await tx.em().insertMany<Spare>(SpareEntity, rows);
}

export interface OpenedSpare {
  id: number;
  entries: FieldEntry[];
}

function open(spare: Spare): OpenedSpare {
  return { id: spare.id, entries: unpack(spare).map((entry) => ({ ...entry, field: spare.field })) };
}

/** In the order in which they came. */
export async function sparesAfter(
  tx: Sql,
  vehicle_id: number,
  id: number,
  limit: number,
): Promise<OpenedSpare[]> {
  const where = { vehicle_id, id: { $gt: id } };
  return (await tx.em().find(SpareEntity, where, { orderBy: { id: 'asc' }, limit })).map(open);
}

export async function trimSpares(
  tx: Sql,
  spares: OpenedSpare[],
  keep: (entry: FieldEntry) => boolean,
): Promise<void> {
  const emptied: number[] = [];
  for (const { id, entries } of spares) {
    const kept = entries.filter(keep);
    if (!kept[0]) emptied.push(id);
    else if (kept.length < entries.length)
      await tx.em().nativeUpdate(SpareEntity, { id }, { first_ts: kept[0].ts, ...pack(kept) });
  }
  if (emptied.length > 0) await tx.em().nativeDelete(SpareEntity, { id: emptied });
}

export async function dropSparesBefore(tx: Sql, vehicle_id: number, before: Micros): Promise<void> {
  for (;;) {
    const due = await tx.em().find(SpareEntity, { vehicle_id, first_ts: { $lt: before } }, { limit: 500 });
    if (due.length === 0) return;
    await trimSpares(tx, due.map(open), ({ ts }) => ts >= before);
  }
}
