import { describe, expect, test } from 'vitest';
import type { Sample } from '../../../src/domain/signals/index.js';
import { MINUTE } from '../../../src/domain/time.js';
import { LIES } from '../../../src/simulator/index.js';
import { historyOf } from './history.js';
import { lyingDays } from './lying-days.js';

const SEEDS = [1, 2, 3, 4, 5, 6];

/** Under 100 Wh, a charge that the car does not announce cannot be told from noise. */
function withoutTopUps(samples: Sample[]) {
  const history = historyOf(samples);
  return { ...history, charges: history.charges.filter((charge) => (charge.energy_added_wh ?? 100) >= 100) };
}

describe.for(LIES)('with the lie "%s"', (lie) => {
  test('history stays close to that of the honest car', () => {
    const lives = SEEDS.map((seed) => ({ seed, ...lyingDays(seed, [lie]) })).filter(
      ({ told }) => told.length > 0,
    );
    expect(lives.length).toBeGreaterThan(SEEDS.length / 2);
    for (const { seed, honest, samples } of lives) {
      const [wanted, actual] = [withoutTopUps(honest), withoutTopUps(samples)];
      const near = (name: string, value: number | null | undefined, truth: number | null, by: number) =>
        expect
          .soft(
            Math.abs((value ?? Number.NaN) - (truth ?? 0)),
            `seed ${seed}, ${name}: ${value} for ${truth}`,
          )
          .toBeLessThanOrEqual(by);
      // What happens out of coverage has no times, and hides the garage's ramps and a night's standby.
      const unseen = lie === 'no coverage';

      expect(actual.drives.length, `seed ${seed}, drives`).toBe(wanted.drives.length);
      wanted.drives.forEach((drive, index) => {
        const found = actual.drives[index];
        near('start of drive', found?.started_at, drive.started_at, MINUTE);
        near('end of drive', found?.ended_at, drive.ended_at, 2 * MINUTE);
        near('distance', found?.distance_m, drive.distance_m, unseen ? 400 : 20);
        near('energy used', found?.energy_used_wh, drive.energy_used_wh, 150);
        near('end place', found?.end_latitude, drive.end_latitude, 0.003);
      });
      if (!unseen) expect.soft(actual.gaps, `seed ${seed}, gaps`).toEqual([]);

      expect(actual.charges.length, `seed ${seed}, charges`).toBe(wanted.charges.length);
      wanted.charges.forEach((charge, index) => {
        const found = actual.charges[index];
        const addedWh = charge.energy_added_wh ?? 0;
        near('energy added', found?.energy_added_wh, addedWh, unseen ? 600 : 20 + addedWh * 0.005);
        near('place of charge', found?.latitude, charge.latitude, 0.003);
        if (unseen) return;
        near('start of charge', found?.started_at, charge.started_at, 3 * MINUTE);
        near('end of charge', found?.ended_at, charge.ended_at, 10 * MINUTE);
        near('energy drawn', found?.energy_drawn_wh ?? 0, charge.energy_drawn_wh, 20 + addedWh * 0.01);
        near('peak', found?.max_power_w, charge.max_power_w, (charge.max_power_w ?? 0) * 0.1);
        expect.soft(found?.charger_type).toBe(charge.charger_type);
      });
    }
  });
});
