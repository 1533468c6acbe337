import { expect, test } from 'vitest';
import { chargingCurve, estimateCapacity, tyreTrend } from '../../src/domain/battery/index.js';
import { DAY } from '../../src/domain/time.js';

function seeded(seed: number) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

test('capacity is within 2 % under whole-percent rounding, noise and a wild charge', () => {
  const random = seeded(20260302);
  let covered = 0;
  for (let car = 0; car < 500; car++) {
    const truth = 50_000 + 50_000 * random();
    const charges = Array.from({ length: 20 }, (_, index) => {
      const start = 10 + 40 * random();
      const end = start + 10 + 40 * random();
      const noise = index === 7 ? 1.4 : 0.97 + 0.06 * random();
      return { addedWh: (truth * noise * (end - start)) / 100, points: Math.round(end) - Math.round(start) };
    });
    const { wh, uncertaintyWh } = estimateCapacity(charges);
    const error = Math.abs(Number(wh) - truth);
    expect(error / truth).toBeLessThan(0.02);
    if (error <= Number(uncertaintyWh)) covered++;
  }
  expect(covered).toBeGreaterThan(450);
});

test.each([
  ['no_usable_charges', [{ addedWh: 3000, points: 4 }]],
  ['too_uncertain', [{ addedWh: 7500, points: 10 }]],
  [
    'too_uncertain',
    [
      { addedWh: 30_000, points: 50 },
      { addedWh: 45_000, points: 50 },
    ],
  ],
])('thin data gives null: %s', (reason, charges) => {
  expect(estimateCapacity(charges)).toMatchObject({ wh: null, uncertaintyWh: null, reason });
});

/** A month that cools by 25 °C, read by a sensor with steps of 2.5 kPa. */
function month(lostPa: (day: number) => number) {
  return Array.from({ length: 30 }, (_, day) => {
    const outsideC = 20 - (25 * day) / 29;
    const pa = ((391_325 - lostPa(day)) * (273.15 + outsideC)) / 293.15 - 101_325;
    return { ts: day * DAY, outsideC, pa: Math.round(pa / 2500) * 2500 };
  });
}

test('cold weather is no leak', () => {
  expect(tyreTrend(month((day) => 200 * day)).leaking).toBe(false);
});

test('a leak shows through a top-up and a warm reading', () => {
  const trend = tyreTrend(month((day) => 2000 * (day % 18) - (day === 26 ? 25_000 : 0)));
  expect(trend).toMatchObject({ leaking: true, readings: 12 });
  expect(Math.abs(Number(trend.lossPaPerDay) - 2000)).toBeLessThan(300);
});

test('four readings give no verdict', () => {
  expect(tyreTrend(month((day) => 5000 * day).slice(0, 4)).leaking).toBeNull();
});

test('a charge that reports often does not outweigh the others', () => {
  const at = (watts: number) => ({ level: 50.2, watts });
  expect(chargingCurve([[at(10), at(10), at(10), at(10)], [at(80), at(0)], [at(90)]])).toEqual([
    { battery_level: 50, power_w: 80, max_power_w: 90, charge_count: 3 },
  ]);
});
