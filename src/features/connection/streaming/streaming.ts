import pLimit from 'p-limit';
import { formatTimestamp, HOUR, type Micros } from '../../../domain/time.js';
import { defined, isMissingReference, type RowOf } from '../../../platform/database/index.js';
import { forEachSettled } from '../../../platform/for-each-settled.js';
import { VehicleEntity } from '../../../signals/index.js';
import { reasonOf, teslaNotLinked } from '../../../tesla/index.js';
import { GroupVehicleEntity } from '../../accounts/index.js';
import { GroupStreamEntity, StreamRemovalEntity, VehicleStreamEntity } from '../entities.js';
import type { LinkedVehicle } from '../fleet.sql.js';
import type { TeslaLink } from '../link/tesla-link.js';
import type { Needs } from '../needs.js';
import { DEFAULT_FIELDS, estimateCost } from './fields.js';
import type { Plan, StreamState, StreamStatus } from './schema.js';
import { deleteConfig, type Outcome, readConfig, sendConfig, telemetryServer } from './upstream.js';

type StreamingNeeds = Needs<'db' | 'config' | 'clock' | 'log' | 'directory' | 'settings'> & {
  tesla: TeslaLink;
};
type Cars = Map<number, LinkedVehicle>;
type Stream = RowOf<typeof VehicleStreamEntity>;
type Wish = Pick<Stream, 'vehicle_id' | 'group_id' | 'plan'>;

const OFF: Outcome = { state: 'off', message: null };

const nameCar = ({ vehicle_id }: Wish): string => `vehicle ${vehicle_id}`;

function linked(cars: Cars, vehicleId: number): LinkedVehicle {
  const car = cars.get(vehicleId);
  if (!car) throw teslaNotLinked(`No linked Tesla account has vehicle ${vehicleId}. Link one and sync.`);
  return car;
}

/** Keeps the telemetry configurations at Tesla in step with what the owners asked for. */
export class Streaming {
  private readonly turns = pLimit(1);

  constructor(private readonly needs: StreamingNeeds) {}

  /** Null means every vehicle. */
  async statuses(vehicleIds: number[] | null): Promise<StreamStatus[]> {
    const em = this.needs.db.em();
    const vehicles = await em.find(VehicleEntity, vehicleIds ?? {}, { orderBy: { id: 'asc' } });
    const rows = await em.find(VehicleStreamEntity, defined({ vehicle_id: vehicleIds ?? undefined }));
    const streams = new Map(rows.map((row) => [row.vehicle_id, row]));
    return vehicles.map(({ id, vin }) => {
      const { plan, ...stream } = streams.get(id) ?? { ...OFF, group_id: null, plan: null, checked_at: null };
      const fields = plan && (plan.fields ?? DEFAULT_FIELDS);
      return { ...stream, vehicle_id: id, vin, fields, estimate: fields && estimateCost(fields) };
    });
  }

  configureVehicle(vehicleId: number, plan: Plan): Promise<void> {
    return this.inTurn((cars) => this.send(cars, { vehicle_id: vehicleId, group_id: null, plan }, plan));
  }

  /** One member's failure does not stop the others: it shows in that member's status. */
  configureGroup(groupId: number, userId: number, plan: Plan): Promise<void> {
    const { db, config } = this.needs;
    return this.inTurn(async (cars) => {
      await telemetryServer(config);
      await db.em().upsert(GroupStreamEntity, { group_id: groupId, user_id: userId, plan });
      for (const wish of await this.groupWishes())
        if (wish.group_id === groupId) await this.trySending(cars, wish);
    });
  }

  /** The car also stops following its groups, until it or a group is configured again. */
  removeVehicle(vehicleId: number): Promise<void> {
    return this.inTurn(async (cars) => {
      const { userId, vin } = linked(cars, vehicleId);
      await deleteConfig(this.needs.tesla, userId, vin);
      await this.store({ vehicle_id: vehicleId, group_id: null, plan: null }, OFF);
    });
  }

  /** False when Tesla has yet to hear of it. */
  removeGroup(groupId: number): Promise<boolean> {
    return this.inTurn(async (cars) => {
      await this.needs.db.em().nativeDelete(GroupStreamEntity, { group_id: groupId });
      await this.followGroups(cars);
      return this.flushRemovals();
    });
  }

  /** Before a vehicle is deleted. What Tesla cannot take now is sent later. */
  withdraw(vehicleId: number): Promise<void> {
    return this.inTurn(async (cars) => {
      const car = cars.get(vehicleId);
      if (!car) return;
      await this.queueRemoval(car);
      await this.flushRemovals(car.vin);
    });
  }

  /** Asks Tesla now whether it still holds these configurations. */
  check(vehicleIds: number[] | null): Promise<void> {
    return this.inTurn(async (cars) => {
      for (const row of await this.rows(vehicleIds, ['pending', 'active', 'dropped'], this.needs.clock.now()))
        await this.verify(cars, row);
    });
  }

  /** The background round: groups, removals, retries, and an hourly look at each configuration. */
  async reconcile(stopping?: AbortSignal): Promise<void> {
    if ((await this.needs.settings.install()).suspended) return;
    const cars = await this.inTurn(async (known) => {
      // A group's car that fails must not keep the others from their checks.
      await this.followGroups(known, stopping).catch((err: unknown) =>
        this.needs.log.error({ err }, "A group's telemetry configuration was not applied"),
      );
      await this.flushRemovals();
      return known;
    });
    const due = (ids: number[] | null): Promise<Stream[]> =>
      this.rows(ids, ['pending', 'active', 'skipped', 'failed'], this.needs.clock.now() - HOUR);
    // A turn for each car, so that a large fleet's round holds up no request.
    await forEachSettled(await due(null), { nameOf: nameCar, stopping }, ({ vehicle_id }) =>
      this.inTurn(async () => {
        for (const row of await due([vehicle_id]))
          await (['skipped', 'failed'].includes(row.state)
            ? this.trySending(cars, row)
            : this.verify(cars, row));
      }, cars),
    );
  }

  private inTurn<Result>(work: (cars: Cars) => Promise<Result>, known?: Cars): Promise<Result> {
    return this.turns(async () =>
      work(known ?? new Map((await this.needs.tesla.linkedVehicles()).map((car) => [car.vehicleId, car]))),
    );
  }

  private rows(ids: number[] | null, state: StreamState[], checkedBy: Micros): Promise<Stream[]> {
    const where = { vehicle_id: ids ?? undefined, state, checked_at: { $lte: formatTimestamp(checkedBy) } };
    return this.needs.db.em().find(VehicleStreamEntity, defined(where));
  }

  private async queueRemoval({ vin, userId }: LinkedVehicle): Promise<void> {
    await this.needs.db.em().upsert(StreamRemovalEntity, { vin, user_id: userId });
  }

  /** Deletes the queued configurations at Tesla. False when some stay queued. */
  private async flushRemovals(onlyVin?: string): Promise<boolean> {
    const { db, tesla, log } = this.needs;
    let complete = true;
    for (const { vin, user_id } of await db.em().find(StreamRemovalEntity, defined({ vin: onlyVin }))) {
      try {
        await deleteConfig(tesla, user_id, vin);
        await db.em().nativeDelete(StreamRemovalEntity, { vin });
      } catch (error) {
        log.warn({ reason: reasonOf(error) }, 'A telemetry configuration is still to be deleted at Tesla');
        complete = false;
      }
    }
    return complete;
  }

  /** The members of configured groups that whoever configured the group still owns. */
  private async groupWishes(): Promise<Wish[]> {
    const { db, directory } = this.needs;
    const wishes: Wish[] = [];
    const groups = await db.em().findAll(GroupStreamEntity, { orderBy: { group_id: 'asc' } });
    for (const { group_id, user_id, plan } of groups) {
      const caller = await directory.callerFor(user_id);
      for (const { vehicle_id } of await db.em().find(GroupVehicleEntity, { group_id }))
        if (caller && (await directory.may(caller, vehicle_id, 'owner')))
          wishes.push({ vehicle_id, group_id, plan });
    }
    return wishes;
  }

  private async followGroups(cars: Cars, stopping?: AbortSignal): Promise<void> {
    const { db } = this.needs;
    const wishes = await this.groupWishes();
    const keyOf = (wish: Wish): string => `${wish.group_id}:${wish.vehicle_id}`;
    const wanted = new Set(wishes.map(keyOf));
    const settled = new Set<number>();
    for (const row of await db.em().findAll(VehicleStreamEntity)) {
      const car = cars.get(row.vehicle_id);
      // Without a link nothing can be withdrawn, so the row waits for one.
      if (row.group_id === null || wanted.has(keyOf(row)) || !car) settled.add(row.vehicle_id);
      else {
        await this.queueRemoval(car);
        await db.em().nativeDelete(VehicleStreamEntity, { vehicle_id: row.vehicle_id });
      }
    }
    await forEachSettled(wishes, { nameOf: nameCar, stopping }, async (wish) => {
      if (settled.has(wish.vehicle_id)) return;
      settled.add(wish.vehicle_id);
      await this.trySending(cars, wish);
    });
  }

  private async send(cars: Cars, wish: Wish, plan: Plan): Promise<void> {
    const { tesla, config, db } = this.needs;
    const car = linked(cars, wish.vehicle_id);
    const outcome = await sendConfig(tesla, config, car, plan);
    await db.em().nativeDelete(StreamRemovalEntity, { vin: car.vin });
    await this.store(wish, outcome);
  }

  private async trySending(cars: Cars, wish: Wish): Promise<void> {
    await this.send(cars, wish, wish.plan ?? {}).catch((error) =>
      this.store(wish, { state: 'failed', message: reasonOf(error) }),
    );
  }

  private async verify(cars: Cars, row: Stream): Promise<void> {
    let outcome: Outcome;
    try {
      outcome = await readConfig(this.needs.tesla, linked(cars, row.vehicle_id));
    } catch (error) {
      outcome = { state: row.state, message: `The last check failed. ${reasonOf(error)}` };
    }
    if (outcome.state === 'dropped' && row.state !== 'dropped')
      this.needs.log.warn(
        { vehicleId: row.vehicle_id },
        "Tesla has dropped a vehicle's telemetry configuration",
      );
    await this.store(row, outcome);
  }

  /** Passes over a vehicle that was deleted meanwhile. */
  private async store({ vehicle_id, group_id, plan }: Wish, { state, message }: Outcome): Promise<void> {
    const { db, clock } = this.needs;
    const row = { vehicle_id, group_id, plan, state, message, checked_at: formatTimestamp(clock.now()) };
    try {
      await db.em().upsert(VehicleStreamEntity, row);
    } catch (error) {
      if (!isMissingReference(error)) throw error;
    }
  }
}
