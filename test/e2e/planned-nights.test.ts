import { expect, test } from 'vitest';
import { DAILY, expectSound, liveNights } from '../support/planned-nights.js';

test('four planned nights, each with a fault, meet every target and cost less than charging at once', async () => {
  const script = {
    first: '2026-03-05',
    nights: 4,
    seed: 1,
    garage: [DAILY],
    refused: { '2026-03-06': ['add_charge_schedule'] },
    latePlugIn: { '2026-03-06': 0.5 },
    // The clocks go forward in the second of these nights.
    down: { '2026-03-05': 12, '2026-03-07': 22 },
    deadFeed: ['2026-03-08'],
  };
  const lived = await liveNights(script);
  expectSound(script, lived);
  expect(lived.reachable).toHaveLength(4);
});
