import { MINUTE, type Micros } from '../../time.js';
import { retryAt } from './attempts.js';
import { canPayAndUndo } from './budget.js';
import { isCharging, targetOf } from './run.js';
import type { Course } from './steps.js';
import type { OnTask, Problem, Run, Wish } from './types.js';
import { clockTime } from './words.js';

/** Time for two tries at a start, and well inside the usual margin. */
export const TELL_AFTER: Micros = 5 * MINUTE;

/** Until a car has charged this long at a new charger, its power there is a guess. */
export const RAMP_UP: Micros = 2 * MINUTE;
/** An estimate that is late by less is no cause for alarm. */
const LATE_BY: Micros = 5 * MINUTE;

/** The owner is sent these, each once for a deadline. The others only show in the status. */
const URGENT: Problem['code'][] = ['not_started', 'at_risk', 'stopped', 'not_undone'];

const BARRED = {
  suspended: 'Calls to Tesla are suspended, so nothing is sent to the car.',
  no_right: "The plan's owner may no longer command this car.",
};

export const untold = ({ told }: Run, problems: Problem[]): Problem[] =>
  problems.filter(({ code }) => URGENT.includes(code) && !told.includes(code));

function whyNotStarted({ car, barred }: OnTask, { tries }: Run): string {
  if (barred) return BARRED[barred];
  if (car.state === 'no_power') return 'The charger gives no power.';
  return tries.start?.error ?? tries.read?.error ?? tries.limit?.error ?? 'Check the car and its charger.';
}

/** What keeps the target from being met. */
function* dangers(
  situation: OnTask,
  run: Run,
  { plan, phase }: Wish,
  { needed }: Course,
): Generator<Problem> {
  const { now, car } = situation;
  const at = (time: Micros): string => clockTime(time, now, run.goal.zone);
  const goal = `${targetOf(run)}% by ${at(run.readyBy)}`;
  const [first, last] = [plan?.windows[0], plan?.windows.at(-1)];

  const guessing = situation.task.model.charges <= 1 && now < run.startedAt + RAMP_UP;
  const overdue = needed && phase !== 'solar' && run.dueSince !== null && now >= run.dueSince + TELL_AFTER;
  const firstTry = run.order?.kind === 'start' && run.tries.start?.count === 1;
  if (overdue && !(firstTry && now < retryAt(run.tries.start))) {
    const message = `The car should be charging to reach ${goal}, and is not. ${whyNotStarted(situation, run)}`;
    yield { code: 'not_started', message };
  }
  if (run.override === 'stopped') {
    yield { code: 'at_risk', message: `Charging was stopped again, so the car will not reach ${goal}.` };
  } else if (last && last.to > run.readyBy + LATE_BY && !guessing && !run.override) {
    const message = `There is too little time to reach ${goal}. It should get there at about ${at(last.to)}.`;
    yield { code: 'at_risk', message };
  }
  if (first && run.interruption?.counts && phase === 'waiting' && !isCharging(run, car) && !run.paused) {
    const message = `Charging was stopped. To reach ${goal} it starts again at ${at(first.from)}, unless you turn the plan off.`;
    yield { code: 'stopped', message };
  }
}

/** What keeps the car from charging at the best times. */
function* hindrances(situation: OnTask, run: Run, wish: Wish, { missing }: Course): Generator<Problem> {
  const { barred, car, task } = situation;
  if (barred) yield { code: barred, message: BARRED[barred] };
  if (car.level === null)
    yield {
      code: 'no_data',
      message: 'The car has not reported its battery level, so it is left to itself.',
    };
  const unpaused = wish.charge === false && isCharging(run, car);
  if ((missing.length > 0 || unpaused) && !canPayAndUndo(situation))
    yield { code: 'budget', message: "Too little of this month's budget is left to pause charging safely." };
  if (missing.length > 0 && run.tries.schedule) {
    const message = `The car took no schedule, so charging is not paused. ${run.tries.schedule.error ?? ''}`;
    yield { code: 'no_schedule', message: message.trim() };
  }
  const error = Object.values(run.tries).find((tries) => tries.error)?.error;
  if (error && !run.met) yield { code: 'command_failed', message: error };
  if (wish.plan && task.prices.every(({ perKwh }) => perKwh === null))
    yield { code: 'no_prices', message: 'No prices are known for this place, so the car does not wait.' };
}

export function problemsOf(situation: OnTask, run: Run, wish: Wish, course: Course): Problem[] {
  return [...dangers(situation, run, wish, course), ...hindrances(situation, run, wish, course)];
}
