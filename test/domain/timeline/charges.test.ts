import { describe, expect, test } from 'vitest';
import { at, type Line, play } from './history.js';

const HOUR = 3600;
const charging = (powerW: number) => ({ DetailedChargeState: 'Charging', ACChargingPower: powerW });
const ended = (state: string) => ({ DetailedChargeState: state, ACChargingPower: 0 });
const counter = (wh: number) => ({ DCChargingEnergyIn: wh });
const energies = (lines: Line[]) => play(lines).charges.map((charge) => charge.energy_added_wh);

describe('the counter', () => {
  test('of a charge resumed on the same plug counts from where it stood', () => {
    expect(
      energies([
        [0, { ...charging(11_000), ...counter(0) }],
        [3 * HOUR, { ...ended('Stopped'), ...counter(26_700) }],
        [4 * HOUR, charging(11_000)],
        [4 * HOUR + 120, { ...ended('Complete'), ...counter(27_000) }],
      ]),
    ).toEqual([26_700, 300]);
  });

  test.each<[string, Line[]]>([
    ['at the start', [[5 * HOUR, { ...charging(11_000), ...counter(0) }]]],
    [
      'late',
      [
        [5 * HOUR, charging(11_000)],
        [5 * HOUR + 20, counter(0)],
      ],
    ],
    ['unseen', [[5 * HOUR, charging(11_000)]]],
  ])('never gives a negative charge when it resets %s', (_, start) => {
    expect(
      energies([
        [0, { ...charging(11_000), ...counter(0) }],
        [3 * HOUR, { ...ended('Disconnected'), ...counter(30_000) }],
        ...start,
        [5.5 * HOUR, { ...ended('Complete'), ...counter(5000) }],
      ]),
    ).toEqual([30_000, 5000]);
  });

  test('that stays at zero gives way to an estimate', () => {
    const minutes = Array.from(
      { length: 36 },
      (_, i): Line => [60 * (i + 1), { Soc: 40 + (i + 1) * 0.22, ...counter(0) }],
    );
    expect(
      play([[0, { ...charging(11_000), ...counter(0), Soc: 40 }], ...minutes, [37 * 60, ended('Stopped')]])
        .charges,
    ).toMatchObject([{ energy_added_wh: 6105, energy_source: 'power' }]);
  });

  test('that starts counting late gives way to the energy in the pack', () => {
    expect(
      play([
        [0, { ...charging(11_000), ...counter(0), EnergyRemaining: 10_000 }],
        [37 * 60, { EnergyRemaining: 16_000 }],
        [3 * HOUR, { ...ended('Complete'), ...counter(23_500), EnergyRemaining: 39_500 }],
      ]).charges,
    ).toMatchObject([{ energy_added_wh: 29_500, energy_source: 'energy_remaining' }]);
  });

  test('on the battery side is what was added, and on the grid side what was drawn', () => {
    expect(
      play([
        [0, { ...charging(11_000), ...counter(0), ACChargingEnergyIn: 0, FastChargerPresent: false }],
        [3.5 * HOUR, { ...ended('Complete'), ...counter(36_600), ACChargingEnergyIn: 37_500 }],
      ]).charges,
    ).toMatchObject([
      { charger_type: 'ac', energy_added_wh: 36_600, energy_drawn_wh: 37_500, energy_source: 'counter' },
    ]);
  });

  test('counts only what the power could deliver when it jumps, and nets out a wobble', () => {
    const readings = [100, 200, 1600, 1580, 1700];
    const lines = readings.map((wh, i): Line => [60 * (i + 1), counter(wh)]);
    expect(energies([[0, { ...charging(6000), ...counter(0) }], ...lines, [310, ended('Stopped')]])).toEqual([
      400,
    ]);
  });

  test('is believed when the power rose during a silence and the level agrees', () => {
    expect(
      energies([
        [0, { ...charging(2000), ...counter(0), Soc: 20 }],
        [3 * HOUR, { ...ended('Complete'), ...counter(30_000), Soc: 60 }],
      ]),
    ).toEqual([30_000]);
  });
});

describe('a charge whose end is never heard', () => {
  const started: Line[] = [
    [0, { ...charging(3600), ...counter(0), Odometer: 1e6 }],
    [600, counter(600)],
  ];

  test('stays open through hours of silence and a disconnect, but not for ever', () => {
    const lines: Line[] = [...started, [700, { Connectivity: 'offline' }]];
    expect(play(lines, 6 * HOUR)).toMatchObject({
      charges: [{ ended_at: null }],
      vehicleState: 'charging',
      wakeAt: at(600 + 12 * HOUR) + 1,
    });
    expect(play(lines)).toMatchObject({
      charges: [{ ended_at: at(600), energy_added_wh: 600 }],
      vehicleState: 'offline',
    });
  });

  test.each<[string, Line[1]]>([
    ['sleeps', { Connectivity: 'asleep' }],
    ['drives', { VehicleSpeed: 10 }],
    ['turns up elsewhere', { Odometer: 1.05e6 }],
  ])('ends at its last sign when the car %s', (_, values) => {
    expect(play([...started, [2 * HOUR, values]], 2 * HOUR).charges).toMatchObject([{ ended_at: at(600) }]);
  });
});

describe('shore power for the cabin', () => {
  const heating = (first: Line[1]): Line[] => [
    [0, { ...counter(3700), PackVoltage: 380, Soc: 48 }],
    [100, { ACChargingPower: 5000, PackCurrent: -1, ...first }],
    [130, { ...counter(4660), Soc: 50 }],
    [1300, { PackCurrent: -0.3 }],
  ];

  test.each<Line[1]>([{ ChargeState: 'Enable' }, { DetailedChargeState: 'Charging' }])(
    'is no charge with %o',
    (first) => {
      const { charges, states } = play([...heating(first), [1400, ended('Stopped')]]);
      expect(charges).toEqual([]);
      expect(states).toMatchObject([{ state: 'parked' }]);
    },
  );

  test('is left out of the charge that follows it', () => {
    const lines: Line[] = [
      ...heating({ ChargeState: 'Enable' }),
      [2400, { PackCurrent: 12 }],
      [3000, { ...counter(5400), ChargeState: 'Idle' }],
    ];
    expect(play(lines).charges).toMatchObject([
      { started_at: at(2400), ended_at: at(3000), energy_added_wh: 740 },
    ]);
  });
});

describe('polls', () => {
  const poll = (state: string, wh: number, level: number, powerW = 0) => ({
    Gear: null,
    VehicleSpeed: null,
    Odometer: 1e6,
    DetailedChargeState: state,
    BatteryLevel: level,
    DCChargingPower: powerW,
    FastChargerPresent: powerW > 0,
    ...counter(wh),
  });

  test.each([3000, 40_000])('count the part before the first one, over an old total of %d Wh', (oldWh) => {
    expect(
      play([
        [0, poll('Disconnected', oldWh, 20)],
        [360, poll('Charging', 9000, 32, 120_000)],
        [720, poll('Charging', 20_000, 46, 100_000)],
        [1080, poll('Disconnected', 24_000, 52)],
        [1440, poll('Disconnected', 24_000, 52)],
      ]).charges,
    ).toMatchObject([
      { energy_added_wh: 24_000, charger_type: 'dc', start_battery_level: 20, end_battery_level: 52 },
    ]);
  });

  test('show a charge that fell between two of them as inferred', () => {
    expect(
      play([
        [0, poll('Disconnected', 0, 20)],
        [HOUR, poll('Disconnected', 0, 22)],
        [5 * HOUR, poll('Disconnected', 30_000, 62)],
      ]).charges,
    ).toMatchObject([
      {
        inferred: true,
        started_at: at(HOUR),
        ended_at: at(5 * HOUR),
        energy_added_wh: 30_000,
        energy_source: 'level',
      },
    ]);
  });
});

describe('energy gained in a silence', () => {
  const before: Line = [0, { Gear: 'P', Soc: 20, EnergyRemaining: 10_000 }];

  test.each<[string, Line[]]>([
    [
      'level first',
      [
        [HOUR, { Soc: 60 }],
        [HOUR + 5, { EnergyRemaining: 30_000 }],
      ],
    ],
    [
      'energy first',
      [
        [HOUR, { EnergyRemaining: 30_000 }],
        [HOUR + 5, { Soc: 60 }],
      ],
    ],
  ])('is one inferred charge, at the capacity that the car showed, %s', (_, lines) => {
    expect(play([before, ...lines]).charges).toMatchObject([{ inferred: true, energy_added_wh: 20_000 }]);
  });

  test('is not taken off the drive around it', () => {
    const { drives, charges } = play([
      [0, { Gear: 'D', Odometer: 1e6, Soc: 20, EnergyRemaining: 10_000 }],
      [300, { Odometer: 1.005e6, Soc: 18, EnergyRemaining: 9000 }],
      [1100, { Soc: 58, EnergyRemaining: 29_000 }],
      [1400, { Gear: 'P', Odometer: 1.01e6, Soc: 56, EnergyRemaining: 28_000 }],
    ]);
    expect(charges).toMatchObject([{ inferred: true, energy_added_wh: 20_000 }]);
    expect(drives).toMatchObject([{ distance_m: 10_000, energy_used_wh: 2000 }]);
  });
});
