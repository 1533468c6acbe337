import { DAY, MINUTE, type Micros } from '../../time.js';
import { retryAt } from './attempts.js';
import { canPay, canPayAndUndo } from './budget.js';
import { isCharging, targetOf } from './run.js';
import { type Comparison, compare } from './schedules.js';
import type { Run, Setting, Situation, Step, Wish } from './types.js';

/** How long a car gets to follow its schedule before it is told. */
export const PATIENCE: Micros = 3 * MINUTE;
/** Nothing is sent on older news: the car may have left. A start is checked against newer still. */
const STALE: Micros = 10 * MINUTE;
const STALE_FOR_START: Micros = 2 * MINUTE;
/** A charging car that is silent for longer may have stopped. */
const SILENT: Micros = 30 * MINUTE;

const differs = ({ set, sure }: Setting, value: number): boolean => set !== value || !sure;

/** The wish, cut down to what is safe. */
export interface Course extends Comparison {
  /** The target depends on the car charging now. */
  needed: boolean;
  /** So it should, or for a moment while its schedules are replaced. */
  charge: boolean;
  /** It has confirmed every start ahead, and a current and limit that fit. Only then may it be held back. */
  guarded: boolean;
  amps: number | undefined;
}

function mayTry(kind: Step['kind'], situation: Situation, run: Run): boolean {
  return !situation.barred && retryAt(run.tries[kind]) <= situation.now && canPay(kind, situation);
}

function mayTake(kind: Step['kind'], situation: Situation, run: Run): boolean {
  return mayTry(kind, situation, run) && canPayAndUndo(situation);
}

export function courseOf(situation: Situation, run: Run, wish: Wish): Course {
  const comparison = compare(run.schedules, wish.slots, situation.now);
  const { ahead, missing, edit } = comparison;
  const wished = wish.amps ?? run.amps?.before;
  const tooSlow = run.amps !== null && wished !== undefined && run.amps.set < wished;
  const { limit } = run;
  const capped = limit !== null && Math.min(limit.set, limit.sure ? Infinity : limit.before) < targetOf(run);
  const unbuilt = missing.length > 0;
  const stuck =
    (unbuilt && !mayTake(edit?.step.kind ?? 'schedule', situation, run)) ||
    (tooSlow && !mayTry('amps', situation, run));
  const needed = wish.charge === true || (wish.charge === false && stuck && run.paused);
  return {
    ...comparison,
    needed,
    charge: needed || (unbuilt && !stuck && edit?.whileCharging === true),
    guarded:
      ahead.length > 0 && !unbuilt && !tooSlow && !capped && !comparison.stray.some(({ to }) => to !== null),
    amps: stuck ? run.amps?.before : wished,
  };
}

/** Everything that is called for, in the order that keeps the car safe whichever step is the last to arrive. */
function* stepsTowards(situation: Situation, run: Run, wish: Wish, course: Course): Generator<Step> {
  const { now, car } = situation;
  const { edit, stray, guarded, charge, amps } = course;
  const may = (kind: Step['kind']): boolean => mayTry(kind, situation, run);
  const take = (kind: Step['kind']): boolean => mayTake(kind, situation, run);
  const charging = isCharging(run, car);
  const target = targetOf(run);

  if (run.limit && differs(run.limit, target) && take('limit')) yield { kind: 'limit', value: target };
  if (run.override === 'stopped' && stray[0] && may('unschedule'))
    yield { kind: 'unschedule', id: stray[0].id };
  if (wish.charge === null) return;

  const newAmps = run.amps && amps !== undefined && differs(run.amps, amps) ? amps : null;
  const raising = newAmps !== null && newAmps >= (run.amps?.set ?? 0);
  if (raising && may('amps')) yield { kind: 'amps', value: newAmps };

  if (edit && !raising && (charging || !edit.whileCharging)) {
    const { kind } = edit.step;
    if (course.missing.length > 0 ? take(kind) : may(kind)) yield edit.step;
  }
  if (newAmps !== null && !raising && guarded && take('amps')) yield { kind: 'amps', value: newAmps };

  const isAbout = (edge: 'from' | 'to'): boolean =>
    run.schedules.some(
      ({ sure, [edge]: time }) => sure && time !== null && time - PATIENCE <= now && now < time + PATIENCE,
    );
  if (charge && !charging && (run.override || !isAbout('from')) && may('start')) yield { kind: 'start' };
  if (!charge && charging && guarded && !raising && !isAbout('to') && take('stop')) yield { kind: 'stop' };
}

/** The next step, or first a look at the car when too little is known of it. */
export function nextStep(situation: Situation, run: Run, wish: Wish, course: Course): Step | null {
  const { now, car } = situation;
  const [step = null] = stepsTowards(situation, run, wish, course);
  const silence = now - Math.max(car.heardAt, run.readAt ?? 0);
  const stale = step !== null && silence >= (step.kind === 'start' ? STALE_FOR_START : STALE);
  const unverified = course.charge && isCharging(run, car) && silence >= SILENT;
  // A car repeats its settings whenever it wakes, so older ones are not among its streamed fields.
  const outdated = [car.limit, car.amps].some((reading) => (reading?.at ?? 0) < run.startedAt - DAY);
  const incomplete = run.readAt === null && (car.level === null || outdated);
  const curious = (unverified || incomplete) && canPayAndUndo(situation);
  if ((stale || curious) && mayTry('read', situation, run)) return { kind: 'read' };
  // A start is safe on any news.
  return stale && step.kind !== 'start' ? null : step;
}
