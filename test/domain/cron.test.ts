import { expect, test } from 'vitest';
import { MAX_ATTEMPTS, retryDelay } from '../../src/domain/backoff.js';
import { CronExpression, nextRun } from '../../src/domain/cron.js';
import { describeTotals } from '../../src/domain/digest.js';
import { formatTimestamp, SECOND, toMicros } from '../../src/domain/time.js';
import { unitsOf } from '../../src/domain/units.js';

test.each([
  ['30 2 * * *', '2026-03-28T12:00', ['03-29T01:30', '03-30T00:30']],
  ['30 2 * * *', '2026-03-29T01:10', ['03-29T01:30']],
  ['30 2,3 * * *', '2026-03-28T12:00', ['03-29T01:30', '03-30T00:30']],
  ['30 2 * * *', '2026-10-24T12:00', ['10-25T00:30', '10-26T01:30']],
  ['30 2 * * *', '2026-10-25T01:10', ['10-26T01:30']],
  ['*/30 * * * *', '2026-10-25T00:10', ['10-25T00:30', '10-25T01:00', '10-25T01:30', '10-25T02:00']],
  ['0 8 * * MON', '2026-03-23T07:00', ['03-30T06:00']],
])('%s in Oslo after %s UTC', (cron, start, expected) => {
  let time = toMicros(`${start}:00Z`);
  const runs = expected.map(() => {
    time = nextRun(cron, 'Europe/Oslo', time) ?? 0;
    return formatTimestamp(time).slice(5, 16);
  });
  expect(runs).toEqual(expected);
});

test.each(['', '* * * *', '* * * * * *', '61 * * * *', '0 0 30 2 *', '*/0 * * * *', '2027-01-01T00:00:00'])(
  'refuses "%s"',
  (cron) => expect(CronExpression.safeParse(cron).success).toBe(false),
);

test('retries back off to a ceiling, and end', () => {
  expect([1, 2, 3, 20].map(retryDelay)).toEqual([5, 10, 20, 900].map((seconds) => seconds * SECOND));
  expect(retryDelay(MAX_ATTEMPTS)).toBeNull();
});

test('a digest converts units and says what it does not know', () => {
  const totals = {
    drive_count: 2,
    distance_m: 16_093,
    energy_used_wh: null,
    charge_count: 2,
    energy_added_wh: 20_000,
    unpriced_charge_count: 1,
    costs: [{ currency: 'EUR', amount: 3 }],
  };
  expect(describeTotals(totals, unitsOf({ units: 'imperial' }))).toBe(
    '2 drives: 10.0 mi, unknown energy used. 2 charges: 20.0 kWh added, 3.00 EUR (1 charge without a price).',
  );
});
