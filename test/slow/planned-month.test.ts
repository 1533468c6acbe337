import { expect, test } from 'vitest';
import { COMMUTER, DAILY, expectSound, liveNights } from '../support/planned-nights.js';

test('a planned month with faults meets every reachable target, inside the credit, for less', async () => {
  const script = {
    first: '2026-03-01',
    // The clocks go forward in the night of the 7th.
    nights: 30,
    seed: Number(process.env.MONTH_SEED ?? 1),
    garage: [COMMUTER, DAILY],
    refused: {
      '2026-03-03': ['add_charge_schedule'],
      '2026-03-05': ['charge_stop'],
      '2026-03-12': ['set_charge_limit'],
      '2026-03-25': ['remove_charge_schedule'],
    },
    // The second is too late for any charging to reach the target.
    latePlugIn: { '2026-03-10': 3, '2026-03-26': 6.5 },
    down: { '2026-03-19': 22, '2026-03-23': 15 },
    deadFeed: ['2026-03-16', '2026-03-17'],
  };
  const lived = await liveNights(script);
  console.info(JSON.stringify({ ...lived.figures, reachable: lived.reachable.length }));
  console.info(JSON.stringify(lived.unreachable));
  expectSound(script, lived);
  // Voltrail compares each stay by itself, so energy that a fault moves to another night counts differently.
  const { claimed, saving, atOnce } = lived.figures;
  expect(Math.abs(claimed.saving - saving)).toBeLessThan(0.02 * atOnce.cost);
  expect(lived.reachable.length).toBeGreaterThan(50);
  expect(lived.unreachable.filter(({ night }) => night === '2026-03-26')).toHaveLength(2);
}, 1_800_000);
