import type { Flow } from '../../tariffs/curve.js';
import { DAY, HOUR, MINUTE, type Micros } from '../../time.js';
import { demandOf, durationOf } from '../index.js';
import {
  followSurplus,
  LEAST_AMPS,
  type SolarInput,
  type SolarMemory,
  solarFlow,
  standBy,
} from '../solar.js';
import { retryAt } from './attempts.js';
import { spareUsd } from './budget.js';
import { isCharging, targetOf } from './run.js';
import { hasBegun, slotsOf } from './schedules.js';
import type { Budget, OnTask, Run, Slot, Wish } from './types.js';
import { modelAt } from './wish.js';
import { carZoneOf } from './zone.js';

/** A charging car uses about this for itself, which counts for more at a low current. */
const OVERHEAD_W = 300;
/** A current is too low if its fall-back start would be nearer than this. */
const LEEWAY: Micros = 30 * MINUTE;
/** A fall-back start lies no further ahead, so that it also serves most of the lower currents to come. */
const FALL_BACK_WITHIN: Micros = 2 * HOUR;
/** Left for each car's stream, which is billed from the same budget and is busy while it charges. */
const STREAM_USD_A_DAY = 0.16;

export interface Sunlit {
  wish: Wish;
  memory: SolarMemory | null;
  /** What the car has taken from the sun since the last look. */
  flow: Flow | null;
}

const shareOf = (budget: Budget): number =>
  spareUsd(budget) / (budget.otherRuns + 1) - (STREAM_USD_A_DAY * budget.monthLeft) / DAY;

/** The last start from which the car meets its target at this current, and keeps its margin. */
function latestStart(situation: OnTask, run: Run, amps: number): Micros {
  const model = modelAt(situation, run, amps);
  const slowed = { ...model, powerW: Math.max(model.powerW - OVERHEAD_W, model.powerW / 2) };
  const demand = demandOf(slowed, situation.car.level ?? 0, targetOf(run));
  return run.readyBy - run.goal.margin - durationOf(demand);
}

/** The lowest current at which the car would still be in time without us. Null when none is. */
function leastSafe(situation: OnTask, run: Run, most: number): number | null {
  for (let amps = Math.min(LEAST_AMPS, most); amps <= most; amps++)
    if (latestStart(situation, run, amps) >= situation.now + LEEWAY) return amps;
  return null;
}

/** One start with no end. The one that the car holds stays for as long as it is early enough. */
function fallBack(situation: OnTask, run: Run, amps: number): Slot[] {
  const { now } = situation;
  const latest = latestStart(situation, run, amps);
  const held = run.schedules.find(
    (slot) => slot.sure && slot.to === null && !hasBegun(slot, now) && slot.from <= latest,
  );
  const from = held?.from ?? Math.min(latest, now + FALL_BACK_WITHIN);
  return slotsOf([{ from, to: run.readyBy }], carZoneOf(run));
}

/** The sun gets only the time in which the plan waits, and only a car that nobody else has a hand on. */
function isFree({ car, barred, now }: OnTask, run: Run, planned: Wish): boolean {
  const meddled = run.ownAmps || run.interruption !== null;
  const takesOrders = !barred && Math.max(retryAt(run.tries.schedule), retryAt(run.tries.amps)) <= now;
  return (
    planned.phase === 'waiting' &&
    planned.plan !== null &&
    car.state !== 'no_power' &&
    !meddled &&
    takesOrders
  );
}

/** Fills the plan's waits with the house's surplus. In a pause the plan is back, at the owner's current. */
export function bySun(situation: OnTask, run: Run, planned: Wish): Sunlit {
  if (!run.goal.solar || run.met) return { wish: planned, memory: null, flow: null };
  const { now, car, task, budget } = situation;
  const charging = isCharging(run, car);
  const model = modelAt(situation, run);
  const free = run.amps !== null && isFree(situation, run, planned);
  const leastAmps = free ? leastSafe(situation, run, model.maxAmps ?? 0) : null;
  const input: SolarInput = {
    now,
    reading: task.surplus,
    chargingW: charging ? (car.chargingW ?? 0) : 0,
    amps: run.amps?.set ?? null,
    charging,
    model,
    memory: run.solar,
    spareUsd: shareOf(budget),
    monthLeft: budget.monthLeft,
  };
  const { want, memory, lookAgainAt } =
    leastAmps === null ? standBy(input) : followSurplus({ ...input, leastAmps });
  const wish: Wish =
    typeof want === 'string'
      ? planned
      : {
          ...planned,
          phase: 'solar',
          charge: true,
          amps: want.amps,
          slots: fallBack(situation, run, want.amps),
        };
  return {
    wish: { ...wish, lookAgainAt: lookAgainAt ?? planned.lookAgainAt },
    memory,
    flow: run.solar && solarFlow(run.solar.at, input),
  };
}
