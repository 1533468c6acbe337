import { describe, expect, test } from 'vitest';
import {
  followSurplus,
  type SolarInput,
  type SolarMemory,
  solarFlow,
} from '../../../src/domain/planning/solar.js';
import type { ChargingModel } from '../../../src/domain/planning/types.js';
import { DAY, HOUR, MINUTE, SECOND } from '../../../src/domain/time.js';
import { PRICES } from '../../../src/features/connection/usage/bill.js';
import { between } from '../../../src/simulator/car/state.js';

const charger = (wattsPerAmp: number, maxAmps: number): ChargingModel => ({
  powerW: wattsPerAmp * maxAmps,
  maxAmps,
  wattsPerAmp,
  efficiency: 0.9,
  capacityWh: 75_000,
  taper: [],
  charges: 5,
});
const ONE_PHASE = charger(230, 32);
const THREE_PHASES = charger(690, 16);

/** A car that does at once what it is asked. Gives its current after each minute of this surplus. */
function follow(surpluses: number[], given: Partial<SolarInput> = {}) {
  let amps = given.amps ?? 0;
  let memory: SolarMemory | null = null;
  return surpluses.map((surplusW, minute) => {
    const now = minute * MINUTE;
    const chargingW = amps * 230;
    const step = followSurplus({
      model: ONE_PHASE,
      spareUsd: 8,
      monthLeft: 30 * DAY,
      reading: { exportW: surplusW - chargingW, at: now },
      ...given,
      ...{ now, chargingW, amps, charging: amps > 0, memory },
    });
    memory = JSON.parse(JSON.stringify(step.memory));
    if (step.want === 'stale') return step.want;
    amps = step.want === 'pause' ? 0 : step.want.amps;
    return amps;
  });
}
const minutes = (count: number, watts: number): number[] => Array(count).fill(watts);
const changes = (list: unknown[]) =>
  list.filter((value, index) => index > 0 && value !== list[index - 1]).length;

describe('following', () => {
  test('takes the current that the surplus covers, within what the charger gives', () => {
    expect([0, 1100, 1150, 2300, 20_000].map((watts) => follow([watts])[0])).toEqual([0, 0, 5, 10, 32]);
  });

  test("counts the car's own power as surplus, and stops a car that runs on the grid", () => {
    expect(follow(minutes(3, 2300), { amps: 32 })).toEqual([10, 10, 10]);
    expect(follow([-400], { amps: 32 })).toEqual([0]);
  });

  test('does not start for a glimpse of sun', () => {
    expect(new Set(follow([0, 0, 2500, 0, 0, 0, 0]))).toEqual(new Set([0]));
    expect(follow([0, ...minutes(3, 5000)]).map(Boolean)).toEqual([false, false, false, true]);
  });

  test('rides out a short cloud, and pauses in a long one', () => {
    expect(follow([...minutes(5, 2300), ...minutes(4, 0), ...minutes(9, 2300)])).not.toContain(0);
    expect(follow([...minutes(5, 2300), ...minutes(14, 0)]).slice(-3)).toEqual([5, 5, 0]);
  });

  test('does not chase a surplus that hovers between two currents, or around the least', () => {
    const hovering = (watts: number) =>
      Array.from({ length: 120 }, (_, at) => watts + (at % 20 < 10 ? 40 : -40));
    expect(changes(follow(hovering(2415)))).toBe(0);
    expect(changes(follow(hovering(1150)))).toBe(0);
  });

  test('takes fewer steps as the money shrinks, and leaves the car to its plan without any', () => {
    const rising = Array.from({ length: 60 }, (_, minute) => 1200 + minute * 100);
    const steps = (spareUsd: number) => changes(follow(rising, { spareUsd }));
    expect(steps(8)).toBeGreaterThan(15);
    expect(steps(1)).toBe(2);
    expect(follow([5000], { spareUsd: 0.01 })).toEqual(['stale']);
  });

  test('does not act twice on a reading from before its last step', () => {
    const reading = { exportW: 2300, at: 0 };
    expect(follow(minutes(6, 0), { reading })).toEqual([10, 10, 10, 10, 10, 'stale']);
  });

  test('keeps to a least current at once, whatever the pace, and needs that much sun to start', () => {
    expect(follow([2000], { leastAmps: 10 })).toEqual([0]);
    expect(follow([1400], { leastAmps: 10, amps: 6, spareUsd: 0.1 })).toEqual([10]);
  });

  test('has nothing to follow without a reading', () => {
    expect(follow([0], { reading: null })).toEqual(['stale']);
  });

  test('works out the power of an amp from a running charge when the model has none', () => {
    const model = { ...THREE_PHASES, wattsPerAmp: null, maxAmps: null };
    expect(follow([2300], { model, amps: 16 })).toEqual([10]);
  });
});

test.each([
  ['all of it while the house exports', 500, 0, 100],
  ['what the house did not import', -1500, 0, 75],
  ['none at night', -6400, 0, null],
  ['none by an old reading', 500, -5 * MINUTE, null],
])('of the energy that a car takes, solar is %s', (_, exportW, at, wh) => {
  const flow = solarFlow(0, { now: MINUTE, reading: { exportW, at }, chargingW: 6000 });
  expect(flow).toEqual(wh && { from: 0, to: MINUTE, wh });
});

describe('a month of cloudy days', () => {
  const TICK = 30 * SECOND;
  const MONTH = 30 * DAY;

  /** What is left of an 8 kW roof, after a house with a kettle and an oven, at each tick. */
  function weather(seed: number) {
    const dice = { random: seed };
    const sky = { cloudy: false, until: 0, light: 1, cover: 0 };
    const appliance = { on: true, until: 0 };
    return Array.from({ length: MONTH / TICK }, (_, tick) => {
      const now = tick * TICK;
      if (now % DAY === 0) sky.cover = between(dice, 0.2, 0.8);
      if (now >= sky.until) {
        sky.cloudy = !sky.cloudy;
        sky.light = sky.cloudy ? between(dice, 0.15, 0.5) : 1;
        sky.until = now + between(dice, 2, 50) * (sky.cloudy ? sky.cover : 1 - sky.cover) * MINUTE;
      }
      if (now >= appliance.until) {
        appliance.on = !appliance.on;
        appliance.until = now + (appliance.on ? between(dice, 2, 20) : between(dice, 60, 240)) * MINUTE;
      }
      const height = Math.max(0, Math.sin((Math.PI * ((now % DAY) - 6 * HOUR)) / (14 * HOUR)));
      return 8000 * height * sky.light - between(dice, 300, 500) - (appliance.on ? 2000 : 0);
    });
  }

  const surpluses = weather(1);

  /** The car never leaves and is never full. Every start needs a wake, and every pause a schedule. */
  function month(model: ChargingModel, spare: number) {
    const total = { usd: 0, surplus: 0, taken: 0, solar: 0 };
    let amps = 0;
    let memory: SolarMemory | null = null;
    let lookAt = 0;
    surpluses.forEach((surplusW, tick) => {
      const now = tick * TICK;
      const chargingW = amps * (model.wattsPerAmp as number);
      total.surplus += Math.max(0, surplusW);
      total.taken += chargingW;
      total.solar += Math.max(0, Math.min(surplusW, chargingW));
      if (now < lookAt) return;
      const step = followSurplus({
        ...{ now, chargingW, amps, charging: amps > 0, model, memory },
        reading: { exportW: surplusW - chargingW, at: now },
        spareUsd: spare - total.usd,
        monthLeft: MONTH - now,
      });
      const next = typeof step.want === 'object' ? step.want.amps : 0;
      if (next !== amps) total.usd += PRICES.command * (amps && next ? 1 : 2) + (amps ? 0 : PRICES.wake);
      amps = next;
      memory = step.memory;
      lookAt = step.lookAgainAt ?? now;
    });
    return {
      usd: Number(total.usd.toFixed(2)),
      surplusTaken: Math.round((100 * total.solar) / total.surplus),
      fromTheSun: Math.round((100 * total.solar) / total.taken),
    };
  }

  // The manual gives these figures. Of Tesla's 10 USD, the stream is left 5.
  test.each([
    ['one phase', ONE_PHASE, 5, { usd: 4.67, surplusTaken: 86, fromTheSun: 84 }],
    ['three phases', THREE_PHASES, 5, { usd: 4.34, surplusTaken: 73, fromTheSun: 77 }],
    ['one phase and little money', ONE_PHASE, 2, { usd: 1.99, surplusTaken: 68, fromTheSun: 73 }],
  ])('with %s stays inside the budget', (_, model, spare, figures) => {
    const result = month(model, spare);
    expect(result.usd).toBeLessThan(spare);
    expect(result).toEqual(figures);
  });
});
