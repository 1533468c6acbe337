import {
  beginRun,
  type Car,
  carFrom,
  decide,
  isOnAc,
  isOver,
  settle,
  type Task,
} from '../../../domain/planning/control/index.js';
import { formatTimestamp, MINUTE, type Micros } from '../../../domain/time.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { ChargePlanEntity, PlanRunEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { columnsOf, type OpenRun, unfinishedRun } from './runs.js';
import { recall, send } from './send.js';
import { isInForce, type PlacedPlan, type Situations } from './situations.js';
import { storeDecision } from './store.js';
import { RUNNER } from './wake.js';

/** More than replacing a whole plan takes. */
const MOST_STEPS = 20;

interface Charged {
  plan: PlacedPlan;
  owner: Caller;
}

/** Carries out what `decide` says. Only the holder of a car's job writes its run, or commands it for a plan. */
export class Runner {
  constructor(
    private readonly needs: Needs,
    private readonly situations: Situations,
  ) {}

  /** Gives the time to come back. */
  async look(vehicleId: number, signal: AbortSignal): Promise<Micros | null> {
    for (let steps = 0; steps < MOST_STEPS && !signal.aborted; steps++) {
      const next = await this.takeStep(vehicleId, signal);
      if (next !== 'again') return next;
    }
    return this.needs.clock.now() + 15 * MINUTE;
  }

  /** For a car that is about to be deleted: one try at undoing what its run has set. */
  async withdraw(vehicle_id: number): Promise<void> {
    const { db, queue } = this.needs;
    if (!(await unfinishedRun(db, vehicle_id))) return;
    await db.update(ChargePlanEntity, { vehicle_id }, { enabled: false });
    await queue.whileHolding(RUNNER, vehicle_id, async (lost) => void (await this.look(vehicle_id, lost)));
  }

  /** Everything is read anew for each step, since sending one can take a minute. */
  private async takeStep(vehicleId: number, signal: AbortSignal): Promise<Micros | null | 'again'> {
    const { db, clock, live, geofences } = this.needs;
    const { situations } = this;
    const earlier = await this.recovered(await unfinishedRun(db, vehicleId));
    const car = carFrom(await live.of(vehicleId));
    const charged = await this.planFor(vehicleId, car, earlier);
    const task = charged && (await situations.taskOf(charged.plan, car, earlier?.memory ?? null));
    const row = charged && task ? await this.runUnder(charged.plan, task, car, earlier) : earlier;
    if (!row) return null;

    // What a user set who may no longer command the car is undone as the car's owner.
    const sender =
      charged?.owner ??
      (await situations.commander(row.owner_id, vehicleId)) ??
      (await situations.commander(await geofences.ownerOf(vehicleId), vehicleId));
    const situation = await situations.of(vehicleId, car, task, sender);
    const decision = decide(situation, row.memory);
    if (signal.aborted) return null;
    const stored = await storeDecision(this.needs, row, situation, decision, sender?.userId ?? row.owner_id);
    if (!decision.step || !sender) return decision.lookAgainAt;

    const { feeUsd, ...outcome } = await send(this.needs, situation, stored, decision.step, sender);
    // The next holder finds the outcome under the command's key.
    if (signal.aborted) return null;
    const memory = settle(stored.memory, outcome, clock.now());
    await db.update(PlanRunEntity, { id: row.id }, { memory, fees_usd: row.fees_usd + feeUsd });
    return 'again';
  }

  private async recovered(row: OpenRun | null): Promise<OpenRun | null> {
    if (!row?.memory.pending) return row;
    const { db, clock } = this.needs;
    const outcome = await recall(this.needs, row);
    const memory = outcome ? settle(row.memory, outcome, clock.now()) : { ...row.memory, pending: null };
    await db.update(PlanRunEntity, { id: row.id }, { memory });
    return { ...row, memory };
  }

  /** The plan that the car is on the cable under. Where places overlap, the one that began keeps it. */
  private async planFor(vehicle_id: number, car: Car, run: OpenRun | null): Promise<Charged | null> {
    const { db } = this.needs;
    const plans = await db.em().find(ChargePlanEntity, { vehicle_id }, { orderBy: { id: 'asc' } });
    const running = plans.filter(({ id }) => id === run?.charge_plan_id);
    for (const plan of isOnAc(car) ? new Set([...running, ...plans].filter(isInForce)) : []) {
      if (!(await this.situations.isAtPlace(plan, car))) continue;
      const owner = await this.situations.commander(plan.owner_id, vehicle_id);
      if (owner) return { plan, owner };
    }
    if (plans.some(({ override }) => override))
      await db.update(ChargePlanEntity, { vehicle_id }, { override: null });
    return null;
  }

  private async runUnder(
    plan: PlacedPlan,
    task: Task,
    car: Car,
    earlier: OpenRun | null,
  ): Promise<OpenRun | null> {
    const { id: charge_plan_id, vehicle_id, geofence_id, owner_id } = plan;
    const same = earlier?.charge_plan_id === charge_plan_id && earlier.geofence_id === geofence_id;
    if (!car.position || (same && !isOver(earlier.memory, car))) return earlier;
    const now = this.needs.clock.now();
    const memory = beginRun(now, task.goal, car, car.position, earlier?.memory);
    const started_at = formatTimestamp(now);
    return this.needs.db.transaction(async (tx) => {
      if (earlier)
        await tx.update(
          PlanRunEntity,
          { id: earlier.id },
          { memory: null, ended_at: earlier.ended_at ?? started_at },
        );
      const ids = { charge_plan_id, vehicle_id, geofence_id, owner_id };
      return { ...(await tx.insert(PlanRunEntity, { ...ids, started_at, ...columnsOf(memory) })), memory };
    });
  }
}
