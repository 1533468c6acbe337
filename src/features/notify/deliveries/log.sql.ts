import type { Sql } from '../../../platform/database/index.js';
import {
  type Caller,
  type Period,
  periodBounds,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import type { Analytics, Delivery, Stats } from './schema.js';

type Filter = Period & { channel_id?: number; status?: string; limit?: number; offset?: number };

/** What the caller may see. Its parameters come from `scope`, and further ones start at `$6`. */
const SCOPE = `from deliveries where owner_id = $1
  and ($2::int[] is null or ((vehicle_id is null or vehicle_id = any($2)) and vehicle_ids <@ $2))
  and created_at >= $3 and created_at < $4 and ($5::int is null or channel_id = $5)`;

const TOTALS = `count(*) filter (where status = 'sent') as total_sent,
  count(*) filter (where status = 'failed') as total_failed,
  count(*) filter (where status = 'pending') as total_pending,
  avg((status = 'sent')::int) filter (where status in ('sent', 'failed')) as success_rate,
  extract(epoch from avg(sent_at - created_at)) as mean_delay_s, max(sent_at) as last_sent_at`;

function scope(caller: Caller, filter: Filter): unknown[] {
  const { from, to } = periodBounds(filter);
  return [caller.userId, visibleVehicleIds(caller), from, to, filter.channel_id];
}

export function listDeliveries(db: Sql, caller: Caller, filter: Filter): Promise<Delivery[]> {
  return db.query(
    `select *, uid as delivery_id, case when status = 'pending' then due_at end as next_attempt_at
     ${SCOPE} and ($6::text is null or status = $6) order by id desc limit $7 offset $8`,
    [...scope(caller, filter), filter.status, filter.limit, filter.offset],
  );
}

export function countDeliveries(db: Sql, caller: Caller, filter: Filter): Promise<Stats> {
  return db.queryOne(`select ${TOTALS} ${SCOPE}`, scope(caller, filter));
}

export async function analyseDeliveries(
  db: Sql,
  caller: Caller,
  span: Period,
  zone: string,
): Promise<Analytics> {
  const by = <Row>(key: string, ...more: unknown[]): Promise<Row[]> =>
    db.query(`select ${key}, ${TOTALS} ${SCOPE} group by 1 order by 1`, [...scope(caller, span), ...more]);
  return {
    ...(await countDeliveries(db, caller, span)),
    by_channel: await by('channel_id'),
    by_event: await by('event'),
    by_day: await by('(created_at at time zone $6)::date as date', zone),
  };
}
