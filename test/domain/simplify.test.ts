import { expect, test } from 'vitest';
import { simplify } from '../../src/domain/simplify.js';

const line = (...points: number[][]) => points.map(([longitude, latitude]) => ({ longitude, latitude }));

test('a wobble goes, and a corner and a turning point stay', () => {
  const driven = line([0, 1], [0.005, 1.00005], [0.01, 1], [0.01, 1.02], [0.01, 1.01]);
  expect(simplify(driven, 15, 100)).toEqual(driven.toSpliced(1, 1));
});

test('a round trip keeps its far end, and the date line is no bend', () => {
  const round = line([0, 1], [0.01, 1], [0, 1]);
  expect(simplify(round, 15, 100)).toEqual(round);
  expect(simplify(line([179.99, 1], [-179.999, 1], [-179.99, 1]), 15, 100)).toHaveLength(2);
});

test('with too many bends, the widest stay', () => {
  const zigzag = line(...Array.from({ length: 999 }, (_, at) => [at / 100, at === 500 ? 1 : (at % 2) / 100]));
  const kept = simplify(zigzag, 15, 20);
  expect(kept).toHaveLength(20);
  expect(kept).toEqual(expect.arrayContaining([zigzag[0], zigzag[500], zigzag[998]]));
});
