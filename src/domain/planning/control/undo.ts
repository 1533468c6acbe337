import { distanceBetween } from '../../geometry.js';
import { HOUR, MINUTE, type Micros } from '../../time.js';
import { retryAt } from './attempts.js';
import { canPay } from './budget.js';
import { isOnAc } from './car.js';
import { watchFlow, watchSettings } from './observe.js';
import { isCharging } from './run.js';
import type { Decision, Problem, Run, Situation, Step } from './types.js';

const SAME_SPOT_M = 200;
/** How long an undo waits for a suspension to end, or for the budget. */
const LONGEST_WAIT: Micros = 6 * HOUR;
const WAIT: Micros = 15 * MINUTE;

function isHeldBack(run: Run, { car }: Situation): boolean {
  const here = isOnAc(car) && car.position !== null && distanceBetween(car.position, run.spot) <= SAME_SPOT_M;
  const started = isCharging(run, car) || (run.order?.kind === 'start' && run.order.sure);
  return run.paused && here && !started && car.state !== 'complete';
}

/** A car that we stopped keeps its schedules until it has been started. */
function leftToUndo(run: Run): Step[] {
  const settings = (['amps', 'limit'] as const).flatMap((kind): Step[] => {
    const setting = run[kind];
    return setting && (setting.set !== setting.before || !setting.sure)
      ? [{ kind, value: setting.before }]
      : [];
  });
  if (run.paused) return [...settings, { kind: 'start' }];
  const endsFirst = run.schedules.toSorted((a, b) => a.from - b.from);
  return [...settings, ...endsFirst.map(({ id }): Step => ({ kind: 'unschedule', id }))];
}

function chore(step: Step): string {
  if (step.kind === 'amps') return `set the current back to ${step.value} A`;
  if (step.kind === 'limit') return `set the charge limit back to ${step.value}%`;
  return step.kind === 'start' ? 'start charging' : "remove the plan's one-time charging schedules";
}

function notUndone(left: Step[]): Problem[] {
  if (left.length === 0) return [];
  const chores = new Intl.ListFormat('en-GB').format(new Set(left.map(chore)));
  const message = `Voltrail could not undo what the charge plan set. In Tesla's app, ${chores}.`;
  return [{ code: 'not_undone', message }];
}

/** Ends a run, and gives the car back as the owner had it. */
export function undo(situation: Situation, before: Run): Decision {
  const { now, car, barred } = situation;
  const endedAt = before.endedAt ?? now;
  const ended = before.endedAt === null ? { ...watchFlow(before, situation), endedAt, tries: {} } : before;
  const run = { ...watchSettings(ended, car), paused: isHeldBack(ended, situation) };
  const left = leftToUndo(run);
  const wait = (until: Micros): Decision => ({
    run,
    step: null,
    lookAgainAt: until,
    wish: null,
    problems: [],
  });
  const finished = { ...wait(now), lookAgainAt: null, problems: notUndone(left) };

  // A start is refused by a car that was just unplugged, whose schedules go once it has said so.
  const step = left.find(({ kind }) => kind === 'start' || !run.tries[kind]?.refused);
  if (!step || barred === 'no_right') return finished;
  const due = retryAt(run.tries[step.kind]);
  if (due > now) return due === Infinity ? finished : wait(due);
  if (barred || !canPay(step.kind, situation))
    return now < endedAt + LONGEST_WAIT ? wait(now + WAIT) : finished;
  return { ...wait(now), step };
}
