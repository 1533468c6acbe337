import { asText } from '../../../domain/signals/readings.js';
import { formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import { gatheredRead } from '../../../platform/database/index.js';
import type { Services } from '../../../platform/services.js';
import type { Environment, Moment } from './run.js';

export type AlertServices = Pick<
  Services,
  'db' | 'bus' | 'clock' | 'live' | 'signalLog' | 'directory' | 'settings' | 'geofences' | 'usage'
>;
export type EndedDrive = NonNullable<Moment['drive']> & { start: Micros; end: Micros };

export async function ownerEnvironment(
  { settings, geofences }: AlertServices,
  ownerId: number,
): Promise<Omit<Environment, 'vehicleName'>> {
  const { units, timezone } = await settings.of(ownerId);
  return { units, timezone, geofences: await geofences.ofOwner(ownerId) };
}

export async function storedNames({ db }: AlertServices, vehicleIds: number[]): Promise<Map<number, string>> {
  const rows = await db.query<{ id: number; name: string }>(
    `select id, coalesce(nullif(synced_name, ''), vin) as name from vehicles where id = any($1)`,
    [vehicleIds],
  );
  return new Map(rows.map(({ id, name }) => [id, name]));
}

/** `stored` saves the query, when the caller already has the name from `storedNames`. */
export async function nameOf(services: AlertServices, vehicleId: number, stored?: string): Promise<string> {
  const streamed = asText((await services.live.of(vehicleId)).get('VehicleName')?.value);
  if (streamed) return streamed;
  return stored ?? (await storedNames(services, [vehicleId])).get(vehicleId) ?? `Vehicle ${vehicleId}`;
}

export async function endedDrives(
  { db }: AlertServices,
  vehicleId: number,
  from: Micros,
  to: Micros,
): Promise<EndedDrive[]> {
  const rows = await gatheredRead<NonNullable<Moment['drive']> & { started_at: string; ended_at: string }>(
    db,
    `select id, distance_m, duration_s, energy_used_wh, end_place, started_at, ended_at from drives
     where vehicle_id = $1::int and ended_at between $2::timestamptz and $3::timestamptz order by ended_at`,
    [vehicleId, formatTimestamp(from), formatTimestamp(to)],
  );
  return rows.map(({ started_at, ended_at, ...drive }) => ({
    ...drive,
    start: toMicros(started_at),
    end: toMicros(ended_at),
  }));
}

export type HealthOf = (vehicleId: number) => NonNullable<Moment['health']>;

export async function loadHealth({ db, usage }: AlertServices): Promise<HealthOf> {
  const ids = async (sql: string): Promise<Set<number>> =>
    new Set((await db.query<{ id: number }>(sql)).map(({ id }) => id));
  const unlinked = await ids(
    `select vehicle_id as id from synced_vehicles join vendor_links link on link.id = link_id
     group by vehicle_id having bool_and(access_token is null and refresh_token is null)`,
  );
  const silent = await ids(
    `select vehicle_id as id from vehicle_streams where state in ('failed', 'dropped')`,
  );
  const { spentUsd, budgetUsd } = await usage.month();
  const budgetShare = budgetUsd > 0 ? spentUsd / budgetUsd : 0;
  return (id) => ({ linkBroken: unlinked.has(id), streamBroken: silent.has(id), budgetShare });
}
