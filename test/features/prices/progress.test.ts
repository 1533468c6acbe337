import { expect, test } from 'vitest';
import { type Span, without } from '../../../src/domain/tariffs/market.js';
import { DAY, HOUR, MINUTE, toMicros } from '../../../src/domain/time.js';
import {
  afterAnswer,
  afterFailure,
  NO_PROGRESS,
  nextLook,
  nextStretch,
  reopened,
} from '../../../src/features/prices/fetching/progress.js';

const day = (count: number) => toMicros('2026-03-20T00:00:00Z') + count * DAY;
const START = day(0.5);
const LIMITS = { longestSpan: 10 * DAY, every: HOUR, reach: null as number | null };

/** Asks a source that knows the days up to today's, but for its holes, as the job would. */
function run({
  days = 0,
  firstCharge = null as number | null,
  holes = [] as Span[],
  fails = (_: Span): boolean => false,
  limits = LIMITS,
}) {
  const calls: (Span & { at: number })[] = [];
  let progress = NO_PROGRESS;
  for (let now = START; now <= START + days * DAY; ) {
    const asked = nextStretch(progress, limits, now, firstCharge);
    if (!asked) {
      now = nextLook(progress, limits, now);
      continue;
    }
    if (calls.push({ ...asked, at: now }) > 10_000) throw new Error('It never stops asking.');
    const unpublished = { from: now - (now % DAY) + DAY, to: Infinity };
    const prices = without([{ ...asked, perKwh: 0.1, forecast: false }], [...holes, unpublished]);
    progress = fails(asked)
      ? afterFailure(progress, now, asked)
      : afterAnswer(progress, limits, now, asked, prices);
  }
  const touching = (time: number) => calls.filter(({ from, to }) => from <= time && time < to);
  return { calls, progress, touching };
}

test('asks for the present, and then back to the day of the first charge', () => {
  expect(run({ firstCharge: day(-24.5) }).calls).toMatchObject([
    { from: day(-1), to: day(2) },
    { from: day(-11), to: day(-1) },
    { from: day(-21), to: day(-11) },
    { from: day(-25), to: day(-21) },
  ]);
});

test("stays within the source's reach", () => {
  const { calls } = run({ firstCharge: day(-400), limits: { ...LIMITS, reach: 15 * DAY } });
  expect(calls.at(-1)?.from).toBe(START - 15 * DAY);
});

test('asks only for what is new, once in each period, and keeps its notes short', () => {
  const { calls, progress } = run({ days: 10 });
  expect(calls.length).toBe(10 * 24 + 1);
  expect(calls.slice(1).every(({ from, at }) => from >= at)).toBe(true);
  expect(progress).toMatchObject({ have: [{ from: day(-1), to: day(11) }], lacks: [{ from: day(11) }] });
});

test('asks for a hole ever more rarely and then no more, and for the distant past once', () => {
  const holes = [
    { from: 0, to: day(-50) },
    { from: day(-3), to: day(-2.5) },
  ];
  const { touching, progress } = run({ days: 120, firstCharge: day(-80), holes });
  expect(touching(day(-3)).map(({ at }) => (at - START) / DAY)).toEqual([0, 3, 9, 21, 45]);
  expect(touching(day(-70))).toHaveLength(1);
  expect(nextStretch(reopened(progress, START), LIMITS, START, day(-80))).toEqual({
    from: day(-1),
    to: day(2),
  });
});

test('goes past a stretch that fails, and tries it ever more rarely', () => {
  const { touching } = run({ days: 5, firstCharge: day(-30), fails: ({ from }) => from === day(-11) });
  expect(touching(day(-25))).toMatchObject([{ at: START }]);
  const tries = touching(day(-5)).map(({ at }) => at);
  const waits = tries.slice(1).map((at, index) => at - (tries[index] ?? 0));
  expect(waits.slice(0, 3)).toEqual([2 * MINUTE, 4 * MINUTE, 8 * MINUTE]);
  expect(waits.at(-1)).toBe(DAY);
});
