import { nextRun } from '../../cron.js';
import type { Coordinates } from '../../signals/types.js';
import type { Micros } from '../../time.js';
import { doubted, SCHEDULE_IDS } from './schedules.js';
import type { Car, Goal, Run } from './types.js';

/** More than an odometer's rounding. */
const DRIVEN_M = 300;

export function nextDeadline({ readyBy, weekdays, zone }: Goal, after: Micros): Micros {
  const [hour, minute] = readyBy.split(':').map(Number);
  const deadline = nextRun(`${minute} ${hour} * * ${weekdays?.join(',') ?? '*'}`, zone, after);
  if (deadline === null) throw new RangeError(`No day has the time ${readyBy}.`);
  return deadline;
}

/** What an `earlier` run has not yet undone passes to the new one. */
export function beginRun(now: Micros, goal: Goal, car: Car, spot: Coordinates, earlier?: Run | null): Run {
  return {
    startedAt: now,
    endedAt: null,
    spot,
    odometerM: car.odometerM,
    goal,
    readyBy: nextDeadline(goal, now),
    met: false,
    windows: [],
    solar: null,
    schedules: doubted(earlier?.schedules ?? []),
    limit: earlier?.limit ?? null,
    amps: earlier?.amps ?? null,
    paused: earlier?.paused ?? false,
    override: null,
    ownLimit: false,
    ownAmps: false,
    interruption: null,
    seen: { state: car.state, at: car.since },
    order: null,
    readAt: null,
    dueSince: null,
    pending: null,
    sent: 0,
    tries: {},
    told: [],
  };
}

/** The odometer tells of a trip that began and ended unseen. */
export function isOver(run: Run, { odometerM }: Car): boolean {
  const drivenM = odometerM === null || run.odometerM === null ? 0 : odometerM - run.odometerM;
  return run.endedAt !== null || drivenM > DRIVEN_M;
}

/** Since the backup, the car may have been given any schedule of ours. */
export function afterRestore(run: Run): Run {
  const schedules = SCHEDULE_IDS.map((id) => ({ id, from: 0, to: 0, sure: false }));
  return { ...run, schedules, windows: [], readAt: null, tries: {} };
}

/** The plan's, unless the owner has since chosen a limit in the car. */
export const targetOf = ({ goal, limit, ownLimit }: Run): number =>
  ownLimit && limit ? limit.set : goal.targetLevel;

/** A confirmed stop outranks an older report. */
export const isCharging = ({ order }: Run, { state }: Car): boolean =>
  state === 'charging' && !(order?.kind === 'stop' && order.sure);
