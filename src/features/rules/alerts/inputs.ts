import type { Moment, RuleEnv } from '../../../domain/rules/index.js';
import { formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { VehicleEntity } from '../../../signals/index.js';
import { LinkEntity, SyncedVehicleEntity, VehicleStreamEntity } from '../../connection/index.js';
import { DriveEntity } from '../../history/index.js';
import type { Needs } from '../needs.js';

export type EndedDrive = NonNullable<Moment['drive']> & { start: Micros; end: Micros };
export type OwnerEnvironment = Omit<RuleEnv, 'vehicleName'>;
export type HealthOf = (vehicleId: number) => NonNullable<Moment['health']>;

export async function ownerEnvironment(
  { settings, geofences }: Needs<'settings' | 'geofences'>,
  ownerId: number,
): Promise<OwnerEnvironment> {
  const { units, timezone } = await settings.of(ownerId);
  return { units, timezone, geofences: await geofences.ofOwner(ownerId) };
}

export async function storedNames(db: Sql, vehicleIds: number[]): Promise<Map<number, string>> {
  const vehicles = await db.em().find(VehicleEntity, vehicleIds, { fields: ['vin', 'synced_name'] });
  return new Map(vehicles.map(({ id, vin, synced_name }) => [id, synced_name || vin]));
}

export async function endedDrives(
  db: Sql,
  vehicleIds: number[],
  from: Micros,
  to: Micros,
): Promise<{ vehicleId: number; drive: EndedDrive }[]> {
  const where = {
    vehicle_id: vehicleIds,
    ended_at: { $gte: formatTimestamp(from), $lte: formatTimestamp(to) },
  };
  const rows = await db.em().find(DriveEntity, where, { orderBy: { ended_at: 'asc' } });
  return rows.map(({ vehicle_id, id, distance_m, duration_s, energy_used_wh, end_place, ...row }) => {
    const times = { start: toMicros(row.started_at), end: toMicros(row.ended_at as string) };
    return {
      vehicleId: vehicle_id,
      drive: { id, distance_m, duration_s, energy_used_wh, end_place, ...times },
    };
  });
}

export async function loadHealth({ db, usage }: Needs<'db' | 'usage'>): Promise<HealthOf> {
  const em = db.em();
  const ids = (rows: { vehicle_id: number }[]): Set<number> => new Set(rows.map((row) => row.vehicle_id));
  const lapsed = (await em.find(LinkEntity, { access_token: null, refresh_token: null })).map(({ id }) => id);
  const onLapsed = ids(await em.find(SyncedVehicleEntity, { link_id: lapsed }));
  const onOthers = ids(
    await em.find(SyncedVehicleEntity, { vehicle_id: [...onLapsed], link_id: { $nin: lapsed } }),
  );
  const silent = ids(await em.find(VehicleStreamEntity, { state: ['failed', 'dropped'] }));
  const { spentUsd, budgetUsd } = await usage.month();
  const budgetShare = budgetUsd > 0 ? spentUsd / budgetUsd : 0;
  return (id) => ({
    linkBroken: onLapsed.has(id) && !onOthers.has(id),
    streamBroken: silent.has(id),
    budgetShare,
  });
}
