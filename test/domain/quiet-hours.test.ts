import { expect, test } from 'vitest';
import { quietUntil } from '../../src/domain/quiet-hours.js';
import { toMicros } from '../../src/domain/time.js';

test.each([
  ['before the start', '22:00', '07:00', '2026-01-10T20:59:59Z', null],
  ['at the start', '22:00', '07:00', '2026-01-10T21:00:00Z', '2026-01-11T06:00:00Z'],
  ['at the end', '22:00', '07:00', '2026-01-11T06:00:00Z', null],
  ['within one day', '13:00', '14:07', '2026-01-11T12:10:30Z', '2026-01-11T13:07:00Z'],
  ['a short night', '22:00', '07:00', '2026-03-28T22:00:00Z', '2026-03-29T05:00:00Z'],
  ['a long night', '22:00', '07:00', '2026-10-24T22:00:00Z', '2026-10-25T06:00:00Z'],
  ['an end that the clocks skip', '22:00', '02:30', '2026-03-28T22:00:00Z', '2026-03-29T01:00:00Z'],
])('quiet hours in Berlin: %s', (_name, start, end, now, until) => {
  expect(quietUntil({ start, end }, 'Europe/Berlin', toMicros(now))).toBe(until && toMicros(until));
});
