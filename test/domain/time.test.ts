import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatTimestamp, parseTimestamp, toMicros } from '../../src/domain/time.js';

const NOON = Date.UTC(2024, 1, 29, 12) * 1000;

test.each([
  ['2024-02-29T12:00:00Z', NOON],
  ['2024-02-29t12:00:00z', NOON],
  ['2024-02-29 12:00:00+00:00', NOON],
  ['2024-02-29T17:30:00+05:30', NOON],
  ['2024-02-29T04:00:00-0800', NOON],
  ['2024-03-01T01:00:00+13:00', NOON],
  ['2024-02-29T12:00:00.5Z', NOON + 500_000],
  ['2024-02-29T12:00:00.123456999Z', NOON + 123_456],
])('reads %s', (text, time) => {
  expect(parseTimestamp(text)).toBe(time);
});

test.each([
  '',
  '2024-02-29',
  '2024-02-29T12:00:00',
  '2023-02-29T12:00:00Z',
  '2024-02-30T12:00:00Z',
  '2024-13-01T12:00:00Z',
  '2024-01-00T12:00:00Z',
  '2024-01-01T24:00:00Z',
  '2024-01-01T12:60:00Z',
  '2024-01-01T12:00:00+24:00',
  '0024-01-01T12:00:00Z',
  '2024-01-01T12:00:00Z\n',
])('refuses %j', (text) => {
  expect(parseTimestamp(text)).toBeNull();
  expect(() => toMicros(text)).toThrow(RangeError);
});

test('writes microseconds only when there are some', () => {
  expect(formatTimestamp(NOON)).toBe('2024-02-29T12:00:00.000Z');
  expect(formatTimestamp(NOON + 7)).toBe('2024-02-29T12:00:00.000007Z');
});

test('any time survives writing and reading', () => {
  const times = fc.integer({ min: 0, max: Date.UTC(2200, 0) * 1000 });
  fc.assert(
    fc.property(times, (time) => toMicros(formatTimestamp(time)) === time),
    { seed: 1 },
  );
});
