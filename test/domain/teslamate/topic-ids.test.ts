import fc from 'fast-check';
import { expect, test } from 'vitest';
import { topicIds } from '../../../src/domain/teslamate/index.js';

test('no two cars share an id, and only a car whose own is kept by another makes way', () => {
  const ids = fc.uniqueArray(fc.integer({ min: 1, max: 8 }));
  const property = fc.property(ids, ids, fc.nat(8), (cars, wanted, keepers) => {
    const kept = new Map(cars.slice(0, Math.min(keepers, wanted.length)).map((car, n) => [car, wanted[n]]));
    const given = topicIds(cars, kept);
    expect(new Set(given.values()).size).toBe(cars.length);
    for (const car of cars) {
      if (kept.has(car)) expect(given.get(car)).toBe(kept.get(car));
      else if (![...kept.values()].includes(car)) expect(given.get(car)).toBe(car);
    }
  });
  fc.assert(property, { seed: 22, numRuns: 300 });
});
