import { badRequest, codeOf } from '../../../domain/errors.js';
import { DAY, formatTimestamp, toMicros } from '../../../domain/time.js';
import { type Caller, visibleVehicleIds } from '../../../platform/procedure/index.js';
import { administersInstall } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import { forecast, NO_VEHICLE, PRICES } from './bill.js';
import type { ApiUsage, Counts, HistoryQuery, UsageBucket } from './schema.js';
import type { Usage } from './usage.js';
import { countByBucket, countByVehicle, countCalls } from './usage.sql.js';

export type ReportNeeds = Needs<'db' | 'clock' | 'settings'> & { usage: Usage };
type Filter = Pick<HistoryQuery, 'vehicle_id' | 'group_id'>;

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

export async function usageSummary(needs: ReportNeeds, caller: Caller, filter: Filter): Promise<ApiUsage> {
  const { db, usage, settings, clock } = needs;
  await usage.flush();
  const now = clock.now();
  const visible = countedVehicles(caller, filter);
  const { timezone, api_suspended: suspended } = await settings.of(caller.userId);
  const month = await usage.month();
  const { first, ...calls } = await countCalls(db, visible, now, timezone).catch(explainZone(timezone));
  const rows = await countByVehicle(db, visible, month);
  const sum = (name: keyof Counts): number => rows.reduce((total, row) => total + row[name], 0);
  const total = priced({
    signals: sum('signals'),
    commands: sum('commands'),
    data_requests: sum('data_requests'),
    wakes: sum('wakes'),
  });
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
  { db, clock, settings, usage }: ReportNeeds,
  caller: Caller,
  query: HistoryQuery,
): Promise<UsageBucket[]> {
  const end = query.to ? toMicros(query.to) : clock.now() + 1;
  const start = query.from ? toMicros(query.from) : end - 30 * DAY;
  if (start >= end) throw badRequest('start must be before end.');
  const zone = query.timezone ?? (await settings.timezoneOf(caller.userId));
  await usage.flush();
  const buckets = { bucket: query.bucket, zone, start, end };
  const rows = await countByBucket(db, countedVehicles(caller, query), buckets).catch(explainZone(zone));
  return rows.map(priced);
}
