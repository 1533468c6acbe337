import { geofenceAt } from '../../../domain/geofence.js';
import {
  type Budget,
  type Car,
  type Goal,
  nextDeadline,
  type Run,
  type Situation,
  type Task,
} from '../../../domain/planning/control/index.js';
import type { ChargingModel } from '../../../domain/planning/index.js';
import { asNumber } from '../../../domain/signals/readings.js';
import { DAY, HOUR, MINUTE, type Micros, SECOND } from '../../../domain/time.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { PRICES } from '../../connection/index.js';
import { type ChargePlanRow, PlanRunEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { windowFeeOf } from '../planning/fee.js';
import { modelOf } from '../planning/model.js';
import { readingAt } from '../solar/readings.js';
import { UNFINISHED } from './wake.js';

/** Learning reads whole charges from the log, so it is repeated only now and then. */
const MODEL_KEEPS: Micros = HOUR;
/** In these a charger shows its power. */
const FIRST_MINUTES: Micros = 5 * MINUTE;
/** The odometer may be reported this much later than the position. */
const ODOMETER_LAG: Micros = 15 * MINUTE;
/** More than a car drives in a garage, where it has no position. */
const UNSEEN_DRIVE_M = 1000;

export type PlacedPlan = ChargePlanRow & { geofence_id: number };

export const isInForce = (plan: ChargePlanRow): plan is PlacedPlan =>
  plan.enabled && plan.geofence_id !== null;

/** Gathers what `decide` goes by, for the runner and for the status alike. */
export class Situations {
  private readonly models = new Map<number, { key: string; model: ChargingModel }>();

  constructor(private readonly needs: Needs) {}

  /** The user as they are now, if they may command the car. */
  async commander(userId: number | null, vehicleId: number): Promise<Caller | null> {
    const { directory } = this.needs;
    const caller = userId === null ? null : await directory.callerFor(userId);
    return caller && (await directory.may(caller, vehicleId, 'driver')) ? caller : null;
  }

  async isAtPlace({ owner_id, geofence_id, vehicle_id }: PlacedPlan, { position }: Car): Promise<boolean> {
    const place = (await this.needs.geofences.ofOwner(owner_id)).filter(({ id }) => id === geofence_id);
    const inside = position !== null && geofenceAt(place, position) !== undefined;
    return inside && !(await this.droveSinceFix(vehicle_id));
  }

  /** A car that no longer shares its location keeps its last one wherever it goes. */
  private async droveSinceFix(vehicleId: number): Promise<boolean> {
    const live = await this.needs.live.of(vehicleId);
    const [fix, odometer] = [live.get('Location'), live.get('Odometer')];
    if (!fix || !odometer || odometer.ts <= fix.ts + ODOMETER_LAG) return false;
    const [then] = await this.needs.signalLog.valuesAt(vehicleId, ['Odometer'], [fix.ts + ODOMETER_LAG]);
    const [before, after] = [asNumber(then?.Odometer), asNumber(odometer.value)];
    return before !== null && after !== null && after - before > UNSEEN_DRIVE_M;
  }

  async goalOf(plan: ChargePlanRow): Promise<Goal> {
    return {
      targetLevel: plan.target_level,
      minLevel: plan.min_level,
      readyBy: plan.ready_by,
      weekdays: plan.weekdays,
      zone: await this.needs.settings.timezoneOf(plan.owner_id),
      margin: plan.margin_s * SECOND,
      solar: plan.solar,
    };
  }

  async taskOf(plan: PlacedPlan, car: Car, run: Run | null): Promise<Task & { currency: string }> {
    const { clock, settings, pricesAt } = this.needs;
    const now = clock.now();
    const goal = await this.goalOf(plan);
    const until = Math.max(nextDeadline(goal, now), now + DAY);
    const { currency, periods } = await pricesAt(plan.geofence_id, now - (now % HOUR), until);
    return {
      goal,
      currency,
      prices: periods,
      model: await this.modelFor(plan, car, run),
      windowFee: windowFeeOf(await settings.of(plan.owner_id)),
      asked: plan.override,
      surplus: plan.solar ? await readingAt(this.needs, plan.geofence_id) : null,
    };
  }

  async of(vehicleId: number, car: Car, task: Task | null, sender: Caller | null): Promise<Situation> {
    const { suspended } = await this.needs.settings.install();
    const barred = sender ? (suspended ? 'suspended' : null) : 'no_right';
    const budget = await this.budgetFor(vehicleId);
    return { now: this.needs.clock.now(), car, task, barred, budget };
  }

  private async budgetFor(vehicleId: number): Promise<Budget> {
    const { db, clock, usage } = this.needs;
    const { budgetUsd, spentUsd, monthEnd } = await usage.month();
    const otherRuns = await db.em().count(PlanRunEntity, { ...UNFINISHED, vehicle_id: { $ne: vehicleId } });
    return { leftUsd: budgetUsd - spentUsd, otherRuns, monthLeft: monthEnd - clock.now(), prices: PRICES };
  }

  private async modelFor(
    { vehicle_id, geofence_id }: PlacedPlan,
    car: Car,
    run: Run | null,
  ): Promise<ChargingModel> {
    const now = this.needs.clock.now();
    const keeps = run && now - run.startedAt < FIRST_MINUTES ? MINUTE : MODEL_KEEPS;
    const period = Math.floor(now / keeps);
    const key = [geofence_id, period, car.state === 'unplugged', car.maxAmps, run?.readAt].join();
    const known = this.models.get(vehicle_id);
    const model = known?.key === key ? known.model : await modelOf(this.needs, vehicle_id, geofence_id);
    this.models.set(vehicle_id, { key, model });
    return model;
  }
}
