import { expect, it } from 'vitest';
import { Recent } from '../../../../src/features/connection/commands/recent.js';

it('forgets the entry that was set longest ago', () => {
  const recent = new Recent<number>(2).set('a', 1).set('b', 2).set('a', 3).set('c', 4);
  expect(Object.fromEntries(recent)).toEqual({ a: 3, c: 4 });
});
