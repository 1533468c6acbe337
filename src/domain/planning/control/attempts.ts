import { MINUTE, type Micros } from '../../time.js';
import { isSpent } from './schedules.js';
import type { Run, Step, Tries } from './types.js';

/** After each failure in turn. Every try may cost a wake, so they end. */
const PAUSES: Micros[] = [2, 5, 15, 60, 180].map((minutes) => minutes * MINUTE);

/** Tesla documents no refusal for a schedule that a car does not hold, so only plain words are believed. */
const NOT_HELD = /not.?found|not.?exist|no.?such/i;

export interface Outcome {
  /** What `failed` or was `refused` certainly did not run, and what is `impossible` never will. */
  result: 'done' | 'failed' | 'refused' | 'impossible' | 'unknown';
  error?: string;
}

/** Infinity once it is given up. */
export const retryAt = (tries: Tries | undefined): Micros =>
  tries ? tries.at + (PAUSES[tries.count - 1] ?? Infinity) : 0;

export function forgetTries(run: Run, kind: Step['kind']): Run {
  const { [kind]: _, ...tries } = run.tries;
  return { ...run, tries };
}

/** The run as it must be stored before the step is sent. */
export const intend = (run: Run, step: Step): Run => ({ ...run, pending: step, sent: run.sent + 1 });

/** What the car holds after a step that ran, or, if not `sure`, may have. */
function applied(run: Run, step: Step, sure: boolean, now: Micros): Run {
  const others = run.schedules.filter(({ id }) => !('id' in step) || id !== step.id);
  switch (step.kind) {
    case 'read':
      return sure ? { ...run, readAt: now } : run;
    case 'start':
    case 'stop':
      return {
        ...run,
        order: { kind: step.kind, at: now, sure },
        paused: run.paused || step.kind === 'stop',
      };
    case 'limit':
    case 'amps': {
      const before = run[step.kind]?.before ?? step.value;
      return { ...run, [step.kind]: { before, set: step.value, sure, sentAt: now } };
    }
    case 'schedule':
      return { ...run, schedules: [...others, { ...step.slot, id: step.id, sure }] };
    case 'unschedule':
      return { ...run, schedules: sure ? others : [...others, { id: step.id, from: 0, to: 0, sure }] };
  }
}

/** Whether a schedule that the car refused to remove can do nothing more. A bare refusal does not prove it. */
function isGone(run: Run, step: Step, { result, error = '' }: Outcome, now: Micros): boolean {
  if (step.kind !== 'unschedule') return false;
  const spent = run.schedules.some((held) => held.id === step.id && isSpent(held, now));
  return spent || result === 'impossible' || NOT_HELD.test(error);
}

/** Takes in how the pending step went. */
export function settle(run: Run, { result, error }: Outcome, now: Micros): Run {
  const step = run.pending;
  if (!step) return run;
  const refused = result === 'refused' || result === 'impossible';
  const done = result === 'done' || (refused && isGone(run, step, { result, error }, now));
  const next = { ...(done || result === 'unknown' ? applied(run, step, done, now) : run), pending: null };
  // A start has worked only once the car is seen to charge.
  if (done && step.kind !== 'start') return forgetTries(next, step.kind);
  const count = result === 'impossible' ? PAUSES.length + 1 : (run.tries[step.kind]?.count ?? 0) + 1;
  return { ...next, tries: { ...run.tries, [step.kind]: { count, at: now, error: error ?? null, refused } } };
}
