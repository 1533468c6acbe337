import { expect, test } from 'vitest';
import { SIGNALS } from '../../../../src/domain/signals/index.js';
import { TIMELINE_FIELDS } from '../../../../src/domain/timeline/frame.js';
import { DEFAULT_FIELDS, estimateCost } from '../../../../src/features/connection/streaming/fields.js';

test('the default fields exist, feed the timeline and cost under half the free credit', () => {
  expect(Object.keys(DEFAULT_FIELDS).filter((field) => !SIGNALS.has(field))).toEqual([]);
  expect(TIMELINE_FIELDS.filter((field) => !DEFAULT_FIELDS[field])).toEqual(['Power', 'Connectivity']);
  expect(estimateCost(DEFAULT_FIELDS).usd_per_month).toBeLessThan(5);
});
