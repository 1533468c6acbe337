import { ACCENTS, fold, foldingTo } from '../../../domain/folding.js';
import { EARTH_RADIUS_M } from '../../../domain/geometry.js';
import { formatTimestamp, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { countRows, type PageWindow, pageSql, periodBounds } from '../../../platform/procedure/index.js';
import { type Kind, type Rows, TABLES } from '../timeline/schema.js';
import type { Scope } from '../totals/scope.js';
import type { TripKey, TripPage, TripSpan } from '../trips/schema.js';
import { type RecordFilter, recordOrder } from './selection.js';

/** The records of these vehicles, or with null of all, that pass the filter. */
export interface Selection {
  kind: Kind;
  vehicleIds: number[] | null;
  filter: RecordFilter;
  /** A result for each vehicle, in place of one for all. */
  apart?: boolean;
}

type Bind = (value: unknown) => string;

const DRIVE = {
  places: ['start_place', 'end_place'],
  text: "concat_ws(' ', notes, array_to_string(tags, ' '), start_place, end_place)",
  energy: 'energy_used_wh',
  // A drive that goes on has not arrived anywhere.
  fenced: `${inFence('start_')} or ended_at is not null and ${inFence('end_')}`,
};

const CHARGE = {
  places: ['place'],
  text: "concat_ws(' ', place, billed_site_name)",
  energy: 'energy_added_wh',
  fenced: inFence(''),
};

/** As `distanceBetween` has it. */
function inFence(end: string): string {
  const [north, east] = [`record.${end}latitude`, `record.${end}longitude`];
  return `sind((${north} - fence.latitude) / 2) ^ 2
    + cosd(${north}) * cosd(fence.latitude) * sind((${east} - fence.longitude) / 2) ^ 2
    <= sin(fence.radius / ${2 * EARTH_RADIUS_M}) ^ 2`;
}

/** As `fold` has it, for comparing with `wanted`. `lower` would depend on the database's locale. */
function folded(column: string, wanted: string, bind: Bind): string {
  const changes = foldingTo(wanted);
  const single = changes.filter(([, to]) => [...to].length === 1);
  const [from, to] = [0, 1].map((side) => bind(single.map((change) => change[side]).join('')));
  const bare = `regexp_replace(normalize(${column}, nfkd), ${bind(ACCENTS)}, '', 'g')`;
  return changes
    .filter((change) => !single.includes(change))
    .reduce(
      (text, [one, two]) => `replace(${text}, ${bind(one)}, ${bind(two)})`,
      `translate(${bare}, ${from}, ${to})`,
    );
}

const containing = (text: string): string => `%${text.replace(/[\\%_]/g, '\\$&')}%`;

function textConditions(filter: RecordFilter, { places, text }: typeof DRIVE, bind: Bind): string[] {
  const named = (columns: string[], name = '', operator: '=' | 'like' = '='): string[] => {
    const wanted = operator === '=' ? fold(name) : containing(fold(name));
    const fits = (column: string): string =>
      `${folded(column, fold(name), bind)} ${operator} ${bind(wanted)}`;
    return name ? [`(${columns.map(fits).join(' or ')})`] : [];
  };
  const words = fold(filter.q ?? '').match(/\S+/g) ?? [];
  const patterns = words.map(containing);
  return [
    ...named(places, filter.place),
    ...named(places, filter.place_contains, 'like'),
    ...named(['start_place'], filter.start_place),
    ...named(['end_place'], filter.end_place),
    ...named(['driver'], filter.driver),
    ...(words.length > 0
      ? [`${folded(text, words.join(''), bind)} like all(${bind(patterns)}::text[])`]
      : []),
  ];
}

function matching({ kind, vehicleIds, filter, apart }: Selection, params: unknown[]): string {
  const bind: Bind = (value) => `$${params.push(value)}`;
  const when = (value: unknown, condition: (parameter: string) => string): string[] =>
    value === undefined ? [] : [condition(bind(value))];
  const between = (column: string, least: unknown, most: unknown): string[] => [
    ...when(least, (bound) => `${column} >= ${bound}`),
    ...when(most, (bound) => `${column} <= ${bound}`),
  ];
  const columns = kind === 'charge' ? CHARGE : DRIVE;
  const { from, to } = periodBounds(filter);
  const conditions = [
    apart ? 'vehicle_id = car' : when(vehicleIds ?? undefined, (ids) => `vehicle_id = any(${ids})`),
    `started_at >= ${bind(from)} and started_at < ${bind(to)}`,
    when(filter.finished, (finished) => `(ended_at is not null) = ${finished}`),
    when(filter.ended_by && formatTimestamp(toMicros(filter.ended_by)), (time) => `ended_at <= ${time}`),
    when(filter.tag, (tag) => `tags <> '{}' and tags @> array[${tag}::text]`),
    when(filter.purpose, (purpose) => `purpose = ${purpose}`),
    when(filter.classified, (classified) => `(purpose is not null) = ${classified}`),
    when(filter.charger_type, (type) => `charger_type = ${type}`),
    when(filter.currency || undefined, (currency) => `upper(currency) = upper(${currency})`),
    when(
      filter.geofence_id,
      (id) => `exists (select from geofences fence where fence.id = ${id} and (${columns.fenced}))`,
    ),
    between('distance_m', filter.min_distance_m, filter.max_distance_m),
    between('duration_s', filter.min_duration_s, filter.max_duration_s),
    between('cost', filter.min_cost, filter.max_cost),
    between(columns.energy, filter.min_energy_wh, filter.max_energy_wh),
    textConditions(filter, columns, bind),
  ];
  return `from ${TABLES[kind]} record where ${conditions.flat().join(' and ')}`;
}

function forEachCar({ vehicleIds, apart }: Selection, select: string, params: unknown[]): string {
  if (!apart) return select;
  return `select found.* from unnest($${params.push(vehicleIds)}::int[]) car, lateral (${select}) found`;
}

export function listRecords<K extends Kind, Name extends keyof Rows[K] & string = keyof Rows[K] & string>(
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

/** Every record of the selection, so keep its period short. */
export function oldestFirst<K extends Kind>(db: Sql, selection: Selection & { kind: K }): Promise<Rows[K][]> {
  const order = recordOrder(selection.kind, { order: 'asc' });
  return listRecords(db, selection, { order, after: null, limit: undefined, offset: 0 }) as Promise<
    Rows[K][]
  >;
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

/** The start of the automatic trip that was under way when the period began, if there was one. */
const UNDER_WAY_SINCE = `(
  select (
    select started_at from drives drive where vehicle_id = wanted.id and started_at < $2 and ${STARTS_TRIP}
    order by started_at desc limit 1)
  from (select * from drives where vehicle_id = wanted.id and started_at < $2 order by started_at desc limit 1) drive
  where $6 and (drive.ended_at is null or drive.ended_at > $2 or not ${ENDS_TRIP}))`;

/** Automatic trips are read off the drives each time, so they follow late data and repairs. */
function tripStarts(rest = ''): string {
  const inScope = 'vehicle_id = wanted.id and started_at < $3';
  return `select found.* from unnest($1::int[]) wanted (id), lateral (
    (select * from (
      select id, vehicle_id, name, started_at, ended_at, id as rank from trips
      where $4 and ${inScope} and (started_at >= $2 or $6 and ended_at > $2)) saved ${rest})
    union all
    (select * from (
      select null::int, vehicle_id, null, started_at, null::timestamptz, ${2 ** 31 - 1} as rank from drives drive
      where $5 and ${inScope} and started_at >= coalesce(${UNDER_WAY_SINCE}, $2) and ${STARTS_TRIP}) automatic ${rest})) found`;
}

function tripParameters(scope: Scope, { kind, overlapping = false }: TripPage): unknown[] {
  const { from, to } = periodBounds(scope);
  return [scope.vehicleIds, from, to, kind !== 'automatic', kind !== 'saved', overlapping];
}

export function findTripSpans(
  db: Sql,
  scope: Scope,
  filter: TripPage,
  window: PageWindow<keyof TripKey>,
): Promise<(TripSpan & TripKey)[]> {
  const params = tripParameters(scope, filter);
  const { past, sorted, cut, enough } = pageSql(window, params);
  return db.query(
    `select id, vehicle_id, name, started_at, rank, coalesce(ended_at, (
       select ended_at from drives drive
       where vehicle_id = page.vehicle_id and started_at >= page.started_at and ${ENDS_TRIP}
       order by started_at limit 1)) as ended_at
     from (${tripStarts(`where ${past} ${sorted} ${enough}`)} ${sorted} ${cut}) page ${sorted}`,
    params,
  );
}

export function countTrips(db: Sql, scope: Scope, filter: TripPage): Promise<number> {
  return countRows(db, tripStarts(), tripParameters(scope, filter));
}
