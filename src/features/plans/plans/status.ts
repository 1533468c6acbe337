import {
  beginRun,
  type Car,
  carFrom,
  compare,
  type Decision,
  decide,
  isCharging,
  isOnAc,
  isOver,
  type Phase,
  type Problem,
  summaryOf,
  targetOf,
} from '../../../domain/planning/control/index.js';
import type { Window } from '../../../domain/planning/index.js';
import { isFresh } from '../../../domain/planning/solar.js';
import { formatTimestamp, type Micros } from '../../../domain/time.js';
import type { ChargePlanRow } from '../entities.js';
import type { Needs } from '../needs.js';
import { unfinishedRun } from '../runs/runs.js';
import { isInForce, type Situations } from '../runs/situations.js';
import type { ChargePlanStatus } from './schema.js';

/** Those that are worth knowing of before the car is plugged in. */
const STANDING: Problem['code'][] = ['suspended', 'no_right', 'budget', 'no_prices'];
const NOWHERE = { latitude: 0, longitude: 0 };

const spanOf = ({ from, to }: Window): { start: string; end: string } => ({
  start: formatTimestamp(from),
  end: formatTimestamp(to),
});

/** The currents that a car shows elsewhere, or off the cable, are not those of this place. */
const asIfPluggedIn = (car: Car): Car => ({ ...car, state: 'stopped', amps: null, maxAmps: null });

/** A car that is not held back charges straight on, whatever was planned. */
function phaseOf({ wish, run, problems }: Decision, car: Car): Phase {
  const unheld = problems.some(({ code }) => code !== 'no_prices') && isCharging(run, car);
  return wish?.phase === 'waiting' && unheld ? 'charging' : (wish?.phase ?? 'off');
}

function straightOn(windows: Window[], now: Micros): Window[] {
  const length = windows.reduce((sum, { from, to }) => sum + to - from, 0);
  return length > 0 ? [{ from: now, to: now + length }] : [];
}

/** Asks `decide` as the runner would, and stores and sends nothing. */
export async function statusOf(
  needs: Needs,
  situations: Situations,
  plan: ChargePlanRow,
): Promise<ChargePlanStatus> {
  const { db, clock, live, settings } = needs;
  const { vehicle_id, owner_id, geofence_id } = plan;
  const now = clock.now();
  const car = carFrom(await live.of(vehicle_id));
  const owner = await situations.commander(owner_id, vehicle_id);
  const here = isInForce(plan) && (await situations.isAtPlace(plan, car));
  const idle = !plan.enabled || !owner ? 'off' : !here ? 'away' : !isOnAc(car) ? 'unplugged' : null;

  const row = idle ? null : await unfinishedRun(db, vehicle_id);
  const running = row?.charge_plan_id === plan.id && !isOver(row.memory, car) ? row.memory : null;
  const task = geofence_id === null ? null : await situations.taskOf({ ...plan, geofence_id }, car, running);
  const situation = await situations.of(vehicle_id, idle ? asIfPluggedIn(car) : car, task, owner);
  const before = running ?? beginRun(now, await situations.goalOf(plan), situation.car, NOWHERE, row?.memory);
  const decision = decide(situation, before);
  const { run, wish, problems } = decision;

  const phase = idle ?? phaseOf(decision, car);
  const planned = phase === 'off' ? null : wish?.plan;
  const unheld = phase === 'charging' && wish?.phase === 'waiting';
  const windows = unheld ? straightOn(planned?.windows ?? [], now) : (planned?.windows ?? []);
  const reachable = planned?.reachable ?? run.override !== 'stopped';
  const nextAt = idle ? undefined : windows.flatMap(({ from, to }) => [from, to]).find((time) => time > now);
  const { ahead, missing } = compare(run.schedules, wish?.slots ?? [], now);
  const problem = problems.find(({ code }) => !idle || STANDING.includes(code));
  return {
    phase,
    level: car.level,
    target_level: targetOf(run),
    ready_by: formatTimestamp(run.readyBy),
    next_at: nextAt === undefined ? null : formatTimestamp(nextAt),
    windows: windows.map(spanOf),
    prices: (task?.prices ?? []).map((period) => ({ ...spanOf(period), price_per_kwh: period.perKwh })),
    currency: task?.currency ?? (await settings.of(owner_id)).currency,
    cost: (unheld ? planned?.costIfImmediate : planned?.cost) ?? null,
    cost_if_immediate: planned?.costIfImmediate ?? null,
    reachable,
    held_by_car: ahead.length > 0 && missing.length === 0,
    export_power_w: task && isFresh(task.surplus, now) ? task.surplus.exportW : null,
    problem: (plan.enabled && problem) || null,
    summary: summaryOf({ phase, windows, reachable }, run, now),
  };
}
