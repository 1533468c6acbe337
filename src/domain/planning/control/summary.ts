import type { Micros } from '../../time.js';
import type { Window } from '../types.js';
import { targetOf } from './run.js';
import type { Phase, Run } from './types.js';
import { clockTime } from './words.js';

export interface Outlook {
  phase: Phase;
  windows: readonly Window[];
  reachable: boolean;
}

/** One sentence on what happens next. */
export function summaryOf({ phase, windows, reachable }: Outlook, run: Run, now: Micros): string {
  const at = (time: Micros): string => clockTime(time, now, run.goal.zone);
  const target = `${targetOf(run)}%`;
  const [first, second] = windows;
  const last = windows.at(-1);
  if (phase === 'off') return 'The plan is off, so the car charges as it would by itself.';
  if (phase === 'done') return `The car has reached ${target}, and needs no more charging.`;
  const absent = phase === 'away' || phase === 'unplugged';
  if (absent && !first) return `The plan begins when the car is plugged in here.`;
  if (run.override === 'stopped') return 'Charging was stopped twice, so it stays off until you start it.';
  if (!first || !last) return 'The car charges by itself until it reports its battery level.';

  const end = reachable ? `${target} by ${at(run.readyBy)}` : `${target} at about ${at(last.to)}`;
  const start = first.from > now ? `at ${at(first.from)}` : 'at once';
  if (absent) return `If it were plugged in here now, the car would start ${start} and reach ${end}.`;
  if (phase === 'waiting') return `Charging starts ${start}, to reach ${end}.`;
  if (phase === 'solar') return `Following the sun, with the grid making up the rest to reach ${end}.`;
  if (phase === 'overridden') {
    const why =
      run.override === 'now' ? 'as you asked' : "as started from Tesla's app or a schedule of yours";
    return `Charging now, ${why}, to reach ${target} at about ${at(last.to)}.`;
  }
  const doing = phase === 'minimum' ? `Charging now to get above ${run.goal.minLevel}%` : 'Charging now';
  if (!second) return `${doing}, to reach ${target} at about ${at(last.to)}.`;
  return `${doing}, until ${at(first.to)} and again from ${at(second.from)}, to reach ${end}.`;
}
