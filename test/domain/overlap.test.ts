import { expect, it } from 'vitest';
import { matchByOverlap } from '../../src/domain/overlap.js';

const span = (start: number, end = Infinity) => ({ start, end });

it('gives a split record to its larger part', () => {
  const [old, small, large] = [span(0, 10), span(0, 3), span(4, 10)];
  expect([...matchByOverlap([old], [small, large]).inherits]).toEqual([[large, old]]);
});

it('keeps the larger of merged records, and says where the other went', () => {
  const [small, large, unrelated, merged] = [span(0, 3), span(4, 10), span(10, 12), span(0, 10)];
  const { inherits, dropped } = matchByOverlap([small, large, unrelated], [merged]);
  expect(inherits.get(merged)).toBe(large);
  expect([...dropped]).toEqual([
    [small, merged],
    [unrelated, undefined],
  ]);
});

it('follows an open record when it closes', () => {
  const [open, closed] = [span(5), span(5, 9)];
  expect(matchByOverlap([open], [closed]).inherits.get(closed)).toBe(open);
});
