import { HOUR, MINUTE, type Micros } from '../../time.js';
import { demandOf, durationOf, energyOf, planCharge } from '../index.js';
import { planLate } from '../plan-late.js';
import { isFollowing } from '../solar.js';
import type { ChargingModel, Plan, PlanRequest } from '../types.js';
import { isCharging, targetOf } from './run.js';
import { hasBegun, MOST_SCHEDULES, slotsOf } from './schedules.js';
import type { OnTask, Run, Wish } from './types.js';
import { carZoneOf } from './zone.js';

/** Charging goes this far past the minimum, or each point that a parked car loses would wake it. */
const OVER_MINIMUM = 2;
/** A charge with so little left is not paused. */
const NEARLY_DONE: Micros = 15 * MINUTE;
/** How long a car is left alone after somebody stopped it: the longer, if the deadline allows. */
const SHORTEST_REST: Micros = 15 * MINUTE;
const LONGEST_REST: Micros = HOUR;

const LEAVE = { plan: null, charge: null, amps: null, slots: [] };

/** The car at a current. By default that is the owner's, which is never exceeded: it may protect a fuse. */
export function modelAt({ task: { model }, car }: OnTask, run: Run, amps = run.amps?.before): ChargingModel {
  if (amps === undefined) return model;
  const most = car.maxAmps ?? model.maxAmps;
  const maxAmps = Math.min(amps, most ?? amps);
  const wattsPerAmp = model.wattsPerAmp ?? model.powerW / (most ?? amps);
  return { ...model, maxAmps, powerW: Math.min(model.powerW, maxAmps * wattsPerAmp) };
}

/** Raises the fee of a window until a car can hold them all. */
function planWithinSchedules(request: PlanRequest, planner: typeof planCharge): Plan {
  const plan = planner(request);
  if (plan.windows.length <= MOST_SCHEDULES) return plan;
  return planWithinSchedules({ ...request, windowFee: Math.max(2 * request.windowFee, 0.01) }, planner);
}

function earliestStart({ interruption, readyBy, goal }: Run, duration: Micros, now: Micros): Micros {
  if (!interruption) return now;
  const spare = readyBy - goal.margin - duration - interruption.at;
  return Math.max(now, interruption.at + Math.min(Math.max(spare, SHORTEST_REST), LONGEST_REST));
}

function planFor(situation: OnTask, run: Run, level: number): Plan {
  const { now, car, task } = situation;
  const { readyBy, goal } = run;
  const model = modelAt(situation, run);
  const target = targetOf(run);
  const demand = demandOf(model, level, target);
  const duration = durationOf(demand);
  const unstoppable = run.override !== null || (isCharging(run, car) && duration <= NEARLY_DONE);
  const from = unstoppable ? now : earliestStart(run, duration, now);
  const request = { prices: task.prices, windowFee: task.windowFee, demand, from };
  const reachable = from + duration <= readyBy;
  if (unstoppable || !reachable)
    return { ...planCharge({ ...request, readyBy: from + duration, margin: 0 }), reachable };
  const floor = level < goal.minLevel ? Math.min(goal.minLevel + OVER_MINIMUM, target) : level;
  const urgentWh = energyOf(demandOf(model, level, floor));
  // What the sun adds moves the grid's part later.
  const current = isFollowing(run.solar) ? [] : run.windows;
  const whole = { ...request, readyBy, margin: goal.margin, urgentWh, current };
  return planWithinSchedules(whole, goal.solar ? planLate : planCharge);
}

/** What prices, the deadline and the owner ask for. */
export function wishOf(situation: OnTask, run: Run): Wish {
  const { now, car } = situation;
  if (run.met) return { ...LEAVE, phase: 'done' };
  if (run.override === 'stopped') return { ...LEAVE, phase: 'overridden' };
  if (car.level === null) {
    if (run.override) return { ...LEAVE, phase: 'overridden', charge: true };
    return { ...LEAVE, phase: isCharging(run, car) ? 'charging' : 'waiting' };
  }
  const plan = planFor(situation, run, car.level);
  const slots = slotsOf(plan.windows, carZoneOf(run));
  const charge = slots.some((slot) => hasBegun(slot, now));
  const planned = car.level < run.goal.minLevel ? 'minimum' : 'charging';
  return {
    phase: run.override ? 'overridden' : charge ? planned : 'waiting',
    plan,
    charge,
    amps: null,
    slots,
  };
}
