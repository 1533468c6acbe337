import { describe, expect, test } from 'vitest';
import {
  type Activity,
  afterAsking,
  afterData,
  afterListing,
  afterStreaming,
  byUrgency,
  type PollMemory,
  paceOf,
  plan,
  UNSEEN_CAR,
} from '../../../src/domain/polling/index.js';
import { DAY, HOUR, MINUTE, toMicros } from '../../../src/domain/time.js';

const START = toMicros('2026-04-01T00:00:00Z');
const RULES = {
  driving: MINUTE,
  charging: 10 * MINUTE,
  sleepPause: 21 * MINUTE,
  streamStale: 15 * MINUTE,
  maxDriveSilence: 15 * MINUTE,
};
const at = (minutes: number) => START + minutes * MINUTE;
const online = afterListing(UNSEEN_CAR, 'online', START);
const polled = (car: PollMemory, activity: Activity, minutes: number, hasMoved = false) =>
  afterData(afterAsking(car, at(minutes)), activity, hasMoved, at(minutes));
const planAt = (car: PollMemory, minutes: number, slowdown = 1) => plan(car, RULES, slowdown, at(minutes));

describe('a polled car', () => {
  test('is watched briefly when idle, then left alone for longer than it needs to sleep', () => {
    const parked = polled(online, 'idle', 0);
    expect(planAt(parked, 0)).toMatchObject({ mode: 'awake', dueAt: at(2) });
    expect(planAt(polled(parked, 'idle', 4), 4)).toMatchObject({ mode: 'settling', dueAt: at(25) });
  });

  test('is not asked while asleep, and at once when it wakes', () => {
    const asleep = afterListing(polled(online, 'idle', 0), 'asleep', at(15));
    expect(planAt(asleep, 600)).toMatchObject({ mode: 'asleep', dueAt: null });
    expect(planAt(afterListing(asleep, 'online', at(16)), 16).dueAt).toBe(at(16));
  });

  test('is asleep when listed offline, unless it was lost in a session or stays away for days', () => {
    const lost = (activity: Activity) => afterListing(polled(online, activity, 0), 'offline', at(15));
    expect(planAt(lost('idle'), 600)).toMatchObject({ mode: 'asleep', dueAt: null });
    expect(planAt(lost('idle'), 15 + 3 * 24 * 60).mode).toBe('offline');
    expect(planAt(lost('driving'), 16)).toMatchObject({ mode: 'offline', dueAt: null });
    expect(planAt(lost('charging'), 16).mode).toBe('offline');
  });

  test('keeps its pause through a short time offline', () => {
    const refused = afterAsking(online, START);
    const back = afterListing(afterListing(refused, 'offline', at(1)), 'online', at(2));
    expect(planAt(back, 2)).toMatchObject({ mode: 'settling', dueAt: at(21) });
  });

  test('is asked again after a failure in a drive', () => {
    expect(planAt(afterAsking(polled(online, 'driving', 0), at(1)), 1).dueAt).toBe(at(2));
  });

  test('is slowed by the budget, but not until its drive falls apart', () => {
    const driving = polled(online, 'driving', 0);
    expect([3, 20].map((slowdown) => planAt(driving, 0, slowdown).dueAt)).toEqual([at(3), at(10)]);
  });

  test('gives way to cars that drive or charge', () => {
    const plans = (['idle', 'charging', 'driving'] as const).map((doing, minutes) =>
      planAt(polled(online, doing, minutes * 10), 60),
    );
    expect(plans.sort(byUrgency).map(({ mode }) => mode)).toEqual(['driving', 'charging', 'awake']);
  });
});

describe('a streaming car', () => {
  const parked = afterStreaming(online, START, 'idle');

  test('is not stale for being parked and silent', () => {
    expect(planAt(parked, 300)).toMatchObject({ mode: 'streaming', dueAt: START + 6 * HOUR });
    expect(planAt(polled(parked, 'idle', 360), 360)).toMatchObject({ mode: 'streaming', dueAt: at(720) });
  });

  test('is polled when it falls silent in a drive, until it streams again', () => {
    const driving = afterStreaming(online, START, 'driving');
    expect(planAt(driving, 14)).toMatchObject({ mode: 'streaming', dueAt: at(15) });
    const stale = polled(driving, 'driving', 15);
    expect(planAt(stale, 15)).toMatchObject({ mode: 'driving', dueAt: at(16) });
    expect(planAt(afterStreaming(stale, at(16), 'driving'), 16).mode).toBe('streaming');
  });

  test('is polled when it wakes without a word', () => {
    const woken = afterListing(afterListing(parked, 'asleep', at(20)), 'online', at(100));
    expect(planAt(woken, 114).mode).toBe('streaming');
    expect(planAt(woken, 115).reason).toMatch(/stale/);
  });

  test('is polled once a check finds that it has moved', () => {
    expect(planAt(polled(parked, 'idle', 360, true), 360).reason).toMatch(/stale/);
  });
});

describe('the pace', () => {
  const month = { budgetUsd: 10, monthStart: START, monthEnd: START + 30 * DAY };

  test('is full while spending follows the calendar', () => {
    const pace = paceOf({ ...month, spentUsd: 4 }, 0.002, START + 15 * DAY);
    expect(pace).toMatchObject({ slowdown: 1, outgrown: false });
  });

  test('holds a fleet that takes every call it may under the budget, and lasts to the last day', () => {
    let spentUsd = 0;
    const callsByDay = Array.from({ length: 30 }, (_, day) => {
      const { calls } = paceOf({ ...month, spentUsd }, 0.002, START + (day + 1) * DAY);
      spentUsd += calls * 0.002;
      return calls;
    });
    expect(spentUsd).toBeLessThanOrEqual(9.5);
    expect(Math.min(...callsByDay)).toBeGreaterThan(140);
    expect(paceOf({ ...month, spentUsd }, 0.002, month.monthEnd).outgrown).toBe(true);
  });

  test('allows nothing on a budget of zero', () => {
    expect(paceOf({ ...month, budgetUsd: 0, spentUsd: 0 }, 0.002, START).calls).toBe(0);
  });
});
