import { expect, test } from 'vitest';
import { addDays, isTimeZone, localClock, startOfDay } from '../../src/domain/calendar.js';
import { HOUR, toMicros } from '../../src/domain/time.js';

test.each([
  ['Europe/London', '2026-03-29', '2026-03-29T00:00:00Z', 23],
  ['Europe/London', '2026-10-25', '2026-10-24T23:00:00Z', 25],
  ['Asia/Kathmandu', '2024-02-29', '2024-02-28T18:15:00Z', 24],
  ['America/Sao_Paulo', '2018-11-04', '2018-11-04T03:00:00Z', 23],
  ['America/Sao_Paulo', '2018-02-17', '2018-02-17T02:00:00Z', 25],
  ['America/Havana', '2023-11-05', '2023-11-05T04:00:00Z', 25],
  ['Pacific/Apia', '2011-12-30', '2011-12-30T10:00:00Z', 0],
])('in %s, %s starts at %s and lasts %d hours', (zone, date, start, hours) => {
  expect(startOfDay(date, zone)).toBe(toMicros(start));
  expect(startOfDay(addDays(date, 1), zone)).toBe(toMicros(start) + hours * HOUR);
});

test('reads the local clock', () => {
  expect(localClock(toMicros('2026-10-03T23:30:00Z'), 'Europe/London')).toEqual({
    date: '2026-10-04',
    weekday: 7,
    minuteOfDay: 30,
  });
});

test('tells zones from other text', () => {
  expect(['UTC', 'Europe/Oslo', 'Mars/Olympus', ''].map(isTimeZone)).toEqual([true, true, false, false]);
});
