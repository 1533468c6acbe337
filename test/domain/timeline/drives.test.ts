import { describe, expect, test } from 'vitest';
import { distanceBetween } from '../../../src/domain/geometry.js';
import { MINUTE } from '../../../src/domain/time.js';
import { advance, initialState } from '../../../src/domain/timeline/index.js';
import { at, historyOf, type Line, play, script } from './history.js';
import { DEFAULT_THRESHOLDS } from './thresholds.js';

const HOME = { latitude: 48, longitude: 11 };
const AWAY = { latitude: 48.5, longitude: 11 };
const km = (value: number) => ({ Odometer: value * 1000 });

test('half a degree of latitude is 55.6 km, and the date line is no detour', () => {
  expect(distanceBetween(HOME, AWAY)).toBeCloseTo(55_597.5, 0);
  expect(
    distanceBetween({ latitude: 0, longitude: 179.75 }, { latitude: 0, longitude: -179.75 }),
  ).toBeCloseTo(55_597.5, 0);
});

test.each([
  [
    'leaves out what Sentry used in the night before',
    0.3,
    380,
    { start_battery_level: 76, energy_used_wh: 3000 },
  ],
  ['includes what its first metres used', 0.3, 399, { start_battery_level: 80, energy_used_wh: 6000 }],
  [
    'includes all that went in a longer unseen start',
    5,
    380,
    { start_battery_level: 80, energy_used_wh: 6000 },
  ],
])('a drive first heard under way %s', (_, unseenKm, rangeKm, drive) => {
  const { drives } = play([
    [0, { Gear: 'P', Location: HOME, ...km(100), BatteryLevel: 80, RatedRange: 400_000 }],
    [40_000, { Gear: 'D', ...km(100 + unseenKm), BatteryLevel: rangeKm / 5, RatedRange: rangeKm * 1000 }],
    [40_800, { Gear: 'P', ...km(120), BatteryLevel: 72, RatedRange: 360_000 }],
  ]);
  expect(drives).toMatchObject([{ distance_m: 20_000, start_latitude: 48, ...drive }]);
});

test('a drive takes the late energy reading of its end, but not what the parked car uses next', () => {
  const { drives } = play([
    [0, { Gear: 'D', ...km(100), EnergyRemaining: 50_000 }],
    [240, { Gear: 'P', ...km(106) }],
    [255, { EnergyRemaining: 49_000 }],
    [295, { EnergyRemaining: 48_950 }],
  ]);
  expect(drives).toMatchObject([{ energy_used_wh: 1000 }]);
});

describe('silence', () => {
  const interrupted: Line[] = [
    [0, { Gear: 'D', ...km(100) }],
    [240, { Gear: 'D', ...km(106) }],
    [480, { Gear: 'P', ...km(110) }],
  ];

  test('of four minutes stays inside the drive', () => {
    expect(play(interrupted)).toMatchObject({
      drives: [{ distance_m: 10_000, ended_at: at(480) }],
      gaps: [],
    });
  });

  test('with a disconnect between two samples in D leaves one open drive', () => {
    const lines: Line[] = [...interrupted.slice(0, 2), [60, { Connectivity: 'offline' }]];
    expect(play(lines, 300)).toMatchObject({
      drives: [{ started_at: at(0), ended_at: null, distance_m: 6000, duration_s: 240 }],
      vehicleState: 'driving',
    });
  });

  test('ends the drive at its last signal, exactly when the projection said it would', () => {
    const samples = script(interrupted.slice(0, 2));
    const wakeAt = historyOf(samples, at(240)).wakeAt ?? 0;
    expect(wakeAt).toBe(at(240) + 15 * MINUTE + 1);
    expect(historyOf(samples, wakeAt - 1).drives).toMatchObject([{ ended_at: null }]);
    expect(historyOf(samples, wakeAt)).toMatchObject({
      drives: [{ ended_at: at(240) }],
      vehicleState: 'offline',
      wakeAt: null,
    });
  });

  test('that outlasts the limit leaves a gap between two drives, unless the limit is raised', () => {
    const samples = script([
      ...interrupted.slice(0, 2),
      [1500, { VehicleSpeed: 20, ...km(115) }],
      [1800, { Gear: 'P', ...km(120) }],
    ]);
    expect(historyOf(samples)).toMatchObject({
      drives: [{ distance_m: 6000 }, { distance_m: 5000 }],
      gaps: [{ distance_m: 9000, started_at: at(240), ended_at: at(1500) }],
    });
    const patient = { ...DEFAULT_THRESHOLDS, maxSilence: 30 * MINUTE };
    expect(historyOf(samples, undefined, patient)).toMatchObject({
      drives: [{ distance_m: 20_000 }],
      gaps: [],
    });
  });

  test('is filled by samples that arrive late, which make no new drive', () => {
    const late: Line[] = [[120, { Gear: 'D', VehicleSpeed: 33, ...km(103) }]];
    expect(play([...interrupted, ...late]).drives).toMatchObject([{ distance_m: 10_000, max_speed_mps: 33 }]);
  });
});

test('samples that go back in time are refused', () => {
  const { state } = advance(initialState(), script([[60, { Gear: 'P' }]]), DEFAULT_THRESHOLDS);
  expect(() => advance(state, script([[0, { Gear: 'D' }]]), DEFAULT_THRESHOLDS)).toThrow(/order of time/);
});

describe('distance that nobody saw', () => {
  const parked: Line = [0, { Gear: 'P', Location: HOME, BatteryLevel: 80, ...km(100) }];

  test.each<[string, Line[]]>([
    ['in one frame', [[9000, { Gear: 'P', Location: AWAY, ...km(158) }]]],
    [
      'position first',
      [
        [9000, { Location: AWAY }],
        [9005, km(158)],
      ],
    ],
    [
      'odometer first',
      [
        [9000, km(158)],
        [9005, { Location: AWAY }],
      ],
    ],
  ])('is a gap with both places when the car reappears parked, %s', (_, lines) => {
    expect(play([parked, ...lines])).toMatchObject({
      drives: [],
      gaps: [{ distance_m: 58_000, start_latitude: 48, end_latitude: 48.5 }],
    });
  });

  test.each<[string, Line[]]>([
    ['in one frame', [[9000, { Gear: 'D', Location: AWAY, ...km(105) }]]],
    [
      'odometer first',
      [
        [8999, { Location: AWAY, ...km(105) }],
        [9000, { Gear: 'D' }],
      ],
    ],
    [
      'gear first',
      [
        [9000, { Gear: 'D', Location: AWAY }],
        [9010, km(105)],
      ],
    ],
  ])('belongs to a drive first heard near the parking place, %s', (_, lines) => {
    expect(play([parked, ...lines, [9800, { Gear: 'P', ...km(141) }]])).toMatchObject({
      drives: [{ started_at: at(9000), distance_m: 41_000, start_latitude: 48, start_battery_level: 80 }],
      gaps: [],
    });
  });

  test.each<[string, Line[]]>([
    ['is first heard far away', [[9000, { Gear: 'D', Location: AWAY, ...km(130) }]]],
    [
      'was heard parked first',
      [
        [8990, { Gear: 'P', Location: AWAY }],
        [8995, km(130)],
        [9000, { Gear: 'D' }],
      ],
    ],
  ])('is a gap before a drive when the car %s', (_, lines) => {
    expect(play([parked, ...lines, [9600, { Gear: 'P', ...km(141) }]])).toMatchObject({
      drives: [{ distance_m: 11_000, start_latitude: 48.5 }],
      gaps: [{ distance_m: 30_000, start_latitude: 48, end_latitude: 48.5 }],
    });
  });
});

describe('the end of a drive', () => {
  const driving: Line[] = [
    [0, { Gear: 'P', ...km(100) }],
    [10, { Gear: 'D', VehicleSpeed: 10 }],
    [100, km(101)],
  ];

  test('shows at once, and is taken back by a short stop', () => {
    const stopped: Line[] = [...driving, [110, { Gear: 'P' }]];
    expect(play(stopped, 110)).toMatchObject({ drives: [{ ended_at: at(110) }], vehicleState: 'parked' });
    expect(play([...stopped, [139, { Gear: 'D' }]], 139).drives).toMatchObject([{ ended_at: null }]);
    expect(play([...stopped, [140, { Gear: 'D' }]], 140).drives).toHaveLength(2);
  });

  test('is not undone by a speed that trails P', () => {
    const lines: Line[] = [...driving, [110, { Gear: 'P' }], [111, { VehicleSpeed: 0.4 }]];
    expect(play(lines, 120).drives).toMatchObject([{ ended_at: at(110) }]);
  });

  test('waits, after a null gear, for the car to stand still', () => {
    const lines: Line[] = [...driving, [110, { Gear: null }], [200, { VehicleSpeed: 0, ...km(102) }]];
    expect(play(lines, 200).drives).toMatchObject([{ ended_at: at(200), distance_m: 2000 }]);
  });

  test('is the last movement when P was lost and the car talks on', () => {
    const chatter = Array.from({ length: 8 }, (_, i): Line => [600 * (i + 1), { OutsideTemp: i }]);
    expect(play([...driving, [110, { VehicleSpeed: 0 }], ...chatter], 4800)).toMatchObject({
      drives: [{ ended_at: at(110) }],
      vehicleState: 'parked',
    });
  });

  test('comes with a charge, whose energy is not the drive’s', () => {
    const lines: Line[] = [
      [0, { Gear: 'D', EnergyRemaining: 30_000, ...km(100) }],
      [100, { EnergyRemaining: 29_800, ...km(101) }],
      [120, { DetailedChargeState: 'Charging' }],
      [150, { EnergyRemaining: 31_000 }],
    ];
    expect(play(lines, 150)).toMatchObject({
      drives: [{ ended_at: at(120), energy_used_wh: 200 }],
      vehicleState: 'charging',
    });
  });
});

describe('glitches', () => {
  const drive = (...readings: number[]): Line[] => [
    [0, { Gear: 'D', ...km(5000) }],
    ...readings.map((value, i): Line => [60 * (i + 1), km(value)]),
    [600, { Gear: 'P' }],
  ];

  test.each([
    ['a zero', [5001, 0, 0, 5003]],
    ['a step back', [5001, 5002, 5001.5, 5003]],
    ['an absurd jump', [5001, 900_000, 5003]],
    ['an absurd last reading', [5003, 900_000]],
    ['a small spike', [5001, 5060, 5003]],
    ['a spike at the start', [5060, 5001, 5003]],
    ['a new scale', [5001, 70, 71, 72]],
  ])('%s in the odometer adds no distance', (_, readings) => {
    expect(play(drive(...readings))).toMatchObject({ drives: [{ distance_m: 3000 }], gaps: [] });
  });

  test('position 0,0 is no position', () => {
    const lines: Line[] = [
      ...drive(5003),
      [0, { Location: HOME }],
      [600, { Location: { latitude: 0, longitude: 0 } }],
    ];
    expect(play(lines).drives).toMatchObject([{ end_latitude: 48, end_longitude: 11 }]);
  });

  test('without odometer readings the track gives the distance, and only once', () => {
    const { drives, gaps } = play([
      [0, { Gear: 'P', Location: HOME, ...km(100) }],
      [10, { Gear: 'D', VehicleSpeed: 10 }],
      [110, { Location: { latitude: 48.009, longitude: 11 } }],
      [120, { Gear: 'P' }],
      [900, km(101)],
    ]);
    expect(drives).toMatchObject([{ distance_m: expect.closeTo(1000.8, 0), end_odometer_m: null }]);
    expect(gaps).toEqual([]);
  });
});

describe('energy', () => {
  const drive = (first: Line[1], middle: Line[1], last: Line[1]) =>
    play([
      [0, { Gear: 'D', ...km(100), ...first }],
      [90, middle],
      [180, { Gear: 'P', ...km(103), ...last }],
    ]).drives[0];

  test('comes from pack power, net of regeneration', () => {
    expect(drive({ PackVoltage: 400, PackCurrent: -100 }, { PackCurrent: 25 }, {})).toMatchObject({
      energy_used_wh: 750,
      energy_source: 'pack_power',
    });
  });

  test('comes from the range, at the rate that the car showed', () => {
    const first = { EnergyRemaining: 60_000, RatedRange: 300_000 };
    expect(drive(first, {}, { RatedRange: 296_000 })).toMatchObject({
      energy_used_wh: 800,
      energy_source: 'range',
    });
  });

  test.each([0, 1000])('passes over a gauge that drops to %d Wh', (EnergyRemaining) => {
    const first = { EnergyRemaining: 60_000, PackVoltage: 400, PackCurrent: -100 };
    expect(drive(first, { PackCurrent: 25 }, { EnergyRemaining })).toMatchObject({
      energy_used_wh: 750,
      energy_source: 'pack_power',
    });
  });

  test('is unknown without any of them', () => {
    expect(drive({}, {}, {})).toMatchObject({
      energy_used_wh: null,
      energy_regen_wh: null,
      energy_source: null,
    });
  });
});

test('states follow the connection, and a shift without movement leaves none', () => {
  const { states } = play([
    [0, { Gear: 'P', ...km(100) }],
    [100, { Gear: 'D' }],
    [110, { Gear: 'P' }],
    [900, { Connectivity: 'offline' }],
    [960, { Connectivity: 'asleep' }],
    [5000, { Soc: 50 }],
  ]);
  expect(states.map(({ state, started_at }) => [state, started_at])).toEqual([
    ['parked', at(0)],
    ['asleep', at(900)],
    ['parked', at(5000)],
  ]);
});
