import { expect, test } from 'vitest';
import { cronOf, describeCron, describeTime, scheduleValues } from '../../clients/web/src/kit/schedule.js';
import { nextRun } from '../../src/domain/cron.js';

const runs = (cron: string) => {
  let at = 0;
  return Array.from({ length: 8 }, () => (at = nextRun(cron, 'UTC', at)));
};

test.each([
  ['15 7 * * 1-5', 'weekdays'],
  ['0 23 * * *', 'daily'],
  ['5 0 * * SAT,sun', 'weekends'],
  ['0 8 * * FRI-SUN', 'days'],
  ['0 8 * * 0-2', 'days'],
  ['0 8 * * 7', 'days'],
  ['30 6 15 * *', 'monthly'],
  ['0 8 1 * 1', 'cron'],
  ['0 8 * * 1#2', 'cron'],
  ['0 8 * 1 *', 'cron'],
  ['*/15 * * * *', 'cron'],
])('%s opens as %s, and saves as the same runs', (cron, repeat) => {
  const values = scheduleValues(cron);
  expect(values.repeat).toBe(repeat);
  expect(runs(cronOf(values))).toEqual(runs(cron));
});

test.each([
  ['15 7 * * MON-FRI', `On weekdays at ${describeTime('07:15')}`],
  ['0 8,20 * * 1,3', `On Mon and Wed at ${describeTime('08:00')} and ${describeTime('20:00')}`],
  ['0 0 1 1 *', `On day 1 of January at ${describeTime('00:00')}`],
  ['*/15 * * * *', 'Every 15 minutes'],
  ['0 */6 * * 6,0', 'Every 6 hours on weekends'],
  ['*/7 * * * *', 'On the schedule “*/7 * * * *”'],
  ['0 8 1 * 1', 'On the schedule “0 8 1 * 1”'],
])('%s reads %s', (cron, words) => expect(describeCron(cron)).toBe(words));
