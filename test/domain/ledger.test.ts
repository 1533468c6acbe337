import { expect, test } from 'vitest';
import {
  balancesOf,
  blocksOf,
  emptyTally,
  entriesOf,
  legsOf,
  post,
  type Session,
  Tracer,
} from '../../src/domain/ledger/index.js';
import type { Values } from '../../src/domain/signals/types.js';
import { DAY, HOUR, MINUTE } from '../../src/domain/time.js';
import { NO_CALIBRATION } from '../../src/domain/timeline/battery.js';

type Frame = [minute: number, wh: number | null, values?: Values];
const OFF: Values = { SentryMode: 'Off', HvacPower: 'Off' };

const session = (kind: Session['kind'], from: number, to: number, wh: number | null, rest = {}): Session => ({
  kind,
  from: from * MINUTE,
  to: to * MINUTE,
  wh,
  lossWh: null,
  paid: undefined,
  start: {},
  end: {},
  calibration: NO_CALIBRATION,
  ...rest,
});

function ledger(frames: Frame[], sessions: Session[] = [], { cuts = [] as number[], knownFrom = 0 } = {}) {
  const edges = [0, ...cuts.map((minute) => minute * MINUTE), 200 * DAY];
  const tallies = edges.slice(1).map((to, index) => emptyTally({ from: edges[index] ?? 0, to }));
  const blocks = blocksOf(sessions);
  const tracer = new Tracer(blocks.flatMap(({ from, to }) => [from, to]));
  for (const [minute, wh, values] of frames) {
    const all = { ...values, ...(wh !== null && { EnergyRemaining: wh }) };
    tracer.read(Object.entries(all).map(([field, value]) => ({ field, value, ts: minute * MINUTE })));
  }
  for (const leg of legsOf(blocks, { from: 0, to: 200 * DAY }))
    for (const entry of entriesOf(leg, tracer.trace, knownFrom)) post(tallies, entry, null);
  return balancesOf(tallies.map(({ amounts }) => amounts));
}

test.each<[string, Frame[], object]>([
  [
    'each cause in turn',
    [
      [0, 50_000, OFF],
      [600, 49_700, { SentryMode: 'Armed' }],
      [620, 49_620, { SentryMode: 'Off', ClimateKeeperMode: 'Dog' }],
      [630, 49_120, { ClimateKeeperMode: 'Off', PowershareStatus: 'Enabled' }],
      [690, 45_120],
    ],
    { standby_wh: 300, sentry_wh: 80, climate_wh: 500, exported_wh: 4000, unexplained_wh: 0 },
  ],
  [
    'Powershare by its own power, without what the car drew meanwhile',
    [
      [0, 50_000, { ...OFF, PowershareStatus: 'Enabled', PowershareInstantaneousPowerKW: 3000 }],
      [60, 46_850, { PowershareInstantaneousPowerKW: 1000 }],
      [120, 45_700, { PowershareStatus: 'Inactive' }],
    ],
    { exported_wh: 4000, standby_wh: 300, unexplained_wh: 0 },
  ],
  [
    'standby, without a dip of the gauge that came back',
    [
      [0, 50_000, OFF],
      [300, 49_850],
      [360, 48_900],
      [420, 49_790],
      [600, 49_700],
    ],
    { standby_wh: 300, unexplained_wh: 0 },
  ],
  [
    'Sentry under the climate, at its own rate',
    [
      [0, 50_000, { ...OFF, SentryMode: 'Armed' }],
      [120, 49_600, { HvacPower: 'On' }],
      [150, 48_000],
    ],
    { sentry_wh: 500, climate_wh: 1500 },
  ],
  [
    'a gauge that reports after the switch',
    [
      [0, 50_000, OFF],
      [600, null, { HvacPower: 'On' }],
      [601, 49_667],
      [630, null, { HvacPower: 'Off' }],
      [630.5, 48_700],
      [1230, 48_400],
    ],
    { standby_wh: 600, climate_wh: 1000 },
  ],
  [
    'a switch left on when the car slept',
    [
      [0, 50_000, { ...OFF, HvacPower: 'On' }],
      [10, 49_500, { Connectivity: 'asleep' }],
      [50, 49_480],
    ],
    { climate_wh: 500, standby_wh: 20 },
  ],
  [
    'a switch left on through a silence',
    [
      [0, 50_000, { ...OFF, SentryMode: 'Armed' }],
      [60, 49_750],
      [660, 49_550],
    ],
    { sentry_wh: 250, standby_wh: 200 },
  ],
  [
    'a gauge that rises by itself',
    [
      [0, 50_000, OFF],
      [60, 49_900],
      [600, 52_900],
      [660, 52_800],
    ],
    { standby_wh: 200, stored_change_wh: 2800, unexplained_wh: -3000 },
  ],
  [
    'a fall that nothing could draw',
    [
      [0, 50_000, OFF],
      [60, 49_900],
      [61, 45_900],
    ],
    { standby_wh: 100, unexplained_wh: 4000 },
  ],
  [
    'a level that wavers',
    [80, 79, 80, 79, 80, 79].map((BatteryLevel, hour) => [hour * 60, null, { BatteryLevel }]),
    { standby_wh: 750, sentry_wh: null, climate_wh: null, unexplained_wh: 0 },
  ],
  [
    'a pack that cools',
    [
      [0, 50_000, { BatteryLevel: 66, Soc: 66 }],
      [600, 48_200, { BatteryLevel: 66, Soc: 64 }],
    ],
    { standby_wh: 300, unexplained_wh: 1500 },
  ],
  ['no gauge', [[0, null, OFF]], { standby_wh: null, stored_change_wh: null, added_wh: 0 }],
])('a stay with %s', (_, frames, expected) => {
  expect(ledger(frames)).toMatchObject([expected]);
});

test('the last reading of a drive, come late, is not standby too', () => {
  const frames: Frame[] = [
    [0, 50_000],
    [9, 48_500],
    [10.5, 48_300],
    [600, 48_000],
  ];
  expect(ledger(frames, [session('drive', 0, 10, 1700)])).toMatchObject([
    { driving_wh: 1700, standby_wh: 300, unexplained_wh: 0 },
  ]);
});

test('a gap is unexplained, even with a charge inside', () => {
  const sessions = [session('gap', 60, 600, null), session('charge', 60, 600, 5000)];
  expect(
    ledger(
      [
        [0, 50_000],
        [60, 49_900],
        [600, 46_900],
      ],
      sessions,
    ),
  ).toMatchObject([{ added_wh: 5000, standby_wh: 100, unseen_driving_wh: 8000, unexplained_wh: 8000 }]);
});

test('a charge across a boundary is shared as the gauge rose', () => {
  const frames: Frame[] = [
    [0, 30_000],
    [60, 39_000],
    [120, 40_000],
  ];
  expect(ledger(frames, [session('charge', 0, 120, 10_000)], { cuts: [60] })).toMatchObject([
    { added_wh: 9000, unexplained_wh: 0 },
    { added_wh: 1000, unexplained_wh: 0 },
  ]);
});

test('past the retention the records still balance, and their stays have no cause', () => {
  const drive = (minute: number, level: number) =>
    session('drive', minute, minute + 10, 1500, { start: { level }, end: { level: level - 2 } });
  const sessions = [0, 1, 2, 3].map((index) => drive(index * 40 * 1440, 80 - index * 3));
  expect(ledger([], sessions, { knownFrom: 200 * DAY })).toMatchObject([
    { driving_wh: 6000, stored_change_wh: -8250, standby_wh: null, unexplained_wh: 2250 },
  ]);
});

test('a trace does not grow with how often the car reports', () => {
  const tracer = new Tracer([]);
  tracer.read(
    Array.from({ length: 3600 }, (_, index) => ({
      field: 'EnergyRemaining',
      value: 50_000 - index,
      ts: (index * HOUR) / 3600,
    })),
  );
  expect(tracer.trace.gauges.energy.length).toBeLessThan(16);
});

test('a drive without a figure of its own used what the level lost', () => {
  const frames: Frame[] = [
    [0, null, { BatteryLevel: 80 }],
    [30, null, { BatteryLevel: 76 }],
  ];
  expect(ledger(frames, [session('drive', 0, 30, null)])).toMatchObject([
    { driving_wh: 3000, unexplained_wh: 0 },
  ]);
});

test('the sleep after a charge that fell silent is standby', () => {
  const frames: Frame[] = [
    [0, 30_000],
    [60, 35_000],
    [720, 39_800],
  ];
  expect(ledger(frames, [session('charge', 0, 120, 10_000)])).toMatchObject([
    { standby_wh: 200, unexplained_wh: 0 },
  ]);
});
