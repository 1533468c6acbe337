import pLimit from 'p-limit';
import { codeOf } from '../../../domain/errors.js';
import { formatTimestamp } from '../../../domain/time.js';
import { defined, isMissingReference } from '../../../platform/database/index.js';
import { forEachSettled } from '../../../platform/for-each-settled.js';
import { VehicleEntity } from '../../../signals/index.js';
import { reasonOf, teslaNotLinked, teslaTimeout } from '../../../tesla/index.js';
import { GroupVehicleEntity } from '../../accounts/index.js';
import { GroupStreamEntity, StreamRemovalEntity, VehicleStreamEntity } from '../entities.js';
import type { LinkedVehicle } from '../fleet.sql.js';
import type { TeslaLink } from '../link/tesla-link.js';
import type { Needs } from '../needs.js';
import { notThroughRelay } from '../relay/errors.js';
import type { Usage } from '../usage/usage.js';
import { streamsOnlyOf } from './account-streams.js';
import { compare, configFor, digestOf, type Held, waitsForPairing } from './comparison.js';
import { DEFAULT_FIELDS, estimateCost } from './fields.js';
import {
  isDue,
  isResendTime,
  planResend,
  type Resending,
  resendTime,
  type Stream,
  wantedDigest,
} from './resending.js';
import type { Outcome, Plan, StreamStatus, TelemetryServer } from './schema.js';
import { expiryWarnings, telemetryServer } from './server.js';
import { deleteConfig, readConfig, sendConfig } from './upstream.js';

type StreamingNeeds = Needs<'db' | 'config' | 'clock' | 'log' | 'directory' | 'settings'> & {
  tesla: TeslaLink;
  usage: Usage;
};
type Cars = Map<number, LinkedVehicle>;
type Wish = Pick<Stream, 'vehicle_id' | 'group_id' | 'plan'>;

const OFF: Outcome = { state: 'off', message: null };
const OVER_BUDGET =
  "It is sent again when this month's API budget allows. Raise the budget to have it sooner.";

const wasAccepted = ({ state }: Stream): boolean => ['pending', 'active', 'dropped'].includes(state);
const nameCar = ({ vehicle_id }: Wish): string => `vehicle ${vehicle_id}`;

/** Such a car's stream is the relay's to configure. */
const isRelayed = (cars: Cars, { vehicle_id }: Wish): boolean => Boolean(cars.get(vehicle_id)?.relay);

function linked(cars: Cars, vehicleId: number): LinkedVehicle {
  const car = cars.get(vehicleId);
  if (!car) throw teslaNotLinked(`No linked Tesla account has vehicle ${vehicleId}. Link one and sync.`);
  if (car.relay) throw notThroughRelay();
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
      const never = { ...OFF, group_id: null, plan: null, checked_at: null };
      const { state, message, group_id, plan, checked_at } = streams.get(id) ?? never;
      const fields = plan && state !== 'off' ? (plan.fields ?? DEFAULT_FIELDS) : null;
      const estimate = fields && estimateCost(fields);
      const waits_for_pairing = waitsForPairing({ state, message });
      return {
        vehicle_id: id,
        vin,
        group_id,
        state,
        message,
        waits_for_pairing,
        checked_at,
        fields,
        estimate,
      };
    });
  }

  configureVehicle(vehicleId: number, plan: Plan): Promise<void> {
    return this.inTurn((cars) => this.send(cars, { vehicle_id: vehicleId, group_id: null, plan }));
  }

  /** One member's failure does not stop the others: it shows in that member's status. */
  configureGroup(groupId: number, userId: number, plan: Plan): Promise<void> {
    return this.inTurn(async (cars) => {
      await telemetryServer(this.needs);
      await this.needs.db.em().upsert(GroupStreamEntity, { group_id: groupId, user_id: userId, plan });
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

  /**
   * Takes an account's link away by `unlink`, after the configurations that only this link can remove. Gives the
   * VINs of the cars that may go on streaming. What was asked for is kept, and is sent again after a new link.
   */
  disconnect(userId: number, unlink: () => Promise<void>): Promise<string[]> {
    const { db, tesla, log } = this.needs;
    return this.inTurn(async () => {
      const queued = await db.em().find(StreamRemovalEntity, { user_id: userId });
      const left = new Set(queued.map(({ vin }) => vin));
      const streams = await streamsOnlyOf(db, userId);
      for (const [vin, { state }] of streams) if (state !== 'skipped') left.add(vin);
      for (const vin of new Set([...left, ...streams.keys()])) {
        try {
          await deleteConfig(tesla, userId, vin);
        } catch (error) {
          log.warn({ reason: reasonOf(error) }, 'A telemetry configuration stays at Tesla, without its link');
          // Each further car would wait as long.
          if (codeOf(error) === teslaTimeout().code) break;
          continue;
        }
        left.delete(vin);
        await db.em().nativeDelete(StreamRemovalEntity, { vin });
        const stream = streams.get(vin);
        if (stream) await this.store(stream, OFF);
      }
      await unlink();
      return [...left];
    });
  }

  /** Whether a certificate that the cars rely on has expired, or soon will. */
  async certificateExpiring(): Promise<boolean> {
    return (await expiryWarnings(this.needs, this.needs.clock.now()).catch(() => [])).length > 0;
  }

  /** Asks Tesla now whether it still holds these configurations. */
  check(vehicleIds: number[] | null): Promise<void> {
    return this.inTurn(async (cars) => {
      const server = await this.serverIfAny();
      for (const known of (await this.rows(vehicleIds)).filter(wasAccepted)) {
        const row = await this.verify(cars, known, server);
        if (row) await this.store(row, row, row);
      }
    });
  }

  /** The vehicles, of these or of all, that would stream if they held the key. */
  async awaitingPairing(vehicleIds: number[] | null): Promise<number[]> {
    return (await this.rows(vehicleIds)).filter(waitsForPairing).map(({ vehicle_id }) => vehicle_id);
  }

  /** Starts the streams that waited for these cars to be paired. */
  async resumePaired(vehicleIds: number[]): Promise<void> {
    if ((await this.awaitingPairing(vehicleIds)).length === 0) return;
    await this.inTurn(async (cars) => {
      const server = await this.serverIfAny();
      for (const row of (await this.rows(vehicleIds)).filter(waitsForPairing))
        await this.tend(cars, { ...row, state: 'skipped', message: null }, server);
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
    const server = await this.serverIfAny();
    const due = async (ids: number[] | null): Promise<Stream[]> =>
      (await this.rows(ids)).filter((row) =>
        row.state === 'off' ? cars.has(row.vehicle_id) : isDue(row, server, this.needs.clock.now()),
      );
    // A turn for each car, so that a large fleet's round holds up no request.
    await forEachSettled(await due(null), { nameOf: nameCar, stopping }, ({ vehicle_id }) =>
      this.inTurn(async () => {
        for (const row of await due([vehicle_id])) await this.tend(cars, row, server);
      }, cars),
    );
  }

  private inTurn<Result>(work: (cars: Cars) => Promise<Result>, known?: Cars): Promise<Result> {
    return this.turns(async () =>
      work(known ?? new Map((await this.needs.tesla.linkedVehicles()).map((car) => [car.vehicleId, car]))),
    );
  }

  /** Of the cars that are meant to stream. */
  private rows(ids: number[] | null): Promise<Stream[]> {
    const where = { vehicle_id: ids ?? undefined, plan: { $ne: null } };
    return this.needs.db.em().find(VehicleStreamEntity, defined(where));
  }

  /** Without a server there is nothing to compare with. The doctor and each attempt to send say why. */
  private serverIfAny(): Promise<TelemetryServer | null> {
    return telemetryServer(this.needs).catch(() => null);
  }

  private async queueRemoval({ vin, userId, relay }: LinkedVehicle): Promise<void> {
    if (relay) return;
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

  /** `resends` counts this attempt, when nobody asked for it. */
  private async send(cars: Cars, wish: Wish, resends = 0): Promise<void> {
    const car = linked(cars, wish.vehicle_id);
    const config = configFor(await telemetryServer(this.needs), wish.plan);
    const outcome = await sendConfig(this.needs, car, config);
    await this.needs.db.em().nativeDelete(StreamRemovalEntity, { vin: car.vin });
    await this.store(wish, outcome, { digest: digestOf(config), resends });
  }

  private async trySending(cars: Cars, wish: Wish, resends = 0): Promise<void> {
    if (isRelayed(cars, wish)) return;
    await this.send(cars, wish, resends).catch(async (error) => {
      const digest = wantedDigest(await this.serverIfAny(), wish.plan);
      const resend_at = resendTime(Math.max(resends, 1), this.needs.clock.now());
      return this.store(wish, { state: 'failed', message: reasonOf(error) }, { digest, resends, resend_at });
    });
  }

  /** Looks at one car's configuration, and sends it again if it must and may. */
  private async tend(cars: Cars, known: Stream, server: TelemetryServer | null): Promise<void> {
    const { clock, usage } = this.needs;
    if (isRelayed(cars, known)) return;
    const row = wasAccepted(known) ? await this.verify(cars, known, server) : known;
    if (!row) return;
    if (wasAccepted(row) && !isResendTime(row, clock.now())) return this.store(row, row, row);
    const { spentUsd, budgetUsd } = await usage.month();
    // Sending is free, but the stream that it starts is not.
    if (spentUsd < budgetUsd)
      return this.trySending(cars, row, row.state === 'skipped' ? 0 : row.resends + 1);
    const cause = row.message?.replace(OVER_BUDGET, '').trim();
    await this.store(
      row,
      { state: row.state, message: cause ? `${cause} ${OVER_BUDGET}` : OVER_BUDGET },
      row,
    );
  }

  /**
   * What Tesla holds, and when to send it again. The caller stores that once, with what it did about it, so that
   * no reader sees half a round. Null when Tesla could not be asked, which is noted.
   */
  private async verify(cars: Cars, row: Stream, server: TelemetryServer | null): Promise<Stream | null> {
    const { tesla, clock, log } = this.needs;
    let held: Held;
    try {
      held = await readConfig(tesla, linked(cars, row.vehicle_id));
    } catch (error) {
      await this.store(row, { state: row.state, message: `The last check failed. ${reasonOf(error)}` }, row);
      return null;
    }
    const verdict = compare(held, server && configFor(server, row.plan), row.digest);
    if (verdict.state === 'dropped' && row.state !== 'dropped')
      log.warn({ vehicleId: row.vehicle_id }, "Tesla has dropped a vehicle's telemetry configuration");
    const { state, message } = verdict;
    return { ...row, state, message, ...planResend(row, verdict, clock.now()) };
  }

  /** Passes over a vehicle that was deleted meanwhile. */
  private async store(
    { vehicle_id, group_id, plan }: Wish,
    { state, message }: Outcome,
    { digest = null, resends = 0, resend_at = null }: Partial<Resending> = {},
  ): Promise<void> {
    const { db, clock } = this.needs;
    const checked_at = formatTimestamp(clock.now());
    const row = { vehicle_id, group_id, plan, state, message, checked_at, digest, resends, resend_at };
    try {
      await db.em().upsert(VehicleStreamEntity, row);
    } catch (error) {
      if (!isMissingReference(error)) throw error;
    }
  }
}
