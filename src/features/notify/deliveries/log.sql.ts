import type { Sql } from '../../../platform/database/index.js';
import {
  type CallContext,
  type Caller,
  listOrder,
  type PageInput,
  type Period,
  pageSql,
  periodBounds,
  readPage,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { type FleetFilter, filteredVehicleIds } from '../../accounts/index.js';
import type { Analytics, Delivery, Stats } from './schema.js';

type Filter = Period & FleetFilter & { channel_id?: number; alert_id?: number; status?: string };

/** What the caller may see. Its parameters come from `scope`, and further ones start at `$7`. */
const SCOPE = `from deliveries where owner_id = $1
  and ($2::int[] is null or ((vehicle_id is null or vehicle_id = any($2)) and vehicle_ids <@ $2))
  and created_at >= $3 and created_at < $4 and ($5::int is null or channel_id = $5)
  and ($6::int[] is null or vehicle_id = any($6) or vehicle_ids && $6)`;

const TOTALS = `count(*) filter (where status = 'sent') as total_sent,
  count(*) filter (where status = 'failed') as total_failed,
  count(*) filter (where status = 'pending') as total_pending,
  avg((status = 'sent')::int) filter (where status in ('sent', 'failed')) as success_rate,
  extract(epoch from avg(sent_at - created_at)) as mean_delay_s, max(sent_at) as last_sent_at`;

function scope(caller: Caller, filter: Filter): unknown[] {
  const { from, to } = periodBounds(filter);
  return [
    caller.userId,
    visibleVehicleIds(caller),
    from,
    to,
    filter.channel_id,
    filteredVehicleIds(caller, filter),
  ];
}

const ORDER = listOrder('deliveries', { id: 'int desc' });

export function listDeliveries(db: Sql, ctx: CallContext, filter: Filter & PageInput): Promise<Delivery[]> {
  const matching = `${SCOPE} and ($7::text is null or status = $7) and ($8::int is null or alert_id = $8)`;
  const given = [...scope(ctx.caller, filter), filter.status, filter.alert_id];
  return readPage(ctx, ORDER, filter, {
    rows(window) {
      const params = [...given];
      const { past, sorted, cut } = pageSql(window, params);
      return db.query<Delivery>(
        `select *, uid as delivery_id, case when status = 'pending' then due_at end as next_attempt_at
         ${matching} and ${past} ${sorted} ${cut}`,
        params,
      );
    },
    count: async () => (await db.queryOne<{ count: number }>(`select count(*) ${matching}`, given)).count,
  });
}

export function countDeliveries(db: Sql, caller: Caller, filter: Filter): Promise<Stats> {
  return db.queryOne(`select ${TOTALS} ${SCOPE}`, scope(caller, filter));
}

export async function analyseDeliveries(
  db: Sql,
  caller: Caller,
  span: Filter,
  zone: string,
): Promise<Analytics> {
  const by = <Row>(key: string, ...more: unknown[]): Promise<Row[]> =>
    db.query(`select ${key}, ${TOTALS} ${SCOPE} group by 1 order by 1`, [...scope(caller, span), ...more]);
  return {
    ...(await countDeliveries(db, caller, span)),
    by_channel: await by('channel_id'),
    by_event: await by('event'),
    by_day: await by('(created_at at time zone $7)::date as date', zone),
  };
}
