import type { Sql } from '../../../platform/database/index.js';
import { type PageWindow, pageSql, periodBounds } from '../../../platform/procedure/index.js';
import { type Kind, type Rows, TABLES } from '../timeline/schema.js';
import type { Scope } from '../totals/scope.js';
import type { TripPage, TripSpan } from '../trips/schema.js';
import type { RecordFilter } from './selection.js';

/** The records of these vehicles, or with null of all, that pass the filter. */
export interface Selection {
  kind: Kind;
  vehicleIds: number[] | null;
  filter: RecordFilter;
  /** A result for each vehicle, in place of one for all. */
  apart?: boolean;
}

function matching({ kind, vehicleIds, filter, apart }: Selection, params: unknown[]): string {
  const when = (value: unknown, condition: (parameter: string) => string): string[] =>
    value === undefined ? [] : [condition(`$${params.push(value)}`)];
  const { from, to } = periodBounds(filter);
  const conditions = [
    apart ? 'vehicle_id = car' : when(vehicleIds ?? undefined, (ids) => `vehicle_id = any(${ids})`),
    when(from, (time) => `started_at >= ${time}`),
    when(to, (time) => `started_at < ${time}`),
    when(filter.tag, (tag) => `tags <> '{}' and tags @> array[${tag}::text]`),
    when(filter.purpose, (purpose) => `purpose = ${purpose}`),
    when(filter.classified, (classified) => `(purpose is not null) = ${classified}`),
  ];
  return `from ${TABLES[kind]} where ${conditions.flat().join(' and ')}`;
}

function forEachCar({ vehicleIds, apart }: Selection, select: string, params: unknown[]): string {
  if (!apart) return select;
  return `select found.* from unnest($${params.push(vehicleIds)}::int[]) car, lateral (${select}) found`;
}

export function selectRecords<K extends Kind, Name extends keyof Rows[K] & string = keyof Rows[K] & string>(
  db: Sql,
  selection: Selection & { kind: K },
  window: PageWindow,
  columns?: readonly Name[],
): Promise<Pick<Rows[K], Name>[]> {
  const params: unknown[] = [];
  const { past, sorted, cut } = pageSql(window, params);
  const select = `select ${columns?.join() ?? '*'} ${matching(selection, params)} and ${past} ${sorted} ${cut}`;
  return db.query(selection.apart ? `${forEachCar(selection, select, params)} ${sorted}` : select, params);
}

/** A vehicle without records is left out. */
export function countRecords(
  db: Sql,
  selection: Selection,
): Promise<{ vehicle_id: number; count: number }[]> {
  const params: unknown[] = [];
  const select = `select vehicle_id, count(*) ${matching(selection, params)} group by vehicle_id`;
  return db.query(forEachCar(selection, select, params), params);
}

const LONGEST_STOP = "interval '2 hours'";

const STARTS_TRIP = `coalesce(drive.started_at - (
  select ended_at from drives where vehicle_id = drive.vehicle_id and started_at < drive.started_at
  order by started_at desc limit 1) > ${LONGEST_STOP}, true)`;

const ENDS_TRIP = `coalesce((
  select min(started_at) from drives where vehicle_id = drive.vehicle_id and started_at > drive.started_at
  ) - drive.ended_at > ${LONGEST_STOP}, true)`;

/** Automatic trips are read off the drives each time, so they follow late data and repairs. */
export function findTripSpans(db: Sql, scope: Scope, { kind, limit, offset }: TripPage): Promise<TripSpan[]> {
  const { from, to } = periodBounds(scope);
  const inScope = 'vehicle_id = wanted.id and started_at >= $2 and started_at < $3';
  const newest = 'order by started_at desc, id desc limit $4::bigint + $5::bigint';
  return db.query(
    `select id, vehicle_id, name, started_at, coalesce(ended_at, (
       select ended_at from drives drive
       where vehicle_id = page.vehicle_id and started_at >= page.started_at and ${ENDS_TRIP}
       order by started_at limit 1)) as ended_at
     from (
       select found.* from unnest($1::int[]) wanted (id), lateral (
         (select id, vehicle_id, name, started_at, ended_at from trips where $6 and ${inScope} ${newest})
         union all
         (select null::int, vehicle_id, null, started_at, null::timestamptz from drives drive
          where $7 and ${inScope} and ${STARTS_TRIP} ${newest})) found
       order by started_at desc, vehicle_id, found.id desc limit $4 offset $5) page
     order by started_at desc, vehicle_id, id desc`,
    [scope.vehicleIds, from, to, limit, offset, kind !== 'automatic', kind !== 'saved'],
  );
}
