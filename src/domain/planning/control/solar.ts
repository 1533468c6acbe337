import { HOUR, MINUTE, type Micros } from '../../time.js';
import { demandOf, durationOf } from '../index.js';
import { followSurplus, type SolarMemory } from '../solar.js';
import { spareUsd } from './budget.js';
import { isCharging, targetOf } from './run.js';
import { slotsOf } from './schedules.js';
import type { OnTask, Run, Slot, Wish } from './types.js';
import { modelAt } from './wish.js';

/** A fall-back start that is nearer leaves the sun no time. */
const LEAST_AHEAD: Micros = 30 * MINUTE;
/** A new fall-back start is set this much too early, so that the next step down need not move it. */
const HEADROOM: Micros = HOUR;

/** A start from which the car meets its target at this current without us. Null when that would be about now. */
function fallBack(situation: OnTask, run: Run, level: number, amps: number): Slot[] | null {
  const { readyBy, goal, schedules } = run;
  const earliest = situation.now + LEAST_AHEAD;
  const duration = durationOf(demandOf(modelAt(situation, run, amps), level, targetOf(run)));
  const latest = readyBy - goal.margin - duration;
  if (latest < earliest + HEADROOM) return null;
  const held = schedules.find(
    ({ from, to, sure }) => sure && to === null && from >= earliest && from <= latest,
  );
  return slotsOf([{ from: held?.from ?? latest - HEADROOM, to: readyBy }], goal.zone);
}

/** Outside the planned windows, the surplus takes the plan's place. */
export function bySun(
  situation: OnTask,
  run: Run,
  planned: Wish,
): { wish: Wish; memory: SolarMemory | null } {
  const { now, car, task, budget } = situation;
  const free = run.goal.solar && planned.phase === 'waiting' && !run.ownAmps && !run.interruption;
  if (!free || !run.amps || car.level === null) return { wish: planned, memory: run.solar };
  const charging = isCharging(run, car);
  const { want, memory, lookAgainAt } = followSurplus({
    now,
    reading: task.surplus,
    chargingW: charging ? (car.chargingW ?? 0) : 0,
    amps: run.amps.set,
    charging,
    model: modelAt(situation, run),
    memory: run.solar,
    spareUsd: spareUsd(budget) / (budget.otherRuns + 1),
    monthLeft: budget.monthLeft,
  });
  const waiting: Wish = { ...planned, lookAgainAt: lookAgainAt ?? undefined };
  if (want === 'stale') return { wish: waiting, memory };
  const amps = want === 'pause' ? run.amps.set : want.amps;
  const slots = amps < run.amps.before ? fallBack(situation, run, car.level, amps) : planned.slots;
  if (!slots) return { wish: waiting, memory };
  const charge = want !== 'pause';
  return { wish: { ...waiting, phase: charge ? 'solar' : 'waiting', charge, amps, slots }, memory };
}
