import { expect, test } from 'vitest';
import { fuzz, optionsFrom } from './run.js';

test('every parser gives a sound result or its own clear error for mutated input', async () => {
  const { counts, faults } = await fuzz(optionsFrom({}, 30));
  expect(faults).toEqual([]);
  expect(Object.keys(counts)).toHaveLength(22);
  // A sample that is no longer valid would leave its parser untried.
  expect(Object.entries(counts).filter(([, { taken }]) => taken === 0)).toEqual([]);
});
