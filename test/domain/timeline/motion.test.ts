import { describe, expect, test } from 'vitest';
import { at, type Line, play } from './history.js';

const north = (metres: number) => ({ Location: { latitude: 48 + metres / 111_195, longitude: 11 } });
const odometer = (metres: number) => ({ Odometer: 1_000_000 + metres });
const both = (metres: number) => ({ ...north(metres), ...odometer(metres) });
const distances = (lines: Line[]) => {
  const { drives, gaps } = play(lines);
  return [drives, gaps].map((records) => records.map(({ distance_m }) => Math.round(distance_m ?? -1)));
};

describe('a last odometer reading that comes late', () => {
  const first: Line[] = [
    [0, { Gear: 'D', VehicleSpeed: 14, ...both(0) }],
    [120, both(1600)],
    [230, { Gear: 'P', VehicleSpeed: 0, ...north(3000) }],
  ];
  const second: Line[] = [
    [30_000, { Gear: 'D', VehicleSpeed: 14 }],
    [30_150, { Gear: 'P', ...both(5000) }],
  ];

  test.each<[string, Line[]]>([
    ['at a wake', [[20_000, odometer(3000)]]],
    ['just before the next drive', [[29_995, both(3000)]]],
    ['with the next drive', [[30_000, odometer(3000)]]],
    ['only within the next drive', []],
    [
      'after the next drive has begun with the old one',
      [
        [30_000, odometer(1600)],
        [30_010, both(3140)],
      ],
    ],
    [
      'after polls that repeat the old one',
      [
        [2000, odometer(1600)],
        [20_000, odometer(3000)],
      ],
    ],
    [
      'after a charge',
      [
        [300, { DetailedChargeState: 'Charging' }],
        [4000, { DetailedChargeState: 'Complete' }],
        [4010, odometer(3000)],
      ],
    ],
  ])('belongs to its drive, %s', (_, lines) => {
    expect(distances([...first, ...lines, ...second])).toEqual([[3000, 2000], []]);
  });

  test('is not owed by a drive that ended aboard a ferry', () => {
    const ashore: Line[] = [
      [30_000, { Gear: 'D', VehicleSpeed: 14, ...north(3000), ...odometer(1600) }],
      [30_060, { ...north(3800), ...odometer(2400) }],
      [30_150, { Gear: 'P', ...north(5000), ...odometer(3600) }],
    ];
    expect(distances([...first, ...ashore])).toEqual([[1600, 2000], []]);
  });

  test('does not end the charge during which it comes', () => {
    const { charges } = play([
      ...first,
      [300, { DetailedChargeState: 'Charging', ACChargingPower: 7200, DCChargingEnergyIn: 0 }],
      [1300, { DCChargingEnergyIn: 2000, ...odometer(3000) }],
      [2300, { DetailedChargeState: 'Complete', DCChargingEnergyIn: 4000 }],
    ]);
    expect(charges).toMatchObject([{ ended_at: at(2300), energy_added_wh: 4000 }]);
  });

  test('does not keep the drive from showing', () => {
    expect(play(first, 400).drives).toMatchObject([{ ended_at: at(230), distance_m: 1600 }]);
  });

  test.each([500, 40_000])('leaves an unseen drive of %d m a gap', (metres) => {
    expect(distances([...first, [20_000, both(3000 + metres)]])).toEqual([[3000], [metres]]);
  });
});

describe('wild readings', () => {
  const parked: Line = [-30_000, { Gear: 'P', ...both(0) }];
  const drive = (wild: number[], value: Line[1]): Line[] =>
    Array.from({ length: 13 }, (_, i) => [
      10 * i,
      { Gear: i === 12 ? 'P' : 'D', ...both(100 * i), ...(wild.includes(i) ? value : {}) },
    ]);

  test.each([[[0]], [[0, 1, 2]], [[5]], [[4, 5, 6]], [[12]]])('at %j are in no drive', (wild) => {
    for (const value of [north(30_000), north(4_000_000), odometer(30_000), odometer(9e6)]) {
      const { drives, gaps } = play([parked, ...drive(wild, value), [9000, both(1200)]]);
      expect({ drives, gaps }).toMatchObject({
        drives: [
          { distance_m: 1200, start_latitude: expect.closeTo(48, 2), end_latitude: expect.closeTo(48.01, 2) },
        ],
        gaps: [],
      });
    }
  });

  test('of a parked car make no gap, however late the truth comes', () => {
    const lines: Line[] = [parked, [0, odometer(50_000)], [600, odometer(50_000)], [9000, odometer(0)]];
    expect(distances(lines)).toEqual([[], []]);
  });

  test('of a parked car make no gap when only the next drive corrects them', () => {
    const lines: Line[] = [parked, [-9000, odometer(50_000)], [-5, { Gear: 'D' }], ...drive([], {}).slice(1)];
    expect(distances(lines)).toEqual([[1200], []]);
  });

  test('are not what a ferry gives', () => {
    const ashore = drive([], {}).map(
      ([second, values], i): Line => [second, { ...values, ...north(80_000 + 100 * i) }],
    );
    expect(play([parked, [-10, north(0)], ...ashore]).drives).toMatchObject([
      { start_latitude: expect.closeTo(48.72, 2), end_latitude: expect.closeTo(48.73, 2) },
    ]);
  });
});

describe('a reading that sticks while the car drives on, and then catches up', () => {
  const drive = (stuck: Line[1]): Line[] =>
    Array.from({ length: 11 }, (_, i) => [
      60 * i,
      {
        ...(i < 10 ? { Gear: 'D', VehicleSpeed: 30 } : { Gear: 'P', VehicleSpeed: 0 }),
        ...both(1800 * i),
        ...(i > 2 && i < 10 ? stuck : {}),
      },
    ]);

  test.each([north(3600), odometer(3600)])('is not wild: %j', (stuck) => {
    expect(play(drive(stuck)).drives).toMatchObject([
      { distance_m: 18_000, end_latitude: expect.closeTo(north(18_000).Location.latitude, 4) },
    ]);
  });
});

test.each([
  [30, 100],
  [31, null],
])('regeneration from readings %d s apart is %s', (seconds, regen) => {
  const { drives } = play([
    [0, { Gear: 'D', Power: 20_000, ...odometer(0) }],
    [seconds, { Power: -12_000 }],
    [2 * seconds, { Gear: 'P', Power: 0, ...odometer(900) }],
  ]);
  expect(drives).toMatchObject([{ energy_regen_wh: regen }]);
});
