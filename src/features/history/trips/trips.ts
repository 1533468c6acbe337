import { badRequest } from '../../../domain/errors.js';
import { formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import {
  listOrder,
  type PageContext,
  type Period,
  periodBounds,
  readPage,
} from '../../../platform/procedure/index.js';
import { TripEntity } from '../entities.js';
import { countTrips, findTripSpans } from '../records/lists.sql.js';
import { trip } from '../resources.js';
import type { Scope } from '../totals/scope.js';
import { withTotals } from '../totals/totals.sql.js';
import type { Trip, TripPage, TripSpan } from './schema.js';

async function describeTrips(db: Sql, rows: TripSpan[]): Promise<Trip[]> {
  const windows = rows.map((row) => ({
    ...row,
    vehicleIds: [row.vehicle_id],
    from: row.started_at,
    to: row.ended_at ?? undefined,
  }));
  return (await withTotals(db, windows)).map((trip) => ({
    ...trip,
    kind: trip.id === null ? 'automatic' : 'saved',
    total_distance_m: trip.distance_m,
    total_duration_s: trip.driving_s,
    total_energy_wh: trip.energy_used_wh,
    total_cost: trip.cost,
  }));
}

export async function describeTrip(db: Sql, row: TripSpan | null | undefined): Promise<Trip> {
  return (await describeTrips(db, row ? [row] : []))[0] ?? trip.missing();
}

export async function tripsById(db: Sql, ids: number[]): Promise<Trip[]> {
  return describeTrips(db, await db.em().find(TripEntity, { id: ids }));
}

export async function tripsAt(db: Sql, scope: Scope, time: Micros): Promise<Trip[]> {
  const at = formatTimestamp(time);
  const begun = { ...scope, to: formatTimestamp(time + 1) };
  const latest = await listTrips(db, begun, { kind: 'automatic', limit: 1, offset: 0 });
  const covering = { vehicle_id: scope.vehicleIds, started_at: { $lte: at }, ended_at: { $gt: at } };
  const saved = await db.em().find(TripEntity, covering, { orderBy: { id: 'desc' } });
  return [
    ...latest.filter(({ ended_at }) => ended_at === null || toMicros(ended_at) > time),
    ...(await describeTrips(db, saved)),
  ];
}

export function spanOf({ from, to }: Period): { started_at: string; ended_at: string } {
  if (!from) throw badRequest('A trip needs start_date or from');
  if (!to) throw badRequest('A trip needs end_date or to');
  if (toMicros(to) <= toMicros(from)) throw badRequest('end_date or to must be after the start of the trip');
  const bounds = periodBounds({ from, to });
  return { started_at: bounds.from, ended_at: bounds.to };
}

const NEWEST = listOrder('trips', { started_at: 'time desc', vehicle_id: 'int asc', rank: 'int desc' });

export async function listTrips(
  db: Sql,
  scope: Scope,
  page: TripPage,
  ctx: PageContext = {},
): Promise<Trip[]> {
  const spans = await readPage(ctx, NEWEST, page, {
    rows: (window) => findTripSpans(db, scope, page, window),
    count: () => countTrips(db, scope, page),
  });
  return describeTrips(
    db,
    spans.map(({ rank, ...span }) => span),
  );
}

/** Unless the vehicle has the same one. */
export async function addTrip(sql: Sql, row: Omit<RowOf<typeof TripEntity>, 'id'>): Promise<void> {
  if ((await sql.em().count(TripEntity, row)) === 0) await sql.insert(TripEntity, row);
}
