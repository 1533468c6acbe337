import type { Session, Span } from '../../domain/ledger/index.js';
import { formatTimestamp, toMicros } from '../../domain/time.js';
import type { Sql } from '../../platform/database/index.js';
import {
  countRows,
  listOrder,
  type PageContext,
  pageSql,
  periodBounds,
  readPage,
} from '../../platform/procedure/index.js';
import type { ParkSelection, VampireDrain } from './vampire-drain/schema.js';

// Reads drives, charges and gaps in order, for what happened to the battery in and between them.

/** What the last charges say a point and a metre are worth, as `wh_per_point` and `wh_per_m`. */
const worthAt = (vehicle: string, time: string): string => `lateral (
    select sum(wh) filter (where points >= 10) / sum(points) filter (where points >= 10) as wh_per_point,
      sum(wh) filter (where metres >= 30000) / sum(metres) filter (where metres >= 30000) as wh_per_m
    from (
      select energy_added_wh as wh, energy_source, end_battery_level - start_battery_level as points,
        end_range_m - start_range_m as metres
      from charges where vehicle_id = ${vehicle} and started_at <= ${time}
      order by started_at desc limit 20
    ) recent where wh > 0 and energy_source <> 'level'
  )`;

type Row = Record<
  | `${'start' | 'end'}_${'battery_level' | 'range_m'}`
  | 'wh'
  | 'loss_wh'
  | 'cost'
  | 'wh_per_point'
  | 'wh_per_m',
  number | null
> & {
  kind: Session['kind'];
  started_at: string;
  ended_at: string;
  currency: string | null;
  counted_unseen: boolean | null;
};

const SO_FAR = "coalesce(ended_at, started_at + duration_s * interval '1 second')";
const LEVELS = 'start_battery_level, end_battery_level';
const LOSS = `case when energy_source in ('counter', 'energy_remaining') and energy_drawn_wh >= energy_added_wh
  then energy_drawn_wh - energy_added_wh end`;

// A car that crept less than a kilometre was parked, as it is for the vampire drain.
const SOURCES = [
  `select 'charge' as kind, started_at, ${SO_FAR} as ended_at, ${LEVELS}, start_range_m, end_range_m,
     energy_added_wh as wh, ${LOSS} as loss_wh, cost, currency,
     inferred and energy_source = 'counter' as counted_unseen from charges where vehicle_id = $1`,
  `select 'drive', started_at, ${SO_FAR}, ${LEVELS}, start_range_m, end_range_m, energy_used_wh,
     null::float8, null::float8, null::text, false from drives where vehicle_id = $1`,
  `select 'gap', started_at, ended_at, ${LEVELS}, null::float8, null::float8, null::float8,
     null::float8, null::float8, null::text, false from gaps where vehicle_id = $1 and distance_m >= 1000`,
];
const each = (rest: string): string => SOURCES.map((source) => `(${source} and ${rest})`).join(' union all ');

// Of each kind the last record before the span may reach into it. The nearest on either side bound its stays.
const SESSIONS = `
  with earlier as (${each('started_at < $2 order by started_at desc limit 1')}),
    later as (${each('started_at >= $3 order by started_at limit 1')}),
    session as (
      select * from earlier where ended_at >= (select max(started_at) from earlier)
      union all ${each('started_at >= $2 and started_at < $3')}
      union all select * from later where started_at <= (select min(ended_at) from later))
  select session.*, worth.* from session, ${worthAt('$1', 'session.started_at')} worth
  order by started_at, ended_at, kind`;

/** The drives, charges and gaps that touch a span, and its neighbours on either side, oldest first. */
export async function sessionsAround(db: Sql, vehicleId: number, { from, to }: Span): Promise<Session[]> {
  const rows = await db.query<Row>(SESSIONS, [vehicleId, formatTimestamp(from), formatTimestamp(to)]);
  return rows.map(({ kind, wh, cost, currency, ...row }) => ({
    kind,
    from: toMicros(row.started_at),
    to: toMicros(row.ended_at),
    wh,
    lossWh: row.loss_wh,
    countedUnseen: row.counted_unseen === true,
    paid: cost === null || currency === null ? undefined : { currency, amount: cost },
    start: { level: row.start_battery_level, range: row.start_range_m },
    end: { level: row.end_battery_level, range: row.end_range_m },
    calibration: { whPerPoint: row.wh_per_point, whPerM: row.wh_per_m },
  }));
}

/** The time between two sessions, with what the last charges say a point and a metre are worth. */
export interface Park
  extends Pick<
    VampireDrain,
    'vehicle_id' | 'start_time' | 'end_time' | 'start_battery_level' | 'end_battery_level'
  > {
  start_range_m: number | null;
  end_range_m: number | null;
  wh_per_point: number | null;
  wh_per_m: number | null;
  /** The id of the drive that ended it, or the negated id of the charge. */
  ended_by: number;
}

const GAUGES =
  'vehicle_id, started_at, ended_at, start_battery_level, end_battery_level, start_range_m, end_range_m';
const DRIVES_AND_CHARGES = `(select ${GAUGES}, start_odometer_m, end_odometer_m, id from drives
  union all select ${GAUGES}, odometer_m, odometer_m, -id from charges)`;

// Each vehicle's sessions are walked backwards along their index, until the page is full.
const parks = (rest = ''): string => `
  select park.* from vehicles, lateral (
    select * from (
      select later.vehicle_id, earlier.ended_at as start_time, later.started_at as end_time, later.id as ended_by,
        earlier.end_battery_level as start_battery_level, later.start_battery_level as end_battery_level,
        earlier.end_range_m as start_range_m, later.start_range_m as end_range_m
      from ${DRIVES_AND_CHARGES} later, lateral (
        select * from ${DRIVES_AND_CHARGES} session where vehicle_id = later.vehicle_id and started_at < later.started_at
        order by started_at desc limit 1
      ) earlier
      where later.vehicle_id = vehicles.id and later.started_at >= $2 and later.started_at < $3
        and later.started_at - earlier.ended_at >= $4::float8 * interval '1 hour'
        and coalesce(later.start_odometer_m - earlier.end_odometer_m, 0) < 1000
        and coalesce(earlier.end_battery_level - later.start_battery_level, earlier.end_range_m - later.start_range_m, 0) >= 0
    ) own ${rest}
  ) park
  where $1::int[] is null or vehicles.id = any($1)`;

export const PARK_ORDER = listOrder('parks', {
  end_time: 'time desc',
  vehicle_id: 'int asc',
  ended_by: 'int desc',
});

/** Newest first. A park belongs to the period in which it ended. */
export function findParks(
  ctx: PageContext,
  db: Sql,
  vehicleIds: number[] | null,
  query: ParkSelection,
): Promise<Park[]> {
  const { from, to } = periodBounds(query);
  const selection = [vehicleIds, from, to, query.min_hours];
  return readPage(ctx, PARK_ORDER, query, {
    rows: (window) => {
      const params = [...selection];
      const { past, sorted, cut, enough } = pageSql(window, params);
      return db.query<Park>(
        `select page.*, worth.* from (${parks(`where ${past} ${sorted} ${enough}`)} ${sorted} ${cut}) page,
         ${worthAt('page.vehicle_id', 'page.end_time')} worth ${sorted}`,
        params,
      );
    },
    count: () => countRows(db, parks(), selection),
  });
}
