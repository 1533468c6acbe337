import { expect, test } from 'vitest';
import { at, type Line, play } from './history.js';

const PLACE = { latitude: 46, longitude: 22.2 };

const burst = (from: number, level: number, Location = PLACE): Line[] => [
  [from, { DetailedChargeState: 'Charging', ACChargingPower: 6000, BatteryLevel: level, Location }],
  [from + 3600, { DetailedChargeState: 'Stopped', ACChargingPower: 0, BatteryLevel: level + 8 }],
];

const visits = (between: Line[], level = 48, place = PLACE) =>
  play([
    [0, { Odometer: 1_000_000, Gear: 'P' }],
    ...burst(100, 40),
    ...between,
    ...burst(20_000, level, place),
    ...burst(30_000, level + 8, place),
  ]).charges.map(({ plugged_in_at }) => plugged_in_at);

test.each<[string, Line[]]>([
  ['a pause', []],
  ['sleep', [[5000, { Connectivity: 'asleep' }]]],
  ['an unknown charge state', [[5000, { DetailedChargeState: null }]]],
  [
    'a gear that moved nothing',
    [
      [5000, { Gear: 'D', Odometer: 1_000_000 }],
      [5030, { Gear: 'P' }],
    ],
  ],
])('a visit outlasts %s', (_, between) => {
  expect(visits(between)).toEqual([at(100), at(100), at(100)]);
});

test.each<[string, Line[], number?, typeof PLACE?]>([
  ['the cable out at once', [[3701, { DetailedChargeState: 'Disconnected' }]]],
  ['the cable out just before', [[19_999, { DetailedChargeState: 'Disconnected' }]]],
  [
    'a drive',
    [
      [5000, { Gear: 'D', VehicleSpeed: 10 }],
      [5100, { Gear: 'P', Odometer: 1_001_000 }],
    ],
  ],
  ['a drive that nobody saw', [[15_000, { Odometer: 1_030_000 }]]],
  ['one that shows after the charge began', [[20_030, { Odometer: 1_030_000 }]]],
  ['a battery that emptied unseen', [], 20],
  ['another place', [], 48, { latitude: 46.1, longitude: 22.2 }],
])('a visit ends with %s', (_, between, level, place) => {
  expect(visits(between, level, place)).toEqual([at(100), at(20_000), at(20_000)]);
});

test('an odometer spike between bursts is no drive', () => {
  const spike: Line[] = [
    [15_000, { Odometer: 1_030_000 }],
    [15_060, { Odometer: 1_000_000 }],
  ];
  expect(visits(spike)).toEqual([at(100), at(100), at(100)]);
});

test("nor is the last drive's late odometer reading", () => {
  const { charges, gaps } = play([
    [0, { Odometer: 1_000_000, Gear: 'D', VehicleSpeed: 15 }],
    [30, { Odometer: 1_000_450 }],
    [90, { Gear: 'P', Location: PLACE }],
    ...burst(100, 40),
    [19_990, { Odometer: 1_001_200 }],
    ...burst(20_000, 48),
  ]);
  expect(gaps).toEqual([]);
  expect(charges.map(({ plugged_in_at }) => plugged_in_at)).toEqual([at(100), at(100)]);
});
