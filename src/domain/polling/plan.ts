import { stateOutOfReach } from '../sleep.js';
import { HOUR, MINUTE, type Micros } from '../time.js';
import { type Activity, isInSession } from './activity.js';
import type { PollMemory } from './memory.js';

export const POLL_MODES = [
  'driving',
  'charging',
  'awake',
  'settling',
  'asleep',
  'offline',
  'streaming',
  'paused',
] as const;
export type PollMode = (typeof POLL_MODES)[number];

export interface PollRules {
  driving: Micros;
  charging: Micros;
  /** Longer than the 15 minutes that a car needs to fall asleep. */
  sleepPause: Micros;
  streamStale: Micros;
  /** The timeline's limit: polls further apart would cut a drive into pieces. */
  maxDriveSilence: Micros;
}

export interface Plan {
  mode: PollMode;
  /** When the next data call is due. Null when none is planned. */
  dueAt: Micros | null;
  reason: string;
}

const AWAKE_INTERVAL: Micros = 2 * MINUTE;
const KEPT_AWAKE_INTERVAL: Micros = 15 * MINUTE;
/** How long an idle car is watched before it is left to sleep. */
const WATCH: Micros = 4 * MINUTE;
/** A car that never sleeps gives no other chance to notice a dead stream. */
const STREAM_CHECK: Micros = 6 * HOUR;
const SESSION_RETRIES = 3;
const MAX_PAUSES = 3;

/** When the stream counts as stale if nothing more is heard. Null while its silence means nothing. */
function staleAt(car: PollMemory, streamedAt: Micros, { streamStale }: PollRules): Micros | null {
  if (car.streamMissed) return streamedAt;
  // A car that wakes connects and sends its fields.
  if (car.slept && streamedAt <= car.slept.from) return car.slept.to + streamStale;
  return isInSession(car.activity) ? streamedAt + streamStale : null;
}

function cadence(activity: Activity, rules: PollRules, slowdown: number): [PollMode, Micros, string] {
  switch (activity) {
    case 'driving': {
      const longest = Math.max(rules.driving, (rules.maxDriveSilence * 2) / 3);
      return ['driving', Math.min(rules.driving * slowdown, longest), 'The car is driving.'];
    }
    case 'fast_charging':
      return ['charging', Math.min(rules.charging, AWAKE_INTERVAL) * slowdown, 'The car is fast charging.'];
    case 'charging':
      return ['charging', rules.charging * slowdown, 'The car is charging.'];
    case 'attended':
      return ['awake', AWAKE_INTERVAL * slowdown, 'Someone is in the car, or it is preconditioning.'];
    case 'kept_awake':
      return [
        'awake',
        KEPT_AWAKE_INTERVAL * slowdown,
        'Sentry, climate keeping or an update keeps the car awake.',
      ];
    case 'idle':
      return ['awake', AWAKE_INTERVAL * slowdown, 'The car has just woken or parked, and may drive off.'];
  }
}

function planPolls(car: PollMemory, rules: PollRules, slowdown: number): Plan {
  const { polledAt, activity, failures } = car;
  if (polledAt === null) return { mode: 'awake', dueAt: car.listedSince, reason: 'The car has come online.' };
  const settle = (pauses: number, reason: string): Plan => ({
    mode: 'settling',
    dueAt: polledAt + Math.round(rules.sleepPause * Math.max(Math.min(pauses, MAX_PAUSES), slowdown)),
    reason,
  });
  if (failures > (isInSession(activity) ? SESSION_RETRIES : 0)) {
    return settle(failures, 'The last data call failed, so the car is left alone.');
  }
  const idleFor = polledAt - car.activitySince;
  if (activity === 'idle' && idleFor >= WATCH) {
    return settle(Math.ceil(idleFor / HOUR), 'The car is idle, and is left alone so that it can sleep.');
  }
  const [mode, interval, reason] = cadence(activity, rules, slowdown);
  return { mode, dueAt: polledAt + Math.round(interval), reason };
}

/** When to ask a car for data next, and why. Only a car that is listed as online is ever asked. */
export function plan(car: PollMemory, rules: PollRules, slowdown: number, now: Micros): Plan {
  const { listed, streamedAt } = car;
  if (listed === null) {
    return { mode: 'paused', dueAt: null, reason: "The vendor's vehicle list has not named the car." };
  }
  if (listed !== 'online') {
    const mode =
      listed === 'asleep' ? listed : stateOutOfReach(isInSession(car.activity), now - car.listedSince);
    return { mode, dueAt: null, reason: `The car is ${mode}. Only the vehicle list is watched.` };
  }
  const polls = planPolls(car, rules, slowdown);
  if (streamedAt === null) return polls;

  const stale = staleAt(car, streamedAt, rules);
  if (stale !== null && stale <= now) return { ...polls, reason: `The stream is stale. ${polls.reason}` };
  const check = Math.max(streamedAt, car.polledAt ?? 0) + STREAM_CHECK;
  return { mode: 'streaming', dueAt: stale ?? check, reason: 'The car streams its data.' };
}

/** Orders due cars for a budget that may not cover them all: drives, charges, then the longest wait. */
export function byUrgency(a: Plan, b: Plan): number {
  const rank = ({ mode }: Plan): number => (mode === 'driving' ? 0 : mode === 'charging' ? 1 : 2);
  return rank(a) - rank(b) || (a.dueAt ?? 0) - (b.dueAt ?? 0);
}
