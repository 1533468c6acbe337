import { defineTopic } from '../../../platform/bus/index.js';
import { forEachSettled, nameVehicle } from '../../../platform/for-each-settled.js';
import type { Platform } from '../../../platform/platform.js';
import { AccessCache, INSTALL_USER_ID, USERS } from '../../accounts/index.js';
import { Hook, type Offers } from '../../module.js';
import { type GeofenceRow, type OwnedGeofence, toGeofence } from './schema.js';

export const geofenceChanged = defineTopic<{ ownerId: number }>('geofenceChanged');

/** Brings the stored history of these vehicles in line with their geofences. */
export const geofenceBackfills = new Hook<(vehicleIds: number[]) => Promise<void>>();

// An unclaimed vehicle uses the geofences of the install and of the admins. `$1` is ADMIN_USERS.
const APPLIES = `(g.owner_id = v.owner_id or (v.owner_id is null and g.owner_id in
  (select id from ${USERS} users where id = ${INSTALL_USER_ID} or role = 'admin')))`;

export interface VehicleFences {
  /** The user whose settings apply to the vehicle. */
  ownerId: number;
  fences: OwnedGeofence[];
}

export class Geofences {
  private readonly byOwner: AccessCache<number, OwnedGeofence[]>;
  private readonly byVehicle: AccessCache<number, VehicleFences>;
  private lastBackfill: Promise<unknown> = Promise.resolve();

  constructor(private readonly platform: Platform & { offers: Offers }) {
    const { db, bus } = platform;
    this.byOwner = new AccessCache(platform, async (id) =>
      (await db.query<GeofenceRow>('select * from geofences where owner_id = $1 order by id', [id])).map(
        toGeofence,
      ),
    );
    this.byVehicle = new AccessCache(platform, async (id) => (await this.load([id]))(id));
    bus.subscribe(geofenceChanged, () => this.forget());
  }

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

  /** Call after writing a geofence. Resolves when the past agrees with it. */
  async changed(ownerId: number): Promise<void> {
    const { db, bus } = this.platform;
    this.forget();
    bus.publish(geofenceChanged, { ownerId });
    const vehicles = await db.query<{ id: number }>(
      'select id from vehicles where owner_id = $1 or owner_id is null',
      [ownerId],
    );
    await this.backfill(vehicles.map(({ id }) => id));
  }

  /**
   * Backfills each vehicle whose owner or geofences differ from last time. `changed` leaves no mark, so this
   * also mends a backfill that was cut short, and records that were being computed during one.
   */
  async reconcile(stopping?: AbortSignal): Promise<void> {
    const { db, config } = this.platform;
    const stale = await db.query<{ id: number; digest: string }>(
      `select id, present.digest from (
         select v.id, md5(concat_ws('|', v.owner_id, $2::text, string_agg(g::text, '' order by g.id))) as digest
         from vehicles v left join geofences g on ${APPLIES} group by v.id
       ) present left join geofence_marks mark on mark.vehicle_id = id
       where mark.digest is distinct from present.digest`,
      [config.ADMIN_USERS, config.NOMINATIM_URL ?? ''],
    );
    await forEachSettled(stale, { nameOf: nameVehicle, stopping }, async ({ id, digest }) => {
      await this.backfill([id]);
      await db.query(
        `insert into geofence_marks select id, $2 from vehicles where id = $1
         on conflict (vehicle_id) do update set digest = excluded.digest`,
        [id, digest],
      );
    });
  }

  /** They take turns, or an older one could overwrite a newer. */
  private backfill(vehicleIds: number[]): Promise<void> {
    const run = this.lastBackfill.then(async () => {
      this.forget();
      for (const backfill of this.platform.offers.of(geofenceBackfills)) await backfill(vehicleIds);
    });
    this.lastBackfill = run.catch(() => undefined);
    return run;
  }

  private async load(vehicleIds: number[]): Promise<(vehicleId: number) => VehicleFences> {
    const { db, config } = this.platform;
    const rows = await db.query<{ id: number; owner_id: number | null; fences: GeofenceRow[] | null }>(
      `select id, owner_id, (select json_agg(g order by g.id) from geofences g where ${APPLIES}) as fences
       from vehicles v where id = any($2)`,
      [config.ADMIN_USERS, vehicleIds],
    );
    return (vehicleId) => {
      const row = rows.find(({ id }) => id === vehicleId);
      return { ownerId: row?.owner_id ?? INSTALL_USER_ID, fences: row?.fences?.map(toGeofence) ?? [] };
    };
  }

  private forget(): void {
    for (const cache of [this.byOwner, this.byVehicle]) cache.clear();
  }
}
