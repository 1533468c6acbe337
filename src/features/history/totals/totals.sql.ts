import { MIN_CORRECTION_M } from '../../../domain/repair/index.js';
import { formatTimestamp, type Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import {
  countRows,
  listOrder,
  type PageContext,
  type PageInput,
  type Period,
  pageSql,
  periodBounds,
  readPage,
} from '../../../platform/procedure/index.js';
import type { StatePeriod, StateSummary } from '../states/schema.js';
import type { Breakdown, Totals } from './schema.js';
import type { Scope } from './scope.js';

interface Window extends Period {
  vehicleIds: number[];
}

/** No records add up to 0; records that all lack the figure add up to null. */
const sum = (column: string): string => `case when count(*) = 0 then 0 else sum(${column}) end`;
/** As `distanceCorrection` has it. */
const CORRECTION = 'end_odometer_m - start_odometer_m - coalesce(distance_m, 0)';
const IN_WINDOW = 'vehicle_id = any(w."vehicleIds") and started_at >= w."from" and started_at < w."to"';

/** Adds its totals to each window, in one statement. A record counts in the window where it started. */
export async function withTotals<W extends Window>(db: Sql, windows: W[]): Promise<(W & Totals)[]> {
  const wanted = windows.map((window, position) => ({
    position,
    vehicleIds: window.vehicleIds,
    ...periodBounds(window),
  }));
  const rows = await db.query<Totals>(
    `select driven.*, unseen.*, charged.*, paid.*
     from json_to_recordset($1) as w (position int, "vehicleIds" int[], "from" timestamptz, "to" timestamptz),
     lateral (
       select count(*) as drive_count, ${sum('distance_m')} as distance_m, ${sum('duration_s')} as driving_s,
         ${sum('energy_used_wh')} as energy_used_wh,
         1000 * sum(energy_used_wh) filter (where distance_m is not null)
           / nullif(sum(distance_m) filter (where energy_used_wh is not null), 0) as efficiency_wh_per_km,
         coalesce(sum(round((${CORRECTION})::numeric, 3)) filter (
           where end_odometer_m >= start_odometer_m and abs(${CORRECTION}) >= ${MIN_CORRECTION_M}
         ), 0)::float8 as distance_correction_m
       from drives where ${IN_WINDOW}) driven,
     lateral (select ${sum('distance_m')} as unseen_distance_m from gaps where ${IN_WINDOW}) unseen,
     lateral (
       select count(*) as charge_count, ${sum('energy_added_wh')} as energy_added_wh,
         count(*) filter (where cost is null or currency is null) as unpriced_charge_count
       from charges where ${IN_WINDOW}) charged,
     lateral (
       select coalesce(json_agg(each_currency order by currency), '[]') as costs,
         case count(*) when 1 then min(amount) end as cost from (
         select currency, sum(cost::numeric) as amount from charges
         where ${IN_WINDOW} and cost is not null and currency is not null group by currency) each_currency) paid
     order by w.position`,
    [JSON.stringify(wanted)],
  );
  return rows.map((row, position) => ({ ...(windows[position] as W), ...row }));
}

/** When the first and the last record in scope started. */
export function extentOf(db: Sql, scope: Scope): Promise<{ first: string | null; last: string | null }> {
  const { from, to } = periodBounds(scope);
  const ends = ['drives', 'charges', 'gaps'].map(
    (table) => `select min(started_at) as first, max(started_at) as last from ${table}
      where vehicle_id = wanted.id and started_at >= $2 and started_at < $3`,
  );
  return db.queryOne(
    `select min(first) as first, max(last) as last
     from unnest($1::int[]) wanted (id), lateral (${ends.join(' union all ')}) ends`,
    [scope.vehicleIds, from, to],
  );
}

// States never overlap, so only the last one to start before the period can reach into it.
const CLIPPED = `
  select spans.*, extract(epoch from end_time - start_time) as duration_s
  from unnest($1::int[]) wanted (id),
  lateral (
    select coalesce($2::timestamptz, max(started_at) - interval '720 hours') as since
    from states where vehicle_id = wanted.id and started_at < $3 and started_at <= coalesce($5::timestamptz, $3)) period,
  lateral (
    select vehicle_id, state, ended_at is null as ongoing, greatest(started_at, since) as start_time,
      least(coalesce(ended_at, $4), $3) as end_time
    from states
    where vehicle_id = wanted.id and started_at < $3 and started_at >= coalesce(
      (select max(started_at) from states where vehicle_id = wanted.id and started_at <= since), since)
  ) spans
  where end_time > start_time`;

function clipping({ vehicleIds, from, to }: Scope, now: Micros, asOf: unknown = null): unknown[] {
  return [
    vehicleIds,
    from && periodBounds({ from }).from,
    periodBounds({ to }).to,
    formatTimestamp(now),
    asOf,
  ];
}

// The default period follows the latest state. `as_of` holds it where the first page found it, or the state
// that its start cuts would move past the cursor and come again.
const OLDEST = listOrder('states', { start_time: 'time asc', vehicle_id: 'int asc', as_of: 'time asc' });
const AS_OF = `coalesce($5, (
  select max((select max(started_at) from states where vehicle_id = car)) from unnest($1::int[]) car))`;

export function statePeriods(
  ctx: PageContext,
  db: Sql,
  scope: Scope,
  now: Micros,
  page: PageInput,
): Promise<StatePeriod[]> {
  return readPage(ctx, OLDEST, page, {
    rows: (window) => {
      const params = clipping(scope, now, window.after?.as_of);
      const { past, sorted, cut } = pageSql(window, params);
      return db.query<StatePeriod & { as_of: string }>(
        `select *, duration_s::float8 / 60 as duration_minutes
         from (${CLIPPED}) clipped, (select ${AS_OF} as as_of) first_page where ${past} ${sorted} ${cut}`,
        params,
      );
    },
    count: () => countRows(db, CLIPPED, clipping(scope, now)),
  });
}

export function timeByState(db: Sql, scope: Scope, now: Micros): Promise<StateSummary> {
  const states = {
    driving: 'driving',
    charging: 'charging',
    sleeping: 'asleep',
    idle: 'parked',
    offline: 'offline',
  };
  const sums = Object.entries(states).map(([name, state]) => {
    const seconds = `coalesce(sum(duration_s) filter (where state = '${state}'), 0)::float8`;
    return `${seconds} as ${name}_s, ${seconds} / 60 as ${name}_minutes`;
  });
  return db.queryOne(`select ${sums.join()} from (${CLIPPED}) clipped`, clipping(scope, now));
}

const IN_SCOPE = 'vehicle_id = any($1::int[]) and started_at >= $2 and started_at < $3';
const PRICED = 'cost is not null and currency is not null';
const TOP_PLACES = 5;
/** The gauges are too coarse to rank shorter drives. */
const MIN_RANKED_M = 10_000;

const listOf = (rows: string): string => `(select coalesce(json_agg(found), '[]') from (${rows}) found)`;
const best = (table: string, figure: string, among = 'true'): string =>
  `(select id from ${table} where ${IN_SCOPE} and ${among} and ${figure} > 0
    order by ${figure} desc, started_at, id limit 1)`;

/** The records that `withTotals` adds up, split by currency, charger and place, and the ids of the foremost. */
export function breakdownOf(db: Sql, scope: Scope): Promise<Breakdown> {
  const { from, to } = periodBounds(scope);
  const charged = 'count(*) as charge_count, sum(energy_added_wh) as energy_added_wh';
  return db.queryOne(
    `select
       ${listOf(`select currency, sum(cost::numeric) as amount, ${charged} from charges
         where ${IN_SCOPE} and ${PRICED} and energy_added_wh is not null group by 1 order by 1`)} as priced,
       ${listOf(`select charger_type, ${charged}, sum(duration_s) as duration_s from charges
         where ${IN_SCOPE} group by 1 order by 1`)} as chargers,
       ${listOf(`select end_place as name, count(*) as visit_count from drives
         where ${IN_SCOPE} and end_place is not null and ended_at is not null
         group by 1 order by 2 desc, 1 limit ${TOP_PLACES}`)} as top_destinations,
       ${listOf(`select place as name, ${charged} from charges where ${IN_SCOPE} and place is not null
         group by 1 order by 3 desc nulls last, 1 limit ${TOP_PLACES}`)} as top_charging_places,
       ${best('drives', 'distance_m')} as longest_drive,
       ${best('drives', 'max_speed_mps')} as fastest_drive,
       ${best('drives', 'distance_m / nullif(energy_used_wh, 0)', `distance_m >= ${MIN_RANKED_M}`)} as most_efficient_drive,
       ${best('charges', 'energy_added_wh')} as biggest_charge,
       ${best('charges', 'max_power_w')} as fastest_charge`,
    [scope.vehicleIds, from, to],
  );
}
