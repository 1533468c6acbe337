import { MOTION_CONTEXT, withoutWild } from '../../../domain/motion/index.js';
import type { Moment, RuleEnv } from '../../../domain/rules/index.js';
import type { FieldName, Sample } from '../../../domain/signals/types.js';
import { formatTimestamp, HOUR, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import { unitsOf } from '../../../domain/units.js';
import type { Sql } from '../../../platform/database/index.js';
import {
  type ByField,
  inTimeOrder,
  type SignalLog,
  scanMany,
  VehicleEntity,
} from '../../../signals/index.js';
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
  const own = await settings.of(ownerId);
  return { units: unitsOf(own), timezone: own.timezone, geofences: await geofences.ofOwner(ownerId) };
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

export async function loadHealth({
  db,
  usage,
  streaming,
}: Needs<'db' | 'usage' | 'streaming'>): Promise<HealthOf> {
  const em = db.em();
  const ids = (rows: { vehicle_id: number }[]): Set<number> => new Set(rows.map((row) => row.vehicle_id));
  const lapsed = (await em.find(LinkEntity, { access_token: null, refresh_token: null })).map(({ id }) => id);
  const onLapsed = ids(await em.find(SyncedVehicleEntity, { link_id: lapsed }));
  const onOthers = ids(
    await em.find(SyncedVehicleEntity, { vehicle_id: [...onLapsed], link_id: { $nin: lapsed } }),
  );
  const silent = ids(await em.find(VehicleStreamEntity, { state: ['failed', 'dropped'] }));
  const atRisk = ids(
    (await streaming.certificateExpiring())
      ? await em.find(VehicleStreamEntity, { state: ['active', 'pending'] })
      : [],
  );
  const { spentUsd, budgetUsd } = await usage.month();
  const budgetShare = budgetUsd > 0 ? spentUsd / budgetUsd : 0;
  return (id) => ({
    linkBroken: onLapsed.has(id) && !onOthers.has(id),
    streamBroken: silent.has(id),
    certificateExpiring: atRisk.has(id),
    budgetShare,
  });
}

/** Anything older raises no alert. */
export const NEWS: Micros = HOUR;
/** A stamp further ahead must not move a cursor past the signals that follow. */
export const CLOCK_SKEW: Micros = 10 * SECOND;

/** Each field's last sample that is not wild. */
export function lastBelieved(found: ByField): Sample[] {
  const last = new Map(withoutWild(inTimeOrder(found)).map((sample) => [sample.field, sample]));
  return [...last.values()].sort((a, b) => a.ts - b.ts);
}

/** By vehicle: the last hour in full, and before it only each field's last value. */
export async function readNews(
  log: SignalLog,
  reads: { vehicleId: number; fields: string[]; from: Micros }[],
  now: Micros,
): Promise<Map<number, Sample[]>> {
  const horizon = now - NEWS;
  const wanted = reads.filter(({ fields }) => fields.length > 0);
  const old = await log.readMany(
    wanted.filter(({ from }) => from < horizon).map((read) => ({ ...read, to: horizon })),
    { newestFirst: true, limitPerField: MOTION_CONTEXT, withoutImports: true },
  );
  const news = new Map(old.map(({ vehicleId, found }) => [vehicleId, lastBelieved(found)]));
  const recent = wanted.map((read) => ({
    ...read,
    from: Math.max(read.from, horizon),
    to: now + CLOCK_SKEW,
  }));
  for (const { vehicleId, pages } of await scanMany(log, recent, { withoutImports: true }))
    for await (const { samples } of pages) news.set(vehicleId, (news.get(vehicleId) ?? []).concat(samples));
  return news;
}

/** The last hour's drives that the cars reported themselves, and no import brought. */
export async function reportedDrives(
  { db, signalLog }: Needs<'db' | 'signalLog'>,
  vehicleIds: number[],
  now: Micros,
): Promise<{ vehicleId: number; drive: EndedDrive }[]> {
  if (vehicleIds.length === 0) return [];
  const fields: FieldName[] = ['Gear', 'VehicleSpeed', 'Location', 'Odometer'];
  const ended = await endedDrives(db, vehicleIds, now - NEWS, now + CLOCK_SKEW);
  const reads = ended.map((one) => ({ ...one, fields, from: one.drive.start, to: one.drive.end + 1 }));
  const answers = await signalLog.readMany(reads, { limitPerField: 1, withoutImports: true });
  return answers.filter(({ found }) => found.size > 0);
}
