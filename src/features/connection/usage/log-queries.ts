import {
  type CallContext,
  type Caller,
  periodBounds,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { administersInstall } from '../../accounts/index.js';
import type { ApiLog, ApiLogStats, LogFilter, LogQuery } from './schema.js';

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

export async function listLogs({ services, caller }: CallContext, query: LogQuery): Promise<ApiLog[]> {
  await services.usage.flush();
  return services.db.query<ApiLog>(
    `select id, called_at as timestamp, vehicle_id, method, path, via, status_code, duration_ms, billing,
       request_body, error
     ${MATCHING} order by called_at desc, id desc limit $9 offset $10`,
    [...parameters(caller, query), query.limit, query.offset],
  );
}

export async function logStats({ services, caller }: CallContext, filter: LogFilter): Promise<ApiLogStats> {
  await services.usage.flush();
  const [stats] = await services.db.query(
    `with calls as (select *, coalesce(status_code >= 400, true)::int as failed ${MATCHING})
     select count(*) as total_calls, count(billing) as billed_calls,
       coalesce(sum(failed), 0) as error_count, avg(failed) as error_rate, avg(duration_ms) as avg_duration_ms,
       percentile_disc(0.95) within group (order by duration_ms) as p95_duration_ms,
       (select coalesce(json_agg(s order by status_code), '[]')
        from (select status_code, count(*) from calls group by 1) s) as by_status
     from calls`,
    parameters(caller, filter),
  );
  return stats as ApiLogStats;
}
