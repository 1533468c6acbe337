import { MINUTE, type Micros } from '../time.js';
import { type Activity, isInSession } from './activity.js';

export type ListedState = 'online' | 'asleep' | 'offline';

/** Some cars report sleep as offline. A shorter absence is only a weak connection. */
const OFFLINE_AS_SLEEP: Micros = 10 * MINUTE;

/** All that polling knows about one car. It is stored as JSON. */
export interface PollMemory {
  /** Null while Tesla's list does not name the car. */
  listed: ListedState | null;
  listedSince: Micros;
  /** The latest sleep that has ended. */
  slept: { from: Micros; to: Micros } | null;
  activity: Activity;
  activitySince: Micros;
  polledAt: Micros | null;
  /** Data calls in a row that brought no data. */
  failures: number;
  /** Why the latest call failed. */
  problem: string | null;
  /** The time of the newest signal that polling wrote. Anything newer came from the stream. */
  wroteUpTo: Micros;
  streamedAt: Micros | null;
  /** A poll found what the stream should have told. */
  streamMissed: boolean;
}

export const UNSEEN_CAR: PollMemory = {
  listed: null,
  listedSince: 0,
  slept: null,
  activity: 'idle',
  activitySince: 0,
  polledAt: null,
  failures: 0,
  problem: null,
  wroteUpTo: 0,
  streamedAt: null,
  streamMissed: false,
};

export function afterListing(car: PollMemory, listed: ListedState | null, now: Micros): PollMemory {
  if (listed === car.listed) return car;
  const next = { ...car, listed, listedSince: now };
  const hasSlept =
    car.listed === 'asleep' || (car.listed === 'offline' && now - car.listedSince >= OFFLINE_AS_SLEEP);
  if (!hasSlept) return next;
  const slept = { from: car.listedSince, to: now };
  return { ...next, slept, activity: 'idle', activitySince: now, polledAt: null, failures: 0 };
}

/** A call counts as a failure until its data has come. */
export function afterAsking(car: PollMemory, now: Micros): PollMemory {
  return { ...car, polledAt: now, failures: car.failures + 1 };
}

export function afterData(car: PollMemory, activity: Activity, hasMoved: boolean, now: Micros): PollMemory {
  const isNews = activity !== car.activity || hasMoved || car.activitySince === 0;
  return {
    ...car,
    activity,
    activitySince: isNews ? now : car.activitySince,
    failures: 0,
    problem: null,
    streamMissed: car.streamedAt !== null && (car.streamMissed || hasMoved || isInSession(activity)),
  };
}

export function afterStreaming(car: PollMemory, at: Micros, activity: Activity): PollMemory {
  return { ...car, streamedAt: at, streamMissed: false, activity, activitySince: at, failures: 0 };
}
