import { formatTimestamp, type Micros } from '../../../domain/time.js';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import {
  type CallContext,
  type Caller,
  listOrder,
  pageSql,
  periodBounds,
  readPage,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { administersInstall } from '../../accounts/index.js';
import type { ApiLogEntity } from '../entities.js';
import type { Count, Month, PeriodCount } from './bill.js';
import type { ApiLog, ApiLogStats, Counts, LogFilter, LogQuery } from './schema.js';

// Adds to the record of what passed between the install and Tesla, and sums it up.

export type LoggedCall = Omit<RowOf<typeof ApiLogEntity>, 'id'>;
/** Null means every vehicle. */
type Vehicles = number[] | null;
type VehicleCounts = Counts & { vehicle_id: number };

const COUNTS = `
  coalesce(sum(count) filter (where kind = 'signals'), 0) as signals,
  coalesce(sum(count) filter (where kind = 'command'), 0) as commands,
  coalesce(sum(count) filter (where kind = 'data'), 0) as data_requests,
  coalesce(sum(count) filter (where kind = 'wake'), 0) as wakes`;
const VISIBLE = '($1::int[] is null or vehicle_id = any($1))';

/** In key order, so that two replicas cannot deadlock. */
export async function addCounts(db: Sql, counts: PeriodCount[]): Promise<void> {
  await db.query(
    `insert into api_usage (period_start, vehicle_id, kind, count)
     select * from jsonb_to_recordset($1) as t(period timestamptz, "vehicleId" int, kind text, count bigint)
     order by 1, 2, 3
     on conflict (period_start, vehicle_id, kind) do update set count = api_usage.count + excluded.count`,
    [JSON.stringify(counts.map((count) => ({ ...count, period: formatTimestamp(count.period) })))],
  );
}

export function countMonth(db: Sql, { monthStart, monthEnd }: Month): Promise<Count[]> {
  return db.query(
    'select kind, sum(count) as count from api_usage where period_start >= $1 and period_start < $2 group by 1',
    [formatTimestamp(monthStart), formatTimestamp(monthEnd)],
  );
}

/** `first` is when the install was first billed. */
export function countCalls(
  db: Sql,
  vehicles: Vehicles,
  now: Micros,
  zone: string,
): Promise<{ total_calls: number; calls_today: number; first: string | null }> {
  return db.queryOne(
    `select coalesce(sum(count), 0) as total_calls,
       coalesce(sum(count) filter (where period_start >= date_trunc('day', $2::timestamptz, $3)), 0) as calls_today,
       (select min(period_start) from api_usage where kind <> 'free') as first
     from api_usage where kind <> 'signals' and ${VISIBLE}`,
    [vehicles, formatTimestamp(now), zone],
  );
}

export function countByVehicle(db: Sql, vehicles: Vehicles, month: Month): Promise<VehicleCounts[]> {
  return db.query(
    `select vehicle_id, ${COUNTS} from api_usage where ${VISIBLE} and period_start >= $2 and period_start < $3
     group by 1 order by 1`,
    [vehicles, formatTimestamp(month.monthStart), formatTimestamp(month.monthEnd)],
  );
}

export function countByBucket(
  db: Sql,
  vehicles: Vehicles,
  { bucket, zone, start, end }: { bucket: string; zone: string; start: Micros; end: Micros },
): Promise<(Counts & { start: string })[]> {
  return db.query(
    `select date_trunc($2, period_start, $3) as start, ${COUNTS} from api_usage
     where ${VISIBLE} and kind <> 'free' and period_start > $4::timestamptz - interval '15 minutes' and period_start < $5
     group by 1 order by 1`,
    [vehicles, bucket, zone, formatTimestamp(start), formatTimestamp(end)],
  );
}

/** Passes over a call whose user or vehicle has been deleted since. */
export async function addCalls(db: Sql, calls: LoggedCall[]): Promise<void> {
  const columns =
    'called_at, user_id, vehicle_id, method, path, via, status_code, duration_ms, billing, request_body, error';
  await db.query(
    `insert into api_logs (${columns})
     select ${columns} from jsonb_populate_recordset(null::api_logs, $1)
     where (user_id is null or user_id in (select id from users))
       and (vehicle_id is null or vehicle_id in (select id from vehicles))`,
    [JSON.stringify(calls)],
  );
}

const MATCHING = `from api_logs
  where (user_id = $1 or (user_id is null and $8))
    and ($2::int[] is null or vehicle_id = any($2) or (vehicle_id is null and $3))
    and called_at >= $4 and called_at < $5
    and ($6::text is null or method = upper($6)) and ($7::int is null or status_code = $7)`;

function parameters(caller: Caller, filter: LogFilter): unknown[] {
  const { from, to } = periodBounds(filter);
  return [
    caller.userId,
    visibleVehicleIds(caller, filter.vehicle_id),
    filter.vehicle_id === undefined && filter.group_id === undefined,
    from,
    to,
    filter.method ?? null,
    filter.status_code ?? null,
    administersInstall(caller),
  ];
}

const ORDER = listOrder('API calls', { timestamp: 'time desc', id: 'int desc' });

export function findCalls(db: Sql, ctx: CallContext, query: LogQuery): Promise<ApiLog[]> {
  return readPage(ctx, ORDER, query, {
    rows(window) {
      const params = parameters(ctx.caller, query);
      const { past, sorted, cut } = pageSql(window, params, { timestamp: 'called_at' });
      return db.query<ApiLog>(
        `select *, called_at as timestamp ${MATCHING} and ${past} ${sorted} ${cut}`,
        params,
      );
    },
    count: async () =>
      (await db.queryOne<{ count: number }>(`select count(*) ${MATCHING}`, parameters(ctx.caller, query)))
        .count,
  });
}

export function sumUpCalls(db: Sql, caller: Caller, filter: LogFilter): Promise<ApiLogStats> {
  return db.queryOne(
    `with calls as (select *, coalesce(status_code >= 400, true)::int as failed ${MATCHING})
     select count(*) as total_calls, count(billing) as billed_calls,
       coalesce(sum(failed), 0) as error_count, avg(failed) as error_rate, avg(duration_ms) as avg_duration_ms,
       percentile_disc(0.95) within group (order by duration_ms) as p95_duration_ms,
       (select coalesce(json_agg(s order by status_code), '[]')
        from (select status_code, count(*) from calls group by 1) s) as by_status
     from calls`,
    parameters(caller, filter),
  );
}
