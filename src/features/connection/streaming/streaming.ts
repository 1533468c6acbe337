import { formatTimestamp, HOUR } from '../../../domain/time.js';
import { forEachSettled } from '../../../platform/for-each-settled.js';
import type { Services } from '../../../platform/services.js';
import { teslaNotLinked } from '../../../tesla/index.js';
import type { LinkedVehicle } from '../link/types.js';
import { DEFAULT_FIELDS, estimateCost } from './fields.js';
import { flushRemovals, queueRemoval } from './removals.js';
import type { Plan, StreamState, StreamStatus } from './schema.js';
import { deleteConfig, type Outcome, readConfig, reasonOf, sendConfig, telemetryServer } from './upstream.js';

type Parts = Pick<Services, 'db' | 'config' | 'clock' | 'log' | 'tesla' | 'directory' | 'settings'>;
type Cars = Map<number, LinkedVehicle>;

interface Wish {
  vehicle_id: number;
  group_id: number | null;
  plan: Plan | null;
}

const OFF: Outcome = { state: 'off', message: null };

const nameCar = ({ vehicle_id }: Wish): string => `vehicle ${vehicle_id}`;

function linked(cars: Cars, vehicleId: number): LinkedVehicle {
  const car = cars.get(vehicleId);
  if (!car) throw teslaNotLinked(`No linked Tesla account has vehicle ${vehicleId}. Link one and sync.`);
  return car;
}

/** Keeps the telemetry configurations at Tesla in step with what the owners asked for. */
export class Streaming {
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly parts: Parts) {}

  /** Null means every vehicle. */
  async statuses(vehicleIds: readonly number[] | null): Promise<StreamStatus[]> {
    const rows = await this.parts.db.query<Omit<StreamStatus, 'fields' | 'estimate'> & Wish>(
      `select id as vehicle_id, vin, s.group_id, plan, coalesce(s.state, 'off') as state, message, checked_at
       from vehicles left join vehicle_streams s on s.vehicle_id = id
       where $1::int[] is null or id = any($1) order by id`,
      [vehicleIds],
    );
    return rows.map(({ plan, ...row }) => {
      const fields = plan && (plan.fields ?? DEFAULT_FIELDS);
      return { ...row, fields, estimate: fields && estimateCost(fields) };
    });
  }

  configureVehicle(vehicleId: number, plan: Plan): Promise<void> {
    return this.inTurn((cars) => this.send(cars, { vehicle_id: vehicleId, group_id: null, plan }, plan));
  }

  /** One member's failure does not stop the others: it shows in that member's status. */
  configureGroup(groupId: number, userId: number, plan: Plan): Promise<void> {
    const { db, config } = this.parts;
    return this.inTurn(async (cars) => {
      await telemetryServer(config);
      await db.query(
        `insert into group_streams values ($1, $2, $3::text::jsonb)
         on conflict (group_id) do update set user_id = excluded.user_id, plan = excluded.plan`,
        [groupId, userId, JSON.stringify(plan)],
      );
      for (const wish of await this.groupWishes())
        if (wish.group_id === groupId) await this.trySending(cars, wish);
    });
  }

  /** The car also stops following its groups, until it or a group is configured again. */
  removeVehicle(vehicleId: number): Promise<void> {
    return this.inTurn(async (cars) => {
      const { userId, vin } = linked(cars, vehicleId);
      await deleteConfig(this.parts.tesla, userId, vin);
      await this.store({ vehicle_id: vehicleId, group_id: null, plan: null }, OFF);
    });
  }

  /** False when Tesla has yet to hear of it. */
  removeGroup(groupId: number): Promise<boolean> {
    return this.inTurn(async (cars) => {
      await this.parts.db.query('delete from group_streams where group_id = $1', [groupId]);
      await this.followGroups(cars);
      return flushRemovals(this.parts);
    });
  }

  /** Before a vehicle is deleted. What Tesla cannot take now is sent later. */
  withdraw(vehicleId: number): Promise<void> {
    return this.inTurn(async (cars) => {
      const car = cars.get(vehicleId);
      if (!car) return;
      await queueRemoval(this.parts, car);
      await flushRemovals(this.parts, car.vin);
    });
  }

  /** Asks Tesla now whether it still holds these configurations. */
  check(vehicleIds: readonly number[] | null): Promise<void> {
    return this.inTurn(async (cars) => {
      for (const row of await this.rows(vehicleIds, ['pending', 'active', 'dropped'], this.parts.clock.now()))
        await this.verify(cars, row);
    });
  }

  /** The background round: groups, removals, retries, and an hourly look at each configuration. */
  async reconcile(stopping?: AbortSignal): Promise<void> {
    if ((await this.parts.settings.install()).suspended) return;
    const cars = await this.inTurn(async (known) => {
      // A group's car that fails must not keep the others from their checks.
      await this.followGroups(known, stopping).catch((err: unknown) =>
        this.parts.log.error({ err }, "A group's telemetry configuration was not applied"),
      );
      await flushRemovals(this.parts);
      return known;
    });
    const due = (ids: number[] | null): ReturnType<Streaming['rows']> =>
      this.rows(ids, ['pending', 'active', 'skipped', 'failed'], this.parts.clock.now() - HOUR);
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
    const result = this.turn.then(async () =>
      work(known ?? new Map((await this.parts.tesla.linkedVehicles()).map((car) => [car.vehicleId, car]))),
    );
    this.turn = result.catch(() => undefined);
    return result;
  }

  private rows(
    ids: readonly number[] | null,
    states: StreamState[],
    checkedBy: number,
  ): Promise<(Wish & Outcome)[]> {
    return this.parts.db.query<Wish & Outcome>(
      `select * from vehicle_streams
       where ($1::int[] is null or vehicle_id = any($1)) and state = any($2) and checked_at <= $3`,
      [ids, states, formatTimestamp(checkedBy)],
    );
  }

  /** The members of configured groups that whoever configured the group still owns. */
  private async groupWishes(): Promise<Wish[]> {
    const { db, directory } = this.parts;
    const members = await db.query<Wish & { user_id: number }>(
      'select vehicle_id, group_id, plan, user_id from group_streams join group_vehicles using (group_id) order by group_id',
    );
    const wishes: Wish[] = [];
    for (const member of members) {
      const caller = await directory.callerFor(member.user_id);
      if (caller && (await directory.may(caller, member.vehicle_id, 'owner'))) wishes.push(member);
    }
    return wishes;
  }

  private async followGroups(cars: Cars, stopping?: AbortSignal): Promise<void> {
    const { db } = this.parts;
    const wishes = await this.groupWishes();
    const keyOf = (wish: Wish): string => `${wish.group_id}:${wish.vehicle_id}`;
    const wanted = new Set(wishes.map(keyOf));
    const settled = new Set<number>();
    for (const row of await db.query<Wish>('select vehicle_id, group_id from vehicle_streams')) {
      const car = cars.get(row.vehicle_id);
      // Without a link nothing can be withdrawn, so the row waits for one.
      if (row.group_id === null || wanted.has(keyOf(row)) || !car) settled.add(row.vehicle_id);
      else {
        await queueRemoval(this.parts, car);
        await db.query('delete from vehicle_streams where vehicle_id = $1', [row.vehicle_id]);
      }
    }
    await forEachSettled(wishes, { nameOf: nameCar, stopping }, async (wish) => {
      if (settled.has(wish.vehicle_id)) return;
      settled.add(wish.vehicle_id);
      await this.trySending(cars, wish);
    });
  }

  private async send(cars: Cars, wish: Wish, plan: Plan): Promise<void> {
    const { tesla, config, db } = this.parts;
    const car = linked(cars, wish.vehicle_id);
    const outcome = await sendConfig(tesla, config, car, plan);
    await db.query('delete from stream_removals where vin = $1', [car.vin]);
    await this.store(wish, outcome);
  }

  private async trySending(cars: Cars, wish: Wish): Promise<void> {
    await this.send(cars, wish, wish.plan ?? {}).catch((error) =>
      this.store(wish, { state: 'failed', message: reasonOf(error) }),
    );
  }

  private async verify(cars: Cars, row: Wish & Outcome): Promise<void> {
    let outcome: Outcome;
    try {
      outcome = await readConfig(this.parts.tesla, linked(cars, row.vehicle_id));
    } catch (error) {
      outcome = { state: row.state, message: `The last check failed. ${reasonOf(error)}` };
    }
    if (outcome.state === 'dropped' && row.state !== 'dropped')
      this.parts.log.warn(
        { vehicleId: row.vehicle_id },
        "Tesla has dropped a vehicle's telemetry configuration",
      );
    await this.store(row, outcome);
  }

  private async store({ vehicle_id, group_id, plan }: Wish, { state, message }: Outcome): Promise<void> {
    await this.parts.db.query(
      `insert into vehicle_streams select id, $2, $3::text::jsonb, $4, $5, $6 from vehicles where id = $1
       on conflict (vehicle_id) do update set group_id = excluded.group_id, plan = excluded.plan,
         state = excluded.state, message = excluded.message, checked_at = excluded.checked_at`,
      [
        vehicle_id,
        group_id,
        plan && JSON.stringify(plan),
        state,
        message,
        formatTimestamp(this.parts.clock.now()),
      ],
    );
  }
}
