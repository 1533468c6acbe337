import { describe, expect, test } from 'vitest';
import { MINUTE } from '../../../../src/domain/time.js';
import { Night, refusing, waitingNight } from './night.js';

/** As following the sun leaves it. */
function lowered(night: Night) {
  night.set('amps', 6);
  night.run = { ...night.run, amps: { before: 16, set: 6, sure: true, sentAt: null } };
  return night;
}

describe("the owner's start", () => {
  test('by "charge now" wins, and takes away the ends that would stop it', () => {
    const night = waitingNight({ cheap: [21, 3, 4] });
    expect(night.change({ asked: 'now' }).look()).toEqual(['read', 'start', 'unschedule']);
    expect(night.until('23:05')).toEqual([]);
    expect(night.car.level).toBe(80);
    expect(night.run.override).toBeNull();
  });

  test('by "charge now" has the full current', () => {
    const night = lowered(waitingNight());
    expect(night.change({ asked: 'now' }).look()).toEqual(['amps 16', 'start']);
  });

  test("in Tesla's app, or by their own schedule, wins until they go back to the plan", () => {
    const night = waitingNight().become('charging');
    expect(night.until('21:00')).toEqual([]);
    expect(night.decision.wish?.phase).toBe('overridden');
    expect(night.change({ asked: 'plan' }).look()).toEqual(['stop']);
  });

  test('wins in the minute after our stop', () => {
    const night = new Night();
    night.look();
    expect(night.become('charging').until('19:00')).toEqual([]);
  });

  test('wins when only a later poll shows it', () => {
    const night = new Night();
    night.heard = night.car;
    night.until('18:30');
    night.heard = night.become('charging').car;
    expect(night.look()).toEqual([]);
    expect(night.run.override).toBe('started');
  });

  test('is not the start that follows plugging in, nor that of our schedule', () => {
    const night = new Night({ car: { state: 'stopped' }, cheap: [22, 3, 4] });
    expect(night.look()).not.toContain('stop');
    expect(night.become('charging').look()).toEqual(['stop']);
    night.until('22:30');
    expect(night.decision.wish?.phase).toBe('charging');
  });
});

describe("the owner's stop", () => {
  function stoppedAt(time: string) {
    const night = new Night();
    night.until(time);
    return night.become('stopped');
  }

  test('holds for an hour, and they are told when charging goes on', () => {
    const night = stoppedAt('02:00');
    expect(night.until('02:01')).toEqual([]);
    expect(night.until('02:59')).toEqual(['schedule 03:00-']);
    const message =
      'Charging was stopped. To reach 80% by 07:00 it starts again at 03:00, unless you turn the plan off.';
    expect(night.told).toEqual([{ code: 'stopped', message }]);
    night.until('07:00');
    expect(night.car.level).toBe(80);
  });

  test('is final the second time, until the deadline has passed', () => {
    const night = stoppedAt('02:00');
    night.until('03:10');
    expect(night.become('stopped').until('06:59')).toEqual([]);
    expect(night.codesTold).toEqual(['stopped', 'at_risk']);
    expect(night.until('07:01')).toEqual(['read', 'schedule 01:00-']);
  });

  test('on the way to unplugging is not answered', () => {
    const night = stoppedAt('02:00');
    night.until('02:01');
    expect(night.become('unplugged').look()).toEqual(['limit 90', 'unschedule']);
    expect(night.told).toEqual([]);
  });

  test('of their own start goes back to the plan without a word', () => {
    const night = waitingNight().become('charging');
    night.until('20:30');
    expect(night.become('stopped').until('07:00')).toEqual([]);
    expect(night.car.level).toBe(80);
    expect(night.told).toEqual([]);
  });
});

describe("the owner's settings", () => {
  test('a new limit becomes the target, and is kept', () => {
    const night = waitingNight().set('limit', 100);
    expect(night.until('07:00').filter((step) => step.startsWith('limit'))).toEqual([]);
    expect(night.car.level).toBe(100);
    expect(night.become('unplugged').look()).toEqual(['unschedule']);
  });

  test('a new target of the plan outranks that limit, which is then the one to restore', () => {
    const night = waitingNight().set('limit', 100);
    night.look();
    expect(night.change({ goal: { ...night.run.goal, targetLevel: 70 } }).look()).toContain('limit 70');
    expect(night.become('unplugged').look()).toContain('limit 100');
  });

  test('a new current is kept, and planned with', () => {
    const night = lowered(waitingNight()).set('amps', 8);
    expect(night.until('07:00').filter((step) => step.startsWith('amps'))).toEqual([]);
    expect(night.car.level).toBe(80);
    expect(night.become('unplugged').look()).not.toContain('amps 16');
  });

  test('a report from before our command is not taken for one', () => {
    const night = new Night();
    night.answer = refusing('limit', 'ignored');
    night.look();
    expect(night.run).toMatchObject({ ownLimit: false, limit: { before: 90, set: 80 } });
  });
});

describe('undoing', () => {
  test('at unplugging restores the current and the limit, and removes the schedules', () => {
    const night = lowered(waitingNight({ cheap: [22, 3, 4] })).become('unplugged');
    expect(night.look()).toEqual(['amps 16', 'limit 90', 'unschedule', 'unschedule']);
    expect(night.schedules.size).toBe(0);
    expect(night.finished).toBe(true);
    expect(night.told).toEqual([]);
  });

  test('at turning off starts a car that we stopped, before its schedule goes', () => {
    const night = waitingNight().change(null);
    night.answer = refusing('start', 'failed', 1);
    expect(night.look()).toEqual(['limit 90', 'start']);
    expect(night.until('20:02')).toEqual(['start', 'unschedule']);
    expect(night.car.state).toBe('charging');
    expect(night.finished).toBe(true);
  });

  test('starts no car that we did not stop, or that is somewhere else by now', () => {
    const waiting = new Night({ car: { state: 'stopped' } });
    waiting.look();
    expect(waiting.change(null).look()).toEqual(['limit 90', 'unschedule']);
    const moved = waitingNight().report({ position: { latitude: 48, longitude: 11 } });
    expect(moved.change(null).look()).toEqual(['limit 90', 'unschedule']);
  });

  test('covers commands whose answer was lost', () => {
    const night = new Night();
    night.answer = () => 'lost';
    expect(night.look()).toEqual(['limit 80', 'schedule 01:00-']);
    night.answer = () => 'done';
    expect(night.become('unplugged').look()).toEqual(['limit 90', 'unschedule']);
  });

  test('is tried for some hours on a car out of reach, and then left to the owner', () => {
    const night = waitingNight().become('unplugged');
    night.answer = () => 'failed';
    expect(night.until('07:00')).toEqual(Array(6).fill('limit 90'));
    expect(night.finished).toBe(true);
    expect(night.told.map(({ message }) => message)).toEqual([
      "Voltrail could not undo what the charge plan set. In Tesla's app, set the charge limit back to 90% and remove the plan's one-time charging schedules.",
    ]);
  });

  test('goes on past a refusal', () => {
    const night = waitingNight().become('unplugged');
    night.answer = refusing('limit');
    expect(night.look()).toEqual(['limit 90', 'unschedule']);
    expect(night.codesTold).toEqual(['not_undone']);
  });

  test('waits out a suspension, and may spend the reserve', () => {
    const night = waitingNight().become('unplugged');
    night.barred = 'suspended';
    night.budget.leftUsd = 0.03;
    expect(night.until('21:00')).toEqual([]);
    night.barred = null;
    expect(night.look()).toEqual(['limit 90', 'unschedule']);
    expect(night.run.endedAt).toBe(night.now - 60 * MINUTE);
  });
});
