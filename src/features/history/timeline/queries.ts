import { type Micros, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import {
  batched,
  type CallContext,
  type Period,
  periodBounds,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { type Kind, type Rows, TABLES } from './schema.js';

export interface RecordQuery extends Period {
  vehicle_id?: number | undefined;
  limit: number;
  offset?: number;
}

export interface RecordReader<Row> {
  /** Newest first. A record belongs to the period in which it started. */
  list(ctx: CallContext, query: RecordQuery): Promise<Row[]>;
  get(ctx: CallContext, id: number): Promise<Row | undefined>;
}

export function recordReader<K extends Kind>(db: Sql, kind: K): RecordReader<Rows[K]> {
  const table = TABLES[kind];

  const listPerVehicle = batched(async (_: CallContext, queries: readonly RecordQuery[]) => {
    const rows = await db.query<Rows[K] & { position: number }>(
      `select wanted.position, found.* from json_to_recordset($1)
         as wanted (position int, vehicle_id int, "from" timestamptz, "to" timestamptz, "limit" int, "offset" int),
       lateral (
         select * from ${table}
         where vehicle_id = wanted.vehicle_id and started_at >= wanted."from" and started_at < wanted."to"
         order by started_at desc limit wanted."limit" offset wanted."offset"
       ) found`,
      [JSON.stringify(queries.map((query, position) => ({ ...query, ...periodBounds(query), position })))],
    );
    const lists = queries.map((): Rows[K][] => []);
    for (const row of rows) lists[row.position]?.push(row);
    return lists;
  });

  return {
    list: async (ctx, query) => {
      if (query.vehicle_id !== undefined) {
        return ctx.caller.vehicleIds?.has(query.vehicle_id) === false ? [] : listPerVehicle(ctx, query);
      }
      const { from, to } = periodBounds(query);
      return db.query(
        `select * from ${table}
         where ($1::int[] is null or vehicle_id = any($1)) and started_at >= $2 and started_at < $3
         order by started_at desc, id desc limit $4 offset $5`,
        [visibleVehicleIds(ctx.caller), from, to, query.limit, query.offset],
      );
    },
    get: batched(async (_: CallContext, ids: readonly number[]) => {
      const rows = await db.query<Rows[K]>(`select * from ${table} where id = any($1)`, [ids]);
      const byId = new Map(rows.map((row) => [row.id, row]));
      return ids.map((id) => byId.get(id));
    }),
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
