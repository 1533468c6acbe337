import { describe, expect, test } from 'vitest';
import { at, type Line, play } from './history.js';

const HOUR = 3600;
type Values = Line[1];

const state = (DetailedChargeState: string | null) => ({ DetailedChargeState });
const north = (metres: number) => ({ Location: { latitude: 46 + metres / 111_195, longitude: 22 } });
/** The counter and the level after this long at 10 kW into the pack. */
const filled = (seconds: number) => ({
  DCChargingEnergyIn: Math.round(seconds / 0.36),
  Soc: 50 + seconds / 270,
});
/** A reading at each step of the first twenty minutes. */
const rows = (values: Values, step = 240): Line[] =>
  Array.from({ length: 1200 / step }, (_, i) => [i * step, { ...filled(i * step), ...values }]);
const complete: Line = [
  1200,
  { ...filled(1200), ...state('Complete'), ACChargingPower: 0, DCChargingPower: 0 },
];
const whole = { started_at: at(0), ended_at: at(1200), energy_added_wh: 3333, inferred: false };
const AC = { ACChargingPower: 11_000 };

describe.each(['Starting', 'Stopped', 'NoPower', 'Disconnected', null])('a stale state of %s', (stale) => {
  test.each<[string, Line[]]>([
    ['held', [[0, { ...state(stale), ...AC }], ...rows({})]],
    ['repeated', rows({ ...state(stale), ...AC }, 30)],
  ])('loses to a counter and a level that rise when it is %s', (_, lines) => {
    const { charges, states } = play([...lines, complete]);
    expect(charges).toMatchObject([{ ...whole, charger_type: 'ac', max_power_w: 11_000 }]);
    expect(states.map(({ state }) => state)).toEqual(['charging', 'parked']);
  });

  test('loses to them without any power', () => {
    expect(play([...rows(state(stale)), complete]).charges).toMatchObject([whole]);
  });
});

describe('a charge that the state denies', () => {
  const hour = (first: Values, values: (second: number) => Values): Line[] => [
    [0, { ...state('Starting'), ...values(0), ...first }],
    ...Array.from({ length: 15 }, (_, i): Line => [(i + 1) * 240, values((i + 1) * 240)]),
    [HOUR + 1, state('Complete')],
  ];
  const stored = (second: number) => ({
    DCChargingEnergyIn: second / 0.36,
    EnergyRemaining: 30_000 + second / 0.36,
  });

  test.each<[string, Line[], object]>([
    ['the energy remaining', hour({}, stored), { max_power_w: 10_000 }],
    ['the energy remaining beside an old level', hour({ Soc: 40, ...AC }, stored), { charger_type: 'ac' }],
    ['a counter that starts again', hour({ DCChargingEnergyIn: 18_400 }, filled), {}],
    [
      "the grid's counter",
      hour({}, (second) => ({ ACChargingEnergyIn: (second * 11_000) / HOUR, Soc: filled(second).Soc })),
      { charger_type: 'ac', energy_drawn_wh: 11_000, max_power_w: 11_000 },
    ],
    [
      'a pace that only DC has',
      hour({}, (second) => filled(second * 3)),
      { energy_added_wh: 30_000, charger_type: 'dc', max_power_w: 30_000 },
    ],
  ])('is shown by %s', (_, lines, expected) => {
    expect(play(lines).charges).toMatchObject([{ started_at: at(0), energy_added_wh: 10_000, ...expected }]);
  });

  test('is not a cabin that is heated from the grid', () => {
    expect(play(hour({}, (second) => ({ ACChargingEnergyIn: second, Soc: 50 }))).charges).toEqual([]);
  });
});

describe('a stale gear and speed', () => {
  const stale = { Gear: 'D', VehicleSpeed: 0.5, Odometer: 1_002_000 };
  const arrival: Line[] = [
    [-240, { Gear: 'D', VehicleSpeed: 11, Odometer: 1e6, ...filled(0), ...state('Disconnected') }],
    [-60, stale],
  ];

  test.each<[string, Line[]]>([
    ['repeated', rows({ ...stale, ...state('Charging'), DCChargingPower: 10_000 })],
    [
      'repeated with a stale state',
      rows({ ...stale, ...state('Disconnected'), DCChargingPower: 10_000 }, 60),
    ],
    ['held', rows({ DCChargingPower: 10_000 })],
  ])('end the drive where the charge begins when they are %s', (_, lines) => {
    const { drives, charges } = play([
      ...arrival,
      ...lines,
      complete,
      [1500, { Gear: 'D', VehicleSpeed: 9, Odometer: 1_002_000 }],
      [1600, { Gear: 'P', Odometer: 1_003_000 }],
    ]);
    expect(charges).toMatchObject([{ ...whole, charger_type: 'dc', max_power_w: 10_000 }]);
    expect(drives).toMatchObject([
      { ended_at: at(0), distance_m: 2000, end_battery_level: 50 },
      { started_at: at(1500), distance_m: 1000 },
    ]);
  });

  test('are not what a car has that regenerates downhill', () => {
    const descent = rows({ Gear: 'D', VehicleSpeed: 15, PackCurrent: 25 }, 30).map(
      ([second, values]): Line => [second, { ...values, Odometer: 1e6 + second * 15 }],
    );
    expect(play(descent)).toMatchObject({ charges: [], drives: [{ distance_m: 17_550 }] });
  });
});

describe('a wake record that is stamped ahead', () => {
  const charging: Line[] = [[0, { ...state('Charging'), ...AC }], ...rows({}, 60), complete];

  test.each<[number, Values]>([
    [30, state('Stopped')],
    [310, { ...state('Stopped'), ACChargingPower: 0, ...filled(0) }],
    [310, { ...state('Disconnected'), ACChargingPower: 0, DCChargingEnergyIn: 18_400, Soc: 50 }],
    [610, filled(0)],
  ])('by %d s leaves one charge, with %o', (second, values) => {
    const { charges, states } = play([...charging, [second, values]]);
    expect(charges).toMatchObject([{ ...whole, energy_drawn_wh: expect.closeTo(3667, -1) }]);
    expect(states.map(({ state }) => state)).toEqual(['charging', 'parked']);
  });

  test('is not what a late last reading is', () => {
    const lines: Line[] = [...charging.slice(0, -1), [1200, state('Complete')], [1290, filled(1200)]];
    expect(play(lines).charges).toMatchObject([{ ended_at: at(1200) }]);
  });
});

describe('a charge that falls silent', () => {
  const started: Line[] = [
    [0, { ...state('Charging'), ...AC, ...filled(0) }],
    [HOUR, filled(HOUR)],
  ];
  const over = { ...state('Complete'), ACChargingPower: 0 };
  const rest = { DCChargingEnergyIn: 19_900, Soc: 76.5 };

  test.each<[string, Line[]]>([
    ['at once', [[10 * HOUR, { ...over, ...rest }]]],
    [
      'state first',
      [
        [10 * HOUR, over],
        [10 * HOUR + 2, rest],
      ],
    ],
    [
      'with a throttled counter',
      [
        [10 * HOUR, over],
        [10 * HOUR + 90, rest],
      ],
    ],
    [
      'counter first',
      [
        [10 * HOUR, rest],
        [10 * HOUR + 2, over],
      ],
    ],
    [
      'after a sleep',
      [
        [3 * HOUR, { Connectivity: 'asleep' }],
        [10 * HOUR, { ...over, ...rest }],
      ],
    ],
    [
      'the next day',
      [
        [30 * HOUR, { Soc: 76.5 }],
        [30 * HOUR + 2, { ...over, ...rest }],
      ],
    ],
    ['driving off', [[10 * HOUR, { Gear: 'D', ...rest }]]],
  ])('ended when its energy was in, heard again %s', (_, lines) => {
    const { charges, states } = play([...started, ...lines]);
    expect(charges).toMatchObject([
      { ended_at: at(2 * HOUR), energy_added_wh: 19_900, energy_drawn_wh: 22_000 },
    ]);
    expect(states[0]).toMatchObject({ state: 'charging', ended_at: at(2 * HOUR) });
  });
});

describe('a gauge that rises during a silence', () => {
  const parked: Line = [0, { ...state('Disconnected'), Odometer: 1e6, Soc: 52, DCChargingEnergyIn: 18_400 }];

  test.each<[string, Values, number]>([
    ['is no charge while the car is unplugged', { ...state('Disconnected'), DCChargingEnergyIn: 18_400 }, 0],
    ['is a charge if the counter changed', { DCChargingEnergyIn: 3000 }, 1],
    ['is a charge if the car is plugged in', state('Complete'), 1],
    ['is a charge if the car was away', { Odometer: 1.02e6 }, 1],
  ])('%s', (_, values, count) => {
    expect(play([parked, [12 * HOUR, { Soc: 56 }], [12 * HOUR + 2, values]]).charges).toHaveLength(count);
  });

  test('is no charge at any size if the counter is read again unchanged', () => {
    expect(play([parked, [12 * HOUR, { ...parked[1], Soc: 66 }]]).charges).toEqual([]);
  });

  test('is a charge if the rise is large', () => {
    expect(play([parked, [12 * HOUR, { Soc: 80 }]]).charges).toMatchObject([{ inferred: true }]);
  });

  test.each([
    [250, 10, 46],
    [250, 3000, null],
    [40_000, 10, null],
  ])('after %d m, found %d m away, is at latitude %s', (drivenM, apartM, latitude) => {
    const { charges } = play([
      [0, { Gear: 'D', Odometer: 1e6, Soc: 40, ...north(0) }],
      [12 * HOUR, { Gear: 'D', Odometer: 1e6 + drivenM, Soc: 80 }],
      [12 * HOUR + 3, north(apartM)],
    ]);
    expect(charges).toMatchObject([{ inferred: true, latitude }]);
  });
});

test.each([
  [3000, 230, 11, 1, 2530],
  [2000, 230, 10, 1, 2300],
  [0, 120, 4, 1, 480],
  [11_000, 235, 16, 2, 11_280],
  [7000, 230, 16, 2, 7360],
  [11_000, 230, 16, 1, 11_040],
  [10_800, 230, 16, 3, 10_800],
  [7000, 230, 2, 1, 7000],
])(
  '%d W at %d V, %d A and %d phases is %d W',
  (ACChargingPower, ChargerVoltage, ChargeAmps, ChargerPhases, watts) => {
    const { charges } = play([
      [0, { ...state('Charging'), ACChargingPower, ChargerVoltage, ChargeAmps, ChargerPhases, ...filled(0) }],
      [HOUR, { ...state('Complete'), ACChargingPower: 0, DCChargingEnergyIn: watts * 0.88 }],
    ]);
    expect(charges).toMatchObject([{ max_power_w: watts, energy_drawn_wh: watts }]);
  },
);
