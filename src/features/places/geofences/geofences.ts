import { defineTopic } from '../../../platform/bus/index.js';
import { gatheredRead } from '../../../platform/database/index.js';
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

export class Geofences {
  private readonly byOwner: AccessCache<number, OwnedGeofence[]>;
  private readonly byVehicle: AccessCache<number, OwnedGeofence[]>;
  private readonly owners: AccessCache<number, number>;
  private lastBackfill: Promise<unknown> = Promise.resolve();

  constructor(private readonly platform: Platform & { offers: Offers }) {
    const { db, bus, config } = platform;
    const read = async (sql: string, values: unknown[]): Promise<OwnedGeofence[]> =>
      (await gatheredRead<GeofenceRow>(db, `${sql} order by g.id`, values)).map(toGeofence);
    this.byOwner = new AccessCache(platform, (id) =>
      read('select * from geofences g where owner_id = $1::int', [id]),
    );
    this.byVehicle = new AccessCache(platform, (id) =>
      read(`select g.* from vehicles v join geofences g on ${APPLIES} where v.id = $2::int`, [
        config.ADMIN_USERS,
        id,
      ]),
    );
    this.owners = new AccessCache(platform, async (id) => {
      const [row] = await gatheredRead<{ owner_id: number | null }>(
        db,
        'select owner_id from vehicles where id = $1::int',
        [id],
      );
      return row?.owner_id ?? INSTALL_USER_ID;
    });
    bus.subscribe(geofenceChanged, () => this.forget());
  }

  ofOwner(userId: number): Promise<OwnedGeofence[]> {
    return this.byOwner.get(userId);
  }

  forVehicle(vehicleId: number): Promise<OwnedGeofence[]> {
    return this.byVehicle.get(vehicleId);
  }

  /** The user whose settings apply to the vehicle. */
  ownerOf(vehicleId: number): Promise<number> {
    return this.owners.get(vehicleId);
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

  private forget(): void {
    for (const cache of [this.byOwner, this.byVehicle, this.owners]) cache.clear();
  }
}
