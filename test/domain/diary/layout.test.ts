import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOut, withMoments } from '../../../src/domain/diary/layout.js';

const spans = fc.array(
  fc.tuple(fc.nat(30), fc.nat(10)).map(([from, length]) => ({ from, to: from + length })),
);
const moments = fc
  .uniqueArray(fc.nat(45))
  .map((times) => times.sort((a, b) => a - b).map((at) => ({ from: at, to: at })));

test('however records overlap, the parts leave no hole and each record has one first part', () => {
  fc.assert(
    fc.property(spans, moments, (records, updates) => {
      const parts = withMoments(layOut(records, 0), updates);
      expect([...parts.map(({ from }) => from), Infinity]).toEqual([0, ...parts.map(({ to }) => to)]);
      expect(parts.filter(({ from, to }) => to < from)).toEqual([]);
      for (const one of [...records, ...updates])
        expect(parts.filter(({ record, continued }) => record === one && !continued)).toHaveLength(1);
      const stays = parts.filter(({ record }) => record === null);
      expect(
        stays.filter((stay) => records.some(({ from, to }) => from < stay.to && to > stay.from)),
      ).toEqual([]);
    }),
  );
});
