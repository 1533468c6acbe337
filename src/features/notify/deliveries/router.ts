import { z } from 'zod';
import {
  type CallContext,
  can,
  Id,
  type Period,
  paging,
  period,
  periodBounds,
  procedure,
  router,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { channel } from '../channels/schema.js';
import { Analytics, Delivery, DeliveryStatus, Stats } from './schema.js';

const tag = 'Notifications';

const SCOPE = `from deliveries where owner_id = $1
  and ($2::int[] is null or ((vehicle_id is null or vehicle_id = any($2)) and vehicle_ids <@ $2))
  and created_at >= $3 and created_at < $4 and ($5::int is null or channel_id = $5)`;

const TOTALS = `count(*) filter (where status = 'sent') as total_sent,
  count(*) filter (where status = 'failed') as total_failed,
  count(*) filter (where status = 'pending') as total_pending,
  avg((status = 'sent')::int) filter (where status in ('sent', 'failed')) as success_rate,
  extract(epoch from avg(sent_at - created_at)) as mean_delay_s, max(sent_at) as last_sent_at`;

type Filter = Period & { channel_id?: number | undefined };

/** Runs SQL that contains `SCOPE`. Further parameters start at `$6`. */
function select<Row>(
  { caller, services }: CallContext,
  filter: Filter,
  sql: string,
  ...more: unknown[]
): Promise<Row[]> {
  const { from, to } = periodBounds(filter);
  return services.db.query<Row>(sql, [
    caller.userId,
    visibleVehicleIds(caller),
    from,
    to,
    filter.channel_id,
    ...more,
  ]);
}

async function totals(ctx: CallContext, filter: Filter): Promise<Stats> {
  return Stats.parse((await select(ctx, filter, `select ${TOTALS} ${SCOPE}`))[0]);
}

export const deliveriesRouter = router({
  logs: procedure({
    tag,
    summary: 'List your notifications, newest first',
    route: 'GET /notifications/logs',
    access: can.read(channel),
  })
    .input(z.object({ channel_id: Id.optional(), status: DeliveryStatus.optional(), ...period, ...paging() }))
    .output(z.array(Delivery))
    .query(({ ctx, input }) =>
      select<Delivery>(
        ctx,
        input,
        `select *, uid as delivery_id, case when status = 'pending' then due_at end as next_attempt_at
         ${SCOPE} and ($6::text is null or status = $6) order by id desc limit $7 offset $8`,
        input.status,
        input.limit,
        input.offset,
      ),
    ),

  stats: procedure({
    tag,
    summary: 'Count sent and failed notifications',
    route: 'GET /notifications/stats',
    access: can.read(),
  })
    .input(z.object(period))
    .output(Stats)
    .query(({ ctx, input }) => totals(ctx, input)),

  analytics: procedure({
    tag,
    summary: 'Count notifications by channel, event and day',
    route: 'GET /notifications/analytics',
    access: can.read(),
  })
    .input(z.object(period))
    .output(Analytics)
    .query(async ({ ctx, input }) => {
      const { timezone } = await ctx.services.settings.of(ctx.caller.userId);
      const by = (key: string, ...more: unknown[]): Promise<unknown[]> =>
        select(ctx, input, `select ${key}, ${TOTALS} ${SCOPE} group by 1 order by 1`, ...more);
      return Analytics.parse({
        ...(await totals(ctx, input)),
        by_channel: await by('channel_id'),
        by_event: await by('event'),
        by_day: await by('(created_at at time zone $6)::date as date', timezone),
      });
    }),

  metrics: procedure({
    tag,
    summary: "Count one channel's notifications",
    route: 'GET /notifications/{channel_id}/metrics',
    access: can.read(channel),
  })
    .input(z.object({ channel_id: Id, ...period }))
    .output(Stats)
    .query(({ ctx, input }) => totals(ctx, input)),
});
