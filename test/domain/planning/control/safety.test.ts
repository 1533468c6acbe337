import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  afterRestore,
  beginRun,
  carZoneOf,
  intend,
  isOver,
  settle,
  summaryOf,
} from '../../../../src/domain/planning/control/index.js';
import { formatTimestamp, HOUR, MINUTE } from '../../../../src/domain/time.js';
import { type Answer, HOME, Night, refusing, waitingNight } from './night.js';

const codes = (night: Night) => night.decision.problems.map(({ code }) => code);

describe("the car's own schedule", () => {
  test('is confirmed before the stop, and nothing more is sent all night', () => {
    const night = new Night();
    expect(night.look()).toEqual(['limit 80', 'schedule 01:00-', 'stop']);
    expect(night.until('07:00')).toEqual([]);
    expect(night.car).toMatchObject({ state: 'complete', level: 80 });
    expect(night.told).toEqual([]);
  });

  test('is given from the last window to the first, and charges the car with the server down', () => {
    const night = new Night({ cheap: [22, 1, 4] });
    expect(night.look()).toEqual([
      'limit 80',
      'schedule 04:00-',
      'schedule 01:00-02:00',
      'schedule 22:00-23:00',
      'stop',
    ]);
    night.serverUp = false;
    night.until('03:00');
    expect(night.car.level).toBeCloseTo(70);
    night.serverUp = true;
    expect(night.until('07:00')).toEqual([]);
    expect(night.car.level).toBeCloseTo(80);
    expect(night.told).toEqual([]);
  });

  test('holds at most six windows, however jagged the prices', () => {
    const night = new Night({
      car: { level: 0 },
      goal: { readyBy: '17:00' },
      cheap: [19, 21, 23, 1, 3, 5, 7, 9],
    });
    night.change({ windowFee: 0 }).look();
    expect(night.schedules.size).toBeGreaterThan(0);
    expect(night.schedules.size).toBeLessThanOrEqual(6);
  });

  test('moves with one command when the prices change', () => {
    const night = waitingNight();
    expect(night.cheapAt([22, 23, 0]).look()).toEqual(['read', 'schedule 22:00-']);
    expect(night.schedules.size).toBe(1);
  });

  test('is rebuilt only while the car charges, if one command cannot do it', () => {
    const night = waitingNight({ cheap: [22, 3, 4] });
    expect(night.cheapAt([21, 0, 1]).look()).toEqual([
      'read',
      'start',
      'unschedule',
      'schedule 00:00-',
      'schedule 21:00-22:00',
      'stop',
    ]);
    expect(night.run.override).toBeNull();
  });

  test('stays until the car charges, when the new plan begins at once', () => {
    const night = waitingNight();
    expect(night.cheapAt([20, 4, 5]).look()).toEqual(['read', 'start', 'schedule 04:00-']);
  });

  test('meets the target whichever commands fail, and whenever the server dies for good', () => {
    const hours = fc.uniqueArray(fc.constantFrom(19, 20, 21, 22, 23, 0, 1, 2, 3, 4, 5, 6), { maxLength: 5 });
    const answer = fc.constantFrom<Answer>(
      'done',
      'done',
      'done',
      'done',
      'failed',
      'refused',
      'unknown',
      'lost',
    );
    const nights = fc.record({
      first: hours,
      second: hours,
      changeAt: fc.constantFrom('18:10', '20:30', '23:20', '02:05'),
      answers: fc.array(answer, { minLength: 1, maxLength: 20, size: 'max' }),
    });
    const property = fc.property(nights, ({ first, second, changeAt, answers }) => {
      const night = new Night({ cheap: first });
      const left = [...answers];
      night.answer = () => {
        night.serverUp = left.length > 1;
        return left.shift() ?? 'done';
      };
      night.until(changeAt);
      night.cheapAt(second).until('07:00');
      // The car does not start for its last point.
      expect(night.car.level).toBeGreaterThanOrEqual(79);
    });
    fc.assert(property, { seed: 21, numRuns: 120 });
  });

  test('names no time in the hour that the clocks repeat', () => {
    const start = '2026-10-24T18:00:00Z';
    const night = new Night({
      start,
      goal: { zone: 'Europe/Berlin' },
      cheap: [23, 0, 4],
      car: { level: 50 },
    });
    // From 00:00 to 02:00 UTC, Berlin's clocks show 02:00 to 03:00 twice.
    expect(night.look()).toEqual(['limit 80', 'schedule 04:00-', 'schedule 23:00-02:00', 'stop']);
    expect(formatTimestamp(night.run.readyBy)).toBe('2026-10-25T06:00:00.000Z');
    const other = new Night({ start, goal: { zone: 'Europe/Berlin' }, cheap: [1, 2, 3] });
    expect(other.look()).toEqual(['limit 80', 'schedule 23:59-', 'stop']);
    expect(other.until('06:00')).toEqual([]);
    expect(other.car.level).toBe(80);
  });

  test.each([
    ['UTC', 40.7, -74, 'America/New_York'],
    ['UTC', 52.5, 13.4, 'Europe/Berlin'],
    ['Europe/Berlin', 40.7, -74, 'America/New_York'],
    ['America/Chicago', 40.7, -74, 'America/Chicago'],
  ])('of an owner in %s, at %d, %d, goes by %s', (zone, latitude, longitude, expected) => {
    const { run } = new Night({ goal: { zone } });
    expect(carZoneOf({ ...run, spot: { latitude, longitude } })).toBe(expected);
  });

  test('has no end that is a day after its start', () => {
    const night = new Night({
      car: { level: 20, amps: { value: 3, at: 0 } },
      goal: { weekdays: [4] },
    });
    const prices = night.task?.prices.map((hour, index) => {
      const cheap = (index >= 2 && index < 28) || index >= 40;
      return { ...hour, perKwh: cheap ? (index < 28 ? 0.1 : 0.2) : 0.4 };
    });
    expect(night.change({ prices }).look()).toEqual(['read', 'limit 80', 'schedule 20:00-', 'stop']);
    expect(night.run.windows).toHaveLength(2);
  });

  test.each([
    ['busy', 1],
    ['schedule_not_found', 0],
  ])('is in doubt after a lost answer, and a removal refused as %s leaves %d', (error, left) => {
    const { run, now } = waitingNight();
    const step = { kind: 'unschedule', id: run.schedules[0]?.id ?? 0 } as const;
    const lost = settle(intend(run, step), { result: 'unknown' }, now);
    expect(settle(intend(lost, step), { result: 'refused', error }, now).schedules).toHaveLength(left);
  });

  test('is sent again in a new time zone, and after a restore', () => {
    const night = waitingNight();
    night.change({ goal: { ...night.run.goal, zone: 'Europe/London' } });
    expect(night.look()).toEqual(['read', 'schedule 01:00-']);
    night.schedules.set(86_000_005, { from: night.now + 6 * HOUR, to: night.now + 7 * HOUR });
    night.run = afterRestore(night.run);
    expect(night.look().slice(-2)).toEqual(['schedule 01:00-', 'stop']);
    expect(night.schedules.size).toBe(1);
  });
});

describe('a car is left charging', () => {
  test('when its software has no schedules', () => {
    const night = new Night();
    night.answer = refusing('schedule', 'impossible');
    expect(night.until('19:00')).toEqual(['limit 80', 'schedule 01:00-']);
    expect(night.car.state).toBe('charging');
    expect(night.decision.problems[0]).toEqual({
      code: 'no_schedule',
      message: 'The car took no schedule, so charging is not paused. It was impossible.',
    });
  });

  test.each(['refused', 'failed', 'unknown', 'lost'] as const)(
    'until a schedule that was %s is confirmed',
    (answer) => {
      const night = new Night();
      night.answer = refusing('schedule', answer, 1);
      expect(night.look()).toEqual(['limit 80', 'schedule 01:00-']);
      expect(night.until('18:02')).toEqual(['schedule 01:00-', 'stop']);
      expect(night.schedules.size).toBe(1);
    },
  );

  test('and is started again, when a waiting car will not take the schedule that it now needs', () => {
    const night = waitingNight({ cheap: [4, 5, 6] });
    night.answer = refusing('schedule');
    night.change({ goal: { ...night.run.goal, targetLevel: 100 } });
    expect(night.look().at(-1)).toBe('start');
  });

  test('when it refuses to give up an end that would cut the new plan short', () => {
    const night = waitingNight({ cheap: [22, 3, 4] });
    night.answer = refusing('unschedule');
    expect(night.cheapAt([21, 0, 1]).look()).toEqual(['read', 'start', 'unschedule']);
    expect(night.car.state).toBe('charging');
  });

  test.each(['failed', 'unknown'] as const)('until a higher limit that was %s is confirmed', (answer) => {
    const night = new Night({ goal: { targetLevel: 100 } });
    night.answer = refusing('limit', answer, 1);
    expect(night.look()).not.toContain('stop');
    expect(night.until('18:02')).toEqual(['limit 100', 'stop']);
  });

  test('when the budget could not undo a stop, with a reserve for every other car', () => {
    const night = new Night();
    night.budget = { ...night.budget, leftUsd: 0.1, otherRuns: 1 };
    expect(night.look()).toEqual([]);
    expect(codes(night)).toEqual(['budget']);
    night.budget.otherRuns = 0;
    expect(night.look()).toContain('stop');
  });

  test('when calls to Tesla are suspended', () => {
    const night = new Night();
    night.barred = 'suspended';
    expect(night.until('18:30')).toEqual([]);
    expect(codes(night)).toEqual(['suspended']);
    night.barred = null;
    expect(night.until('18:45')).toContain('stop');
  });

  test('when there are no prices', () => {
    const night = new Night().change({ prices: [] });
    expect(night.until('19:00')).toEqual(['limit 80']);
    expect(codes(night)).toEqual(['no_prices']);
    night.until('07:00');
    expect(night.car.level).toBe(80);
  });

  test('when it gives no level, even when asked', () => {
    const night = new Night({ car: { level: null } });
    expect(night.until('23:00')).toEqual(['read', 'limit 80']);
    expect(codes(night)).toEqual(['no_data']);
  });

  test('until it is above its minimum', () => {
    const night = new Night({ car: { level: 20 }, goal: { minLevel: 30, targetLevel: 60 } });
    expect(night.look()).toEqual(['limit 60', 'schedule 01:00-']);
    expect(night.decision.wish?.phase).toBe('minimum');
    expect(night.until('23:00')).toEqual(['stop']);
    expect(night.car.level).toBeGreaterThan(30);
    expect(night.car.level).toBeLessThan(34);
  });
});

describe('the start', () => {
  test('is made by command when the car ignores its schedule', () => {
    const night = waitingNight();
    night.schedules.clear();
    expect(night.until('01:02')).toEqual([]);
    expect(night.until('01:03')).toEqual(['read', 'start']);
    night.until('07:00');
    expect(night.car.level).toBe(80);
    expect(night.told).toEqual([]);
  });

  test('is reported once, within five minutes, when it does not come, and tried only so often', () => {
    const night = waitingNight().become('no_power');
    night.until('01:04');
    expect(night.told).toEqual([]);
    night.until('01:05');
    const message =
      'The car should be charging to reach 80% by 07:00, and is not. The charger gives no power.';
    expect(night.told).toEqual([{ code: 'not_started', message }]);
    expect(night.until('20:00').filter((step) => step === 'start').length).toBeLessThanOrEqual(5);
    expect(night.codesTold).toEqual(['not_started', 'at_risk']);
  });

  test('is not believed for being confirmed', () => {
    const night = waitingNight();
    night.schedules.clear();
    night.answer = refusing('start', 'ignored');
    night.until('01:10');
    expect(night.codesTold).toEqual(['not_started']);
  });

  test('is not sent past the budget, and the owner is told', () => {
    const night = waitingNight();
    night.schedules.clear();
    night.budget.leftUsd = 0;
    expect(night.until('01:10')).toEqual([]);
    expect(night.codesTold).toEqual(['not_started']);
  });

  test('is checked by asking a car that does not stream', () => {
    const night = new Night();
    night.heard = night.car;
    expect(night.until('01:10')).toEqual(['limit 80', 'schedule 01:00-', 'stop', 'read']);
    expect(night.run.override).toBeNull();
    expect(night.until('07:00').filter((step) => step !== 'read')).toEqual([]);
    expect(night.decision.wish?.phase).toBe('done');
    expect(night.told).toEqual([]);
  });
});

describe('old news', () => {
  test('is checked before anything is set, so a car that has left is not touched', () => {
    const night = new Night();
    night.heard = { ...night.car, heardAt: night.now - HOUR };
    night.become('unplugged');
    expect(night.look()).toEqual(['read']);
    expect(night.finished).toBe(true);
  });

  test('of a setting that the car does not stream is asked for once', () => {
    const night = new Night({ car: { amps: { value: 16, at: 0 } } });
    expect(night.until('07:00')).toEqual(['read', 'limit 80', 'schedule 01:00-', 'stop']);
  });

  test('stops nothing when the car cannot be asked', () => {
    const night = new Night();
    night.heard = { ...night.car, heardAt: night.now - HOUR };
    night.answer = refusing('read', 'failed');
    expect(night.until('00:00')).toEqual(Array(6).fill('read'));
  });

  test('does not hide a trip, whose run hands on what it set', () => {
    const { run, car, now } = waitingNight();
    const back = { ...car, odometerM: 9000 };
    expect([isOver(run, car), isOver(run, back)]).toEqual([false, true]);
    const next = beginRun(now, run.goal, back, HOME, run);
    expect(next).toMatchObject({ limit: { before: 90 }, schedules: [{ sure: false }] });
  });
});

describe('the deadline', () => {
  test('is held when a late plug-in misses it, and the owner is told at once', () => {
    const night = new Night({ start: '2026-02-03T05:30:00Z', cheap: [12, 13, 14] });
    expect(night.look()).toEqual(['limit 80']);
    const message = 'There is too little time to reach 80% by 07:00. It should get there at about 08:30.';
    expect(night.until('08:35')).toEqual([]);
    expect(night.told).toEqual([{ code: 'at_risk', message }]);
    expect(night.car.level).toBe(80);
    expect(formatTimestamp(night.run.readyBy)).toBe('2026-02-04T07:00:00.000Z');
  });

  test('moves on for a car that stays plugged in, which is charged again once it has lost enough', () => {
    const night = new Night();
    night.until('12:00');
    expect(night.report({ level: 78 }).until('12:00')).toEqual([]);
    expect(night.report({ level: 70 }).look()).toEqual(['schedule 01:00-']);
    night.until('07:00');
    expect(night.car.level).toBe(80);
    expect(night.schedules.size).toBe(1);
    expect(night.told).toEqual([]);
  });

  test('may be days away', () => {
    const night = new Night({ start: '2026-02-06T18:00:00Z', goal: { weekdays: [1, 2, 3, 4, 5] } });
    const sunday = night.now + 43 * HOUR;
    const prices = night.task?.prices.map((hour) => ({ ...hour, perKwh: hour.from >= sunday ? 0.1 : 0.4 }));
    expect(night.change({ prices }).look()).toEqual(['limit 80', 'schedule 13:00-', 'stop']);
    const outlook = { phase: 'waiting', windows: night.run.windows, reachable: true } as const;
    expect(summaryOf(outlook, night.run, night.now)).toBe(
      'Charging starts at 13:00 on Sunday, to reach 80% by 07:00 on Monday.',
    );
    expect([night.until('18:00'), night.until('18:00')].flat()).toEqual([]);
    expect(night.car.level).toBe(80);
  });

  test("is met at the owner's lower current, which is not raised", () => {
    const night = new Night({ car: { amps: { value: 8, at: 0 } }, cheap: [3, 4, 5, 6] });
    expect(night.until('07:00').filter((step) => step.startsWith('amps'))).toEqual([]);
    expect(night.car.level).toBe(80);
    expect(night.car.since).toBeLessThanOrEqual(night.now - 10 * MINUTE);
  });
});
