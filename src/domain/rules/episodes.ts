import { type Micros, SECOND } from '../time.js';
import type { Context, Episode, Firing, Notice, Outcome } from './types.js';

/** `between` is the hysteresis band: it neither starts an episode nor ends one. */
export type Verdict = 'on' | 'off' | 'between' | 'unknown';

export interface Condition {
  /** Each key has its own episodes. A key that is no longer listed is forgotten. */
  key: string;
  verdict: Verdict;
  /** It fires only after it has been seen not to hold. */
  edge?: boolean;
  notice: () => Notice;
}

export interface Timing {
  /** How long a condition must hold, unless the rule has its own `duration_s`. */
  holdS?: number;
  /** How long it must hold, whatever the rule says. */
  leastHoldS?: number;
  /** A condition that returns within this time continues its episode. */
  settleS?: number;
}

export function verdictOf(on: boolean, off: boolean): Verdict {
  if (on) return 'on';
  return off ? 'off' : 'between';
}

export function flag(holds: boolean | null): Verdict {
  return holds === null ? 'unknown' : verdictOf(holds, true);
}

export function above(value: number | null, limit: number, band: number): Verdict {
  return value === null ? 'unknown' : verdictOf(value > limit, value <= limit - band);
}

export function below(value: number | null, limit: number, band: number): Verdict {
  return value === null ? 'unknown' : verdictOf(value < limit, value >= limit + band);
}

function advance(
  before: Episode | undefined,
  { verdict, edge }: Condition,
  ts: Micros,
  settle: Micros,
): Episode | undefined {
  const phase = before?.phase === 'settling' && ts - before.since >= settle ? 'armed' : before?.phase;
  switch (phase) {
    case undefined:
      if (verdict === 'unknown') return undefined;
      if (verdict !== 'on') return { phase: 'armed' };
      return edge ? { phase: 'fired' } : { phase: 'pending', since: ts };
    case 'armed':
      return verdict === 'on' ? { phase: 'pending', since: ts } : { phase: 'armed' };
    case 'pending':
      return verdict === 'on' ? before : { phase: 'armed' };
    case 'fired':
      if (verdict !== 'off') return before;
      return settle > 0 ? { phase: 'settling', since: ts } : { phase: 'armed' };
    case 'settling':
      return verdict === 'on' ? { phase: 'fired' } : before;
  }
}

/** Fires once for each stretch in which a condition holds. */
export function track(
  { spec, state, ts }: Context,
  conditions: readonly Condition[],
  { holdS = 0, leastHoldS = 0, settleS = 0 }: Timing = {},
): Outcome {
  const hold = Math.max(spec.params.duration_s ?? holdS, leastHoldS) * SECOND;
  const episodes: Record<string, Episode> = {};
  const firings: Firing[] = [];
  let wakeAt: Micros | null = null;
  for (const condition of conditions) {
    let episode = advance(state.episodes?.[condition.key], condition, ts, settleS * SECOND);
    if (episode?.phase === 'pending') {
      const due = episode.since + hold;
      if (ts < due) {
        wakeAt = Math.min(wakeAt ?? due, due);
      } else {
        firings.push({ at: ts, ...condition.notice() });
        episode = { phase: 'fired' };
      }
    }
    if (episode) episodes[condition.key] = episode;
  }
  return { state: { ...state, episodes }, firings, wakeAt };
}

export function trackOne(context: Context, verdict: Verdict, notice: () => Notice, timing?: Timing): Outcome {
  return track(context, [{ key: 'condition', verdict, notice }], timing);
}

export function unchanged({ state }: Context): Outcome {
  return { state, firings: [], wakeAt: null };
}

/** Fires unless `token` is what the rule announced last. */
export function announce(context: Context, token: string | number, notice: () => Notice): Outcome {
  if (context.state.last === token) return unchanged(context);
  return { state: { last: token }, firings: [{ at: context.ts, ...notice() }], wakeAt: null };
}
