import { groupBy } from '../../../domain/group-by.js';
import { type Micros, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import {
  batched,
  type CallContext,
  type ListKey,
  type PageWindow,
  readPage,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { countRecords, listRecords, type Selection } from '../records/lists.sql.js';
import { recordsById } from '../records/rows.sql.js';
import { type RecordQuery, recordOrder } from '../records/selection.js';
import { RECORDS } from '../resources.js';
import type { Rows } from './schema.js';

export interface RecordReader<Row> {
  /** Newest first by default. A record belongs to the period in which it started. */
  list(ctx: CallContext, query: RecordQuery): Promise<Row[]>;
  /** Throws when there is none. */
  get(ctx: CallContext, id: number): Promise<Row>;
}

/** Reads that each name one vehicle, and are alike in all else, become one. */
function batchedByVehicle<Read extends Selection, Row extends { vehicle_id: number }>(
  load: (read: Read) => Promise<Row[]>,
): (ctx: CallContext, read: Read) => Promise<Row[]> {
  const loadMany = batched(async (_: CallContext, reads: readonly Read[]) => {
    const answers = new Map<Read, Row[] | undefined>();
    for (const alike of groupBy(reads, (read) => JSON.stringify({ ...read, vehicleIds: null })).values()) {
      const vehicleIds = [...new Set(alike.flatMap((read) => read.vehicleIds ?? []))];
      const rows = await load({ ...(alike[0] as Read), vehicleIds, apart: true });
      const byVehicle = groupBy(rows, (row): number | undefined => row.vehicle_id);
      for (const read of alike) answers.set(read, byVehicle.get(read.vehicleIds?.[0]));
    }
    return reads.map((read) => answers.get(read) ?? []);
  });
  return (ctx, read) => (read.vehicleIds?.length === 1 ? loadMany(ctx, read) : load(read));
}

export function recordReader<K extends keyof typeof RECORDS>(db: Sql, kind: K): RecordReader<Rows[K]> {
  const select = batchedByVehicle(
    (read: Selection & { window: PageWindow }) =>
      listRecords(db, read, read.window) as Promise<(Rows[K] & ListKey)[]>,
  );
  const count = batchedByVehicle((read: Selection) => countRecords(db, read));
  const find = batched((_: CallContext, ids: readonly number[]) => recordsById(db, kind, ids));
  return {
    list: (ctx, query) => {
      const { vehicle_id, after, limit, offset, sort, order, ...filter } = query;
      const selection = { kind, filter, vehicleIds: visibleVehicleIds(ctx.caller, vehicle_id) };
      return readPage(ctx, recordOrder(kind, query), query, {
        rows: (window) => select(ctx, { ...selection, window }),
        count: async () => (await count(ctx, selection)).reduce((sum, car) => sum + car.count, 0),
      });
    },
    get: async (ctx, id) => (await find(ctx, id)) ?? RECORDS[kind].missing(),
  };
}

/** The part of the log that a record covers, its last instant included. */
export function rangeOf(record: { started_at: string; ended_at: string | null }): {
  from: Micros;
  to?: Micros;
} {
  return {
    from: toMicros(record.started_at),
    to: record.ended_at ? toMicros(record.ended_at) + 1 : undefined,
  };
}
