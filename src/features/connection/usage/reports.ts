import { badRequest, codeOf } from '../../../domain/errors.js';
import { DAY, formatTimestamp, toMicros } from '../../../domain/time.js';
import { type CallContext, type Caller, visibleVehicleIds } from '../../../platform/procedure/index.js';
import { administersInstall } from '../../accounts/index.js';
import { forecast, NO_VEHICLE, PRICES } from './bill.js';
import type { ApiUsage, HistoryQuery, UsageBucket } from './schema.js';

type Filter = Pick<HistoryQuery, 'vehicle_id' | 'group_id'>;
type Counts = Omit<UsageBucket, 'start' | 'estimated_usd'>;

const COUNTS = `
  coalesce(sum(count) filter (where kind = 'signals'), 0) as signals,
  coalesce(sum(count) filter (where kind = 'command'), 0) as commands,
  coalesce(sum(count) filter (where kind = 'data'), 0) as data_requests,
  coalesce(sum(count) filter (where kind = 'wake'), 0) as wakes`;
const VISIBLE = '($1::int[] is null or vehicle_id = any($1))';
const INVALID_PARAMETER = '22023';

const toMillionths = (usd: number): number => Math.round(usd * 1e6) / 1e6;

function priced<Row extends Counts>(row: Row): Row & { estimated_usd: number } {
  const usd =
    row.signals * PRICES.signals +
    row.commands * PRICES.command +
    row.data_requests * PRICES.data +
    row.wakes * PRICES.wake;
  return { ...row, estimated_usd: toMillionths(usd) };
}

/** An admin answers for the whole bill, so their totals cover vehicles that they cannot see. */
function countedVehicles(caller: Caller, { vehicle_id, group_id }: Filter): number[] | null {
  const unfiltered = vehicle_id === undefined && group_id === undefined;
  return unfiltered && administersInstall(caller) ? null : visibleVehicleIds(caller, vehicle_id);
}

/** The database has its own list of zones, which may lack an old name that Node knows. */
function explainZone(zone: string): (error: unknown) => never {
  return (error) => {
    if (codeOf(error) !== INVALID_PARAMETER) throw error;
    throw badRequest(`The database does not know the time zone ${zone}. Use its current IANA name.`);
  };
}

export async function usageSummary({ services, caller }: CallContext, filter: Filter): Promise<ApiUsage> {
  const { db, usage, settings, clock } = services;
  await usage.flush();
  const now = clock.now();
  const visible = countedVehicles(caller, filter);
  const { timezone, api_suspended: suspended } = await settings.of(caller.userId);
  const month = await usage.month();
  const [{ first, ...calls }] = (await db
    .query(
      `select coalesce(sum(count), 0) as total_calls,
         coalesce(sum(count) filter (where period_start >= date_trunc('day', $2::timestamptz, $3)), 0) as calls_today,
         (select min(period_start) from api_usage where kind <> 'free') as first
       from api_usage where kind <> 'signals' and ${VISIBLE}`,
      [visible, formatTimestamp(now), timezone],
    )
    .catch(explainZone(timezone))) as [{ total_calls: number; calls_today: number; first: string | null }];
  // The rollup's last row is the total, and is there even when nothing was counted.
  const rows = await db.query<Counts & { vehicle_id: number }>(
    `select vehicle_id, ${COUNTS} from api_usage where ${VISIBLE} and period_start >= $2 and period_start < $3
     group by rollup (vehicle_id) order by vehicle_id nulls last`,
    [visible, formatTimestamp(month.monthStart), formatTimestamp(month.monthEnd)],
  );
  const { vehicle_id: _all, ...total } = priced(rows.pop() as (typeof rows)[number]);
  const since = first ? toMicros(first) : now;
  return {
    ...calls,
    ...total,
    month_start: formatTimestamp(month.monthStart),
    month_end: formatTimestamp(month.monthEnd),
    forecast_usd: toMillionths(forecast(total.estimated_usd, since, now)),
    budget_usd: month.budgetUsd,
    over_budget: toMillionths(forecast(month.spentUsd, since, now)) > month.budgetUsd,
    suspended,
    vehicles: rows
      .filter((row) => row.vehicle_id !== NO_VEHICLE && (caller.vehicleIds?.has(row.vehicle_id) ?? true))
      .map(priced),
  };
}

export async function usageHistory(
  { services, caller }: CallContext,
  query: HistoryQuery,
): Promise<UsageBucket[]> {
  const end = query.end ? toMicros(query.end) : services.clock.now() + 1;
  const start = query.start ? toMicros(query.start) : end - 30 * DAY;
  if (start >= end) throw badRequest('start must be before end.');
  const zone = query.timezone ?? (await services.settings.of(caller.userId)).timezone;
  await services.usage.flush();
  const rows = await services.db
    .query<Counts & { start: string }>(
      `select date_trunc($2, period_start, $3) as start, ${COUNTS} from api_usage
       where ${VISIBLE} and kind <> 'free' and period_start > $4::timestamptz - interval '15 minutes' and period_start < $5
       group by 1 order by 1`,
      [countedVehicles(caller, query), query.bucket, zone, formatTimestamp(start), formatTimestamp(end)],
    )
    .catch(explainZone(zone));
  return rows.map(priced);
}
