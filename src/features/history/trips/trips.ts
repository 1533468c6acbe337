import { z } from 'zod';
import type { Sql } from '../../../platform/database/index.js';
import { Id, Measure, periodBounds, Timestamp } from '../../../platform/procedure/index.js';
import type { Scope } from '../totals/scope.js';
import { Totals, withTotals } from '../totals/totals.js';

export const TripKind = z.enum(['automatic', 'saved']).meta({ id: 'TripKind' });

export const Trip = Totals.pick({
  drive_count: true,
  charge_count: true,
  energy_added_wh: true,
  efficiency_wh_per_km: true,
  unpriced_charge_count: true,
  costs: true,
})
  .extend({
    id: Id.nullable().describe('Null for an automatic trip'),
    vehicle_id: Id,
    kind: TripKind,
    name: z.string().nullable(),
    started_at: Timestamp,
    ended_at: Timestamp.nullable().describe('Null while its last drive goes on'),
    total_distance_m: Measure,
    total_duration_s: z.number().describe('Time spent driving'),
    total_energy_wh: Measure.describe('Used by its drives'),
    total_cost: Totals.shape.cost,
  })
  .meta({ id: 'Trip' });
export type Trip = z.infer<typeof Trip>;

export type TripRow = Pick<Trip, 'id' | 'vehicle_id' | 'name' | 'started_at' | 'ended_at'>;

export async function describeTrips(db: Sql, rows: TripRow[]): Promise<Trip[]> {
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

const LONGEST_STOP = "interval '2 hours'";

const STARTS_TRIP = `coalesce(drive.started_at - (
  select ended_at from drives where vehicle_id = drive.vehicle_id and started_at < drive.started_at
  order by started_at desc limit 1) > ${LONGEST_STOP}, true)`;

const ENDS_TRIP = `coalesce((
  select min(started_at) from drives where vehicle_id = drive.vehicle_id and started_at > drive.started_at
  ) - drive.ended_at > ${LONGEST_STOP}, true)`;

/** Automatic trips are read off the drives each time, so they follow late data and repairs. */
export async function listTrips(
  db: Sql,
  scope: Scope,
  { kind, limit, offset }: { kind?: Trip['kind'] | undefined; limit: number; offset: number },
): Promise<Trip[]> {
  const { from, to } = periodBounds(scope);
  const inScope = 'vehicle_id = wanted.id and started_at >= $2 and started_at < $3';
  const newest = 'order by started_at desc, id desc limit $4::bigint + $5::bigint';
  const rows = await db.query<TripRow>(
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
  return describeTrips(db, rows);
}
