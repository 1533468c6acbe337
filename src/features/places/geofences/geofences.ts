import { LockMode } from '@mikro-orm/postgresql';
import { defineTopic } from '../../../platform/bus/index.js';
import { defined, type Sql } from '../../../platform/database/index.js';
import { forEachSettled, nameVehicle } from '../../../platform/for-each-settled.js';
import { batched, type Caller } from '../../../platform/procedure/index.js';
import { VehicleEntity } from '../../../signals/index.js';
import { AccessCache, INSTALL_USER_ID, moveDependants, releaseDependants } from '../../accounts/index.js';
import { Hook, type Offers } from '../../module.js';
import { GeofenceEntity, GeofenceMarkEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { fencesOfVehicles, staleVehicles } from './geofences.sql.js';
import { type GeofenceInput, type GeofenceRow, geofence, type OwnedGeofence, toGeofence } from './schema.js';

export const geofenceChanged = defineTopic<{ ownerId: number }>('geofenceChanged');

/** Brings the stored history of these vehicles in line with their geofences. */
export const geofenceBackfills = new Hook<(vehicleIds: number[]) => Promise<void>>();

/** After this or the next, call `Geofences.changed`. */
export function addGeofence(sql: Sql, owner_id: number, input: GeofenceInput): Promise<GeofenceRow> {
  const { name, latitude, longitude, radius, ...pricing } = input;
  return sql.insert(GeofenceEntity, { owner_id, name, latitude, longitude, radius, pricing });
}

export function deleteGeofences(offers: Offers, sql: Sql, ids: number[]): Promise<number> {
  return sql.transaction(async (tx) => {
    const rows = await tx.em().find(GeofenceEntity, { id: ids }, { lockMode: LockMode.PESSIMISTIC_WRITE });
    for (const { id, name } of rows) await releaseDependants(offers, tx, { kind: 'geofence', id, name });
    return tx.em().nativeDelete(GeofenceEntity, { id: ids });
  });
}

export interface VehicleFences {
  /** The user whose settings apply to the vehicle. */
  ownerId: number;
  fences: OwnedGeofence[];
}

export class Geofences {
  private readonly byOwner: AccessCache<number, OwnedGeofence[]>;
  private readonly byVehicle: AccessCache<number, VehicleFences>;
  private lastBackfill: Promise<unknown> = Promise.resolve();

  constructor(private readonly needs: Needs<'db' | 'bus' | 'clock' | 'config' | 'offers'>) {
    const { db, bus } = needs;
    this.byOwner = new AccessCache(needs, async (owner_id) =>
      (await db.em().find(GeofenceEntity, { owner_id }, { orderBy: { id: 'asc' } })).map(toGeofence),
    );
    this.byVehicle = new AccessCache(needs, async (id) => (await this.load([id]))(id));
    bus.subscribe(geofenceChanged, () => this.forget());
  }

  readonly get = batched(async (_, ids: readonly number[]) => {
    const rows = await this.needs.db.em().find(GeofenceEntity, { id: [...ids] });
    return ids.map((id) => rows.find((row) => row.id === id));
  });

  ofOwner(userId: number): Promise<OwnedGeofence[]> {
    return this.byOwner.get(userId);
  }

  /** At most one statement, however many vehicles. */
  async forVehicles(vehicleIds: number[]): Promise<Map<number, VehicleFences>> {
    const ids = [...new Set(vehicleIds)];
    let loading: ReturnType<Geofences['load']> | undefined;
    const loadAll = async (id: number): Promise<VehicleFences> => {
      loading ??= this.load(ids);
      return (await loading)(id);
    };
    return new Map(
      await Promise.all(ids.map(async (id) => [id, await this.byVehicle.get(id, loadAll)] as const)),
    );
  }

  async forVehicle(vehicleId: number): Promise<OwnedGeofence[]> {
    return (await this.byVehicle.get(vehicleId)).fences;
  }

  async ownerOf(vehicleId: number): Promise<number> {
    return (await this.byVehicle.get(vehicleId)).ownerId;
  }

  async create(ownerId: number, input: GeofenceInput): Promise<OwnedGeofence> {
    const row = await addGeofence(this.needs.db, ownerId, input);
    await this.changed(ownerId);
    return toGeofence(row);
  }

  async update(id: number, changes: Partial<GeofenceInput>): Promise<OwnedGeofence> {
    const { name, latitude, longitude, radius, ...prices } = changes;
    const [row = geofence.missing()] = await this.needs.db.transaction(async (tx) => {
      const old = await tx.em().findOne(GeofenceEntity, id, { lockMode: LockMode.PESSIMISTIC_WRITE });
      const pricing = { ...old?.pricing, ...defined(prices) };
      return tx.update(GeofenceEntity, { id }, { name, latitude, longitude, radius, pricing });
    });
    await this.changed(row.owner_id);
    return toGeofence(row);
  }

  async delete(caller: Caller, id: number, moveTo?: number): Promise<void> {
    const row = (await this.needs.db.em().findOne(GeofenceEntity, id)) ?? geofence.missing();
    await moveDependants(this.needs.offers, caller, { kind: 'geofence', id }, moveTo);
    await deleteGeofences(this.needs.offers, this.needs.db, [id]);
    await this.changed(row.owner_id);
  }

  /** Call after writing a geofence. Resolves when the past agrees with it. */
  async changed(ownerId: number): Promise<void> {
    const { db, bus } = this.needs;
    this.forget();
    bus.publish(geofenceChanged, { ownerId });
    const vehicles = await db.em().find(VehicleEntity, { $or: [{ owner_id: ownerId }, { owner_id: null }] });
    await this.backfill(vehicles.map(({ id }) => id));
  }

  /**
   * Backfills each vehicle whose owner or geofences differ from last time. `changed` leaves no mark, so this
   * also mends a backfill that was cut short, and records that were being computed during one.
   */
  async reconcile(stopping?: AbortSignal): Promise<void> {
    const { db } = this.needs;
    const stale = await staleVehicles(this.needs);
    await forEachSettled(stale, { nameOf: nameVehicle, stopping }, async ({ id, digest }) => {
      await this.backfill([id]);
      if (await db.em().count(VehicleEntity, id))
        await db.em().upsert(GeofenceMarkEntity, { vehicle_id: id, digest });
    });
  }

  /** They take turns, or an older one could overwrite a newer. */
  private backfill(vehicleIds: number[]): Promise<void> {
    const run = this.lastBackfill.then(async () => {
      this.forget();
      for (const backfill of this.needs.offers.of(geofenceBackfills)) await backfill(vehicleIds);
    });
    this.lastBackfill = run.catch(() => undefined);
    return run;
  }

  private async load(vehicleIds: number[]): Promise<(vehicleId: number) => VehicleFences> {
    const rows = await fencesOfVehicles(this.needs, vehicleIds);
    return (vehicleId) => {
      const row = rows.find(({ id }) => id === vehicleId);
      return { ownerId: row?.owner_id ?? INSTALL_USER_ID, fences: row?.fences?.map(toGeofence) ?? [] };
    };
  }

  private forget(): void {
    for (const cache of [this.byOwner, this.byVehicle]) cache.clear();
  }
}
