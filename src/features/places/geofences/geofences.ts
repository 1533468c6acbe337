import { LockMode } from '@mikro-orm/postgresql';
import { formerTerms, type Terms } from '../../../domain/tariffs/terms.js';
import { defineTopic } from '../../../platform/bus/index.js';
import { defined, type Sql } from '../../../platform/database/index.js';
import { forEachSettled, nameVehicle } from '../../../platform/for-each-settled.js';
import { batched, type Caller } from '../../../platform/procedure/index.js';
import { VehicleEntity } from '../../../signals/index.js';
import { AccessCache, INSTALL_USER_ID, moveDependants, releaseDependants } from '../../accounts/index.js';
import { Hook, type Offers } from '../../module.js';
import { PriceFeedEntity, priceFeed } from '../../prices/index.js';
import { GeofenceEntity, GeofenceMarkEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { fencesOfVehicles, staleVehicles } from './geofences.sql.js';
import { type GeofenceInput, type GeofenceRow, geofence, type OwnedGeofence, toGeofence } from './schema.js';

export const geofenceChanged = defineTopic<{ ownerId: number }>('geofenceChanged');

/** Brings the stored history of these vehicles in line with their geofences. */
export const geofenceBackfills = new Hook<(vehicleIds: number[]) => Promise<void>>();

/** The columns after an edit. A new geofence is an edit of one without prices. */
async function columnsOf(
  sql: Sql,
  old: Pick<GeofenceRow, 'owner_id' | 'pricing' | 'price_feed_id' | 'former_prices'>,
  changes: Partial<GeofenceInput>,
): Promise<Partial<GeofenceRow>> {
  const { name, latitude, longitude, radius, solar_cost_per_kwh, price_feed_id: feedId, ...prices } = changes;
  // In open mode, the gate lets anybody's feed through.
  if (feedId && !(await sql.em().count(PriceFeedEntity, { id: feedId, owner_id: old.owner_id })))
    priceFeed.missing();
  const terms = {
    pricing: { ...old.pricing, ...defined(prices) },
    price_feed_id: feedId === undefined ? old.price_feed_id : feedId,
  };
  const former_prices = formerTerms(old, terms, old.former_prices);
  return { name, latitude, longitude, radius, solar_cost_per_kwh, ...terms, former_prices };
}

/** After this or the next, call `Geofences.changed`. `former` is for a geofence that comes with a past. */
export async function addGeofence(
  sql: Sql,
  owner_id: number,
  input: GeofenceInput,
  former?: Terms[],
): Promise<GeofenceRow> {
  const { name, latitude, longitude, radius } = input;
  const columns = await columnsOf(
    sql,
    { owner_id, pricing: {}, price_feed_id: null, former_prices: [] },
    input,
  );
  const former_prices = former ?? columns.former_prices;
  return sql.insert(GeofenceEntity, {
    ...columns,
    owner_id,
    name,
    latitude,
    longitude,
    radius,
    former_prices,
  });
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
    const [row = geofence.missing()] = await this.needs.db.transaction(async (tx) => {
      const old = await tx.em().findOne(GeofenceEntity, id, { lockMode: LockMode.PESSIMISTIC_WRITE });
      return old ? tx.update(GeofenceEntity, { id }, await columnsOf(tx, old, changes)) : [];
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
