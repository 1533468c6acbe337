import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Sample, SignalValue } from '../../../src/domain/signals/types.js';
import { DAY } from '../../../src/domain/time.js';
import { advance, initialState, project, type SettledRecord } from '../../../src/domain/timeline/index.js';
import { LIES } from '../../../src/simulator/index.js';
import { journeys } from '../../support/journeys.js';
import { historyOf, type Line, script } from './history.js';
import { lyingDays } from './lying-days.js';
import { DEFAULT_THRESHOLDS } from './thresholds.js';

const RUNS = { seed: 20_260_105, numRuns: 300 };

const choice = (...values: SignalValue[]) => fc.constantFrom(...values);

/** Any values in any order, as no real car would send them. Only the odometer keeps to the truth. */
const noise = fc
  .array(
    fc.tuple(
      fc.constantFrom(1, 4, 20, 45, 100, 400, 1000, 50_000),
      fc.option(fc.constantFrom(0, 3, 500, 30_000), { freq: 2 }),
      fc.uniqueArray(
        fc.oneof(
          ...Object.entries({
            Gear: choice('P', 'D', 'R', null, 7),
            VehicleSpeed: choice(0, -0, 12, null, 'fast'),
            DetailedChargeState: choice('Charging', 'Starting', 'Stopped', 'Disconnected', null),
            ChargeState: choice('Enable', 'Idle'),
            Connectivity: choice('online', 'offline', 'asleep'),
            FastChargerPresent: choice(true, false),
            ACChargingPower: choice(0, 7000, null),
            DCChargingPower: choice(0, 90_000),
            DCChargingEnergyIn: choice(0, 150, 9000, 1e300),
            PackCurrent: choice(0, 20, -20),
            PackVoltage: choice(400),
            Soc: choice(20, 21, 80),
            EnergyRemaining: choice(15_000, 60_000),
          }).map(([field, values]) => fc.tuple(fc.constant(field), values)),
        ),
        { maxLength: 4, selector: ([field]) => field },
      ),
    ),
    { maxLength: 60, size: 'max' },
  )
  .map((frames) => {
    let second = 0;
    let odometer = 1_000_000;
    const lines: Line[] = [[0, { Odometer: odometer, Gear: 'P' }]];
    for (const [wait, metres, values] of frames) {
      second += wait;
      odometer += metres ?? 0;
      lines.push([
        second,
        { ...Object.fromEntries(values), ...(metres === null ? {} : { Odometer: odometer }) },
      ]);
    }
    lines.push([second + 100_000, { Odometer: odometer, Gear: 'P' }]);
    return { samples: script(lines), truth: { odometer_m: odometer - 1_000_000 } };
  });

/** A simulated car's days, with some of its lies. */
const lying = fc.tuple(fc.nat(), fc.shuffledSubarray(LIES, { minLength: 4 })).map(([seed, lies]) => {
  const { honest, samples } = lyingDays(seed, lies);
  const odometer = honest.filter(({ field }) => field === 'Odometer').map(({ value }) => Number(value));
  // The records' distances are each rounded to a millimetre.
  return { samples, truth: { odometer_m: (odometer.at(-1) ?? 0) - (odometer[0] ?? 0) + 0.1 } };
});

function framesOf(samples: Sample[]): Sample[][] {
  const frames = new Map<number, Sample[]>();
  for (const sample of samples) frames.set(sample.ts, [...(frames.get(sample.ts) ?? []), sample]);
  return [...frames.values()];
}

test('a journey gives the drives, charges and gaps that it was made of', () => {
  fc.assert(
    fc.property(journeys, ({ samples, truth }) => {
      expect(historyOf(samples)).toMatchObject({
        drives: truth.drives.map((drive) => ({
          ...drive,
          energy_used_wh: expect.closeTo(drive.energy_used_wh),
        })),
        charges: truth.charges,
        gaps: truth.gaps,
      });
    }),
    RUNS,
  );
});

test('runs over different pasts reach the same state', () => {
  const afterwards = script([
    [0, { Gear: 'P', Odometer: 20_000_000, Soc: 50, EnergyRemaining: 50_000, Connectivity: 'offline' }],
    [100, { DetailedChargeState: 'Charging', ACChargingPower: 3600, DCChargingEnergyIn: 0 }],
    [700, { DetailedChargeState: 'Disconnected', ACChargingPower: 0, DCChargingEnergyIn: 600 }],
    [1000, { Gear: 'D', VehicleSpeed: 10, PackCurrent: -20 }],
    [1100, { Gear: 'P', Odometer: 20_001_000, Location: { latitude: 50, longitude: 8 } }],
    [2000, { OutsideTemp: 5 }],
  ]);
  const stateAfter = (past: Sample[]) =>
    advance(initialState(), [...past, ...afterwards], DEFAULT_THRESHOLDS).state;
  fc.assert(
    fc.property(journeys, fc.nat(), ({ samples }, pick) => {
      const missing = pick % samples.length;
      fc.pre(samples[missing]?.field !== 'FastChargerPresent');
      expect(stateAfter(samples.toSpliced(missing, 1))).toEqual(stateAfter(samples));
    }),
    RUNS,
  );
});

describe.each([
  { name: 'journeys', lives: journeys as typeof noise, numRuns: RUNS.numRuns },
  { name: 'noise', lives: noise, numRuns: RUNS.numRuns },
  { name: 'lies', lives: fc.noShrink(lying), numRuns: 18 },
])('over $name', ({ lives, numRuns }) => {
  test('batching, the order within a frame and storing the state as JSON change nothing', () => {
    fc.assert(
      fc.property(lives, fc.infiniteStream(fc.boolean()), ({ samples }, coin) => {
        const batches: Sample[][] = [[]];
        for (const frame of framesOf(samples)) {
          if (coin.next().value) batches.push([]);
          batches.at(-1)?.push(...(coin.next().value ? frame.toReversed() : frame));
        }
        let state = initialState();
        const settled: SettledRecord[] = [];
        for (const batch of batches) {
          const stored = JSON.stringify(state);
          const next = advance(state, batch, DEFAULT_THRESHOLDS);
          project(state, (state.at ?? 0) + DAY, DEFAULT_THRESHOLDS);
          expect(JSON.stringify(state)).toBe(stored);
          settled.push(...next.settled);
          state = JSON.parse(JSON.stringify(next.state));
        }
        expect({ state, settled }).toStrictEqual(advance(initialState(), samples, DEFAULT_THRESHOLDS));
      }),
      { ...RUNS, numRuns: numRuns / 3 },
    );
  });

  test('drives plus gaps equal the odometer', () => {
    fc.assert(
      fc.property(lives, ({ samples, truth }) => {
        const { drives, gaps } = historyOf(samples);
        const covered = [...drives, ...gaps].reduce((sum, record) => sum + (record.distance_m ?? 0), 0);
        // What is left over is less than the shortest drive.
        expect(truth.odometer_m - covered).toBeGreaterThanOrEqual(0);
        expect(truth.odometer_m - covered).toBeLessThan(DEFAULT_THRESHOLDS.minDistanceM);
      }),
      { ...RUNS, numRuns },
    );
  });

  test('at any time, records of a kind do not overlap and states tile time', () => {
    fc.assert(
      fc.property(lives, fc.nat(), fc.constantFrom(0, DAY), ({ samples }, pick, wait) => {
        const cut = samples[pick % samples.length]?.ts ?? 0;
        const seen = samples.filter(({ ts }) => ts <= cut);
        const { drives, charges, gaps, states } = historyOf(seen, cut + wait);
        for (const records of [drives, charges, gaps, states]) {
          records.forEach(({ started_at, ended_at }, index) => {
            expect(ended_at ?? Infinity).toBeGreaterThanOrEqual(started_at);
            expect(ended_at ?? Infinity).toBeLessThanOrEqual(records[index + 1]?.started_at ?? Infinity);
          });
        }
        states.forEach(({ ended_at, state }, index) => {
          expect(ended_at).toBe(states[index + 1]?.started_at ?? null);
          expect(state).not.toBe(states[index + 1]?.state);
        });
      }),
      { ...RUNS, numRuns },
    );
  });
});

test('the driving and charging states are exactly the drives and charges', () => {
  const spans = (records: { started_at: number; ended_at: number | null }[]) =>
    records.map(({ started_at, ended_at }) => [started_at, ended_at]);
  fc.assert(
    fc.property(journeys, ({ samples, truth }) => {
      const { states } = historyOf(samples);
      expect(spans(states.filter(({ state }) => state === 'driving'))).toEqual(spans(truth.drives));
      expect(spans(states.filter(({ state }) => state === 'charging'))).toEqual(spans(truth.charges));
    }),
    RUNS,
  );
});
