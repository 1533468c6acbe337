import { type Micros, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { batched, type CallContext, visibleVehicleIds } from '../../../platform/procedure/index.js';
import { RECORDS } from '../resources.js';
import { fleetPage, pagesPerVehicle, type RecordQuery, recordsById } from './records.sql.js';
import type { Rows } from './schema.js';

export interface RecordReader<Row> {
  /** Newest first. A record belongs to the period in which it started. */
  list(ctx: CallContext, query: RecordQuery): Promise<Row[]>;
  /** Throws when there is none. */
  get(ctx: CallContext, id: number): Promise<Row>;
}

export function recordReader<K extends keyof typeof RECORDS>(db: Sql, kind: K): RecordReader<Rows[K]> {
  const listPerVehicle = batched((_: CallContext, queries: readonly RecordQuery[]) =>
    pagesPerVehicle(db, kind, queries),
  );
  const find = batched((_: CallContext, ids: readonly number[]) => recordsById(db, kind, ids));
  return {
    list: async (ctx, query) => {
      if (query.vehicle_id === undefined) return fleetPage(db, kind, visibleVehicleIds(ctx.caller), query);
      return ctx.caller.vehicleIds?.has(query.vehicle_id) === false ? [] : listPerVehicle(ctx, query);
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
