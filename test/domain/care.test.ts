import { expect, it } from 'vitest';
import { forecastLease } from '../../src/domain/care/lease.js';
import { afterService, standingOf } from '../../src/domain/care/reminders.js';
import { addMonths } from '../../src/domain/months.js';
import { DAY } from '../../src/domain/time.js';

const none = { due_on: null, due_odometer_m: null, every_months: null, every_m: null };
const blank = { ...none, notice_days: null, notice_m: null, done: false };

it('adds months without running into the next one', () => {
  expect([addMonths('2026-01-31', 1), addMonths('2024-02-29', 12), addMonths('2026-11-15', 14)]).toEqual([
    '2026-02-28',
    '2025-02-28',
    '2028-01-15',
  ]);
});

it('takes a reminder as due by whichever comes first, and an unknown odometer as neither', () => {
  const reminder = { ...blank, due_on: '2026-03-10', due_odometer_m: 5000, notice_days: 2 };
  const statusAt = (day: string, odometer: number | null) => standingOf(reminder, day, odometer).status;
  expect([
    statusAt('2026-03-07', null),
    statusAt('2026-03-08', 4999),
    statusAt('2026-03-10', null),
    statusAt('2026-03-01', 5000),
  ]).toEqual(['upcoming', 'soon', 'due', 'due']);
});

it('moves a reminder on from where it was due when the odometer is unknown', () => {
  const reminder = { ...blank, due_on: '2026-03-10', due_odometer_m: 5000, every_m: 1000 };
  expect(afterService(reminder, { done_on: '2026-03-01', odometer_m: null })).toEqual({
    done: false,
    due_on: null,
    due_odometer_m: 6000,
  });
});

it('forecasts a lease only from what is known', () => {
  const terms = { from: DAY, to: 101 * DAY, allowance_m: 1_000_000, excess_price_per_km: 0.1 };
  const after = (days: number, odometer: number, start: number | null = 0, changes = {}) =>
    forecastLease(
      { ...terms, ...changes },
      { start, latest: { odometer, at: (1 + days) * DAY } },
      (1 + days) * DAY,
    );
  expect(after(50, 600_000)).toMatchObject({ forecast_m: 1_200_000, excess_m: 200_000, excess_cost: 20 });
  expect(after(50, 100_000)).toMatchObject({ excess_m: 0, excess_cost: 0, allowed_so_far_m: 500_000 });
  expect(after(150, 900_000)).toMatchObject({ forecast_m: 900_000, remaining_m: 100_000 });
  expect(after(50, 600_000, 0, { excess_price_per_km: null }).excess_cost).toBeNull();
  const unknown = [after(-1, 5), after(50, 5, null), after(50, 5, 10), after(13, 5)];
  expect(unknown.map(({ reason, excess_cost, forecast_m }) => [reason, excess_cost, forecast_m])).toEqual(
    ['not_begun', 'no_start_odometer', 'no_odometer', 'too_early'].map((reason) => [reason, null, null]),
  );
});
