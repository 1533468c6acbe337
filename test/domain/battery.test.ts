import { expect, test } from 'vitest';
import {
  chargingCurve,
  estimateCapacity,
  measureVisits,
  splitIntoPacks,
  tyreTrend,
} from '../../src/domain/battery/index.js';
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

test('the bursts of a plug-in measure the battery together, without what was lost between them', () => {
  const bursts = [40, 46, 51].map((startLevel, at) => ({
    at,
    visit: 0,
    addedWh: 6000,
    startLevel,
    endLevel: startLevel + 8,
  }));
  expect(estimateCapacity(measureVisits(bursts)).wh).toBeCloseTo(75_000);
  expect(measureVisits(bursts.map((burst) => ({ ...burst, visit: burst.at })))).toEqual([]);
});

const times = (count: number, kwh: number): number[] => Array(count).fill(kwh);

test.each([
  ['a step up', [...times(6, 62), ...times(5, 75)], [6, 5]],
  ['a step down, three charges ago', [...times(40, 75), ...times(3, 66)], [40, 3]],
  ['a step with an odd charge after it', [...times(10, 62), 75, 75, 50, 75, 75], [10, 5]],
  ['a loaned pack', [...times(20, 75), ...times(5, 60), ...times(4, 80)], [20, 5, 4]],
  ['one odd charge', [...times(10, 75), 60, ...times(10, 75)], [21]],
  ['two odd charges at the end', [...times(10, 75), 60, 60], [12]],
  ['three that disagree', [...times(10, 75), 60, 90, 50], [13]],
  ['ageing', times(200, 75).map((kwh, index) => kwh - index / 15), [200]],
  ['nothing', [], [0]],
])('packs after %s', (_, capacities, sizes) => {
  const packs = splitIntoPacks(
    capacities.map((kwh, day) => ({ at: day * DAY, addedWh: 500 * kwh, points: 50 })),
  );
  expect(packs.map(({ length }) => length)).toEqual(sizes);
});

test('noise is no new pack and does not hide one, and nor is ageing during years without a record', () => {
  const random = seeded(20260409);
  const charge = (day: number, wh: number) => {
    const start = 10 + 40 * random();
    const end = start + 12 + 38 * random();
    const addedWh = (wh * (0.97 + 0.06 * random()) * (end - start)) / 100;
    return { at: day * DAY, addedWh, points: Math.round(end) - Math.round(start) };
  };
  const packs = (make: (day: number) => ReturnType<typeof charge>) =>
    splitIntoPacks(Array.from({ length: 200 }, (_, day) => make(day))).length;
  for (let car = 0; car < 20; car++) {
    expect(packs((day) => charge(day, 75_000))).toBe(1);
    expect(packs((day) => charge(day, day < 150 ? 66_000 : 75_000))).toBe(2);
    expect(packs((day) => (day < 100 ? charge(day, 75_000) : charge(day + 1000, 68_000)))).toBe(1);
  }
});
