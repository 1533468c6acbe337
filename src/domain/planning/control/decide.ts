import { HOUR, MINUTE, type Micros } from '../../time.js';
import { forgetTries, retryAt } from './attempts.js';
import { observe } from './observe.js';
import { problemsOf, RAMP_UP, TELL_AFTER } from './problems.js';
import { isCharging } from './run.js';
import { bySun } from './solar.js';
import { courseOf, nextStep, PATIENCE } from './steps.js';
import type { Decision, OnTask, Run, Situation, Wish } from './types.js';
import { undo } from './undo.js';
import { wishOf } from './wish.js';

/** Unplugging by hand passes through a stop, so a stop is not answered at once. */
const UNPLUGGING: Micros = 2 * MINUTE;

function nextLook({ now, car, barred }: Situation, run: Run, wish: Wish): Micros {
  const routine = run.met ? 6 * HOUR : wish.charge || barred || isCharging(run, car) ? 15 * MINUTE : HOUR;
  const edges = wish.slots.flatMap(({ from, to }) => [from, to ?? 0]);
  const scheduled = run.schedules.flatMap(({ from, to }) => [from, to ?? 0]);
  const times = [
    now + routine,
    run.readyBy,
    wish.plan?.reachable === false ? run.startedAt + RAMP_UP : 0,
    wish.lookAgainAt ?? 0,
    ...edges.filter((edge) => !scheduled.includes(edge)),
    ...scheduled.map((edge) => edge + PATIENCE),
    ...Object.values(run.tries).map(retryAt),
    run.dueSince === null ? 0 : run.dueSince + TELL_AFTER,
  ];
  return Math.min(...times.filter((time) => time > now));
}

function steer(situation: OnTask, before: Run): Decision {
  const { now, car } = situation;
  const observed = observe(before, situation);
  const planned = wishOf(situation, observed);
  const { wish, memory, flow } = bySun(situation, observed, planned);
  const charging = isCharging(observed, car);
  const checked = charging ? forgetTries(observed, 'start') : observed;
  const course = courseOf(situation, checked, wish);
  const dueAt = wish.phase === 'charging' ? Math.max(now, wish.slots[0]?.from ?? now) : now;
  const run: Run = {
    ...checked,
    windows: planned.plan?.windows ?? [],
    solar: memory,
    dueSince: course.charge && !charging ? (checked.dueSince ?? dueAt) : null,
  };
  const quietUntil = run.interruption && !charging ? run.interruption.at + UNPLUGGING : 0;
  if (now < quietUntil) return { run, wish, step: null, lookAgainAt: quietUntil, problems: [] };
  return {
    run,
    wish,
    solarFlow: flow,
    step: nextStep(situation, run, wish, course),
    lookAgainAt: nextLook(situation, run, wish),
    problems: problemsOf(situation, run, wish, course),
  };
}

/** What to do next for a car. It gives one step at a time: send it, `settle` it, and ask again. */
export function decide(situation: Situation, run: Run): Decision {
  const { task } = situation;
  return task && run.endedAt === null ? steer({ ...situation, task }, run) : undo(situation, run);
}
