import { rise, type Snapshot } from './snapshot.js';

/** Until the car's own data says better: a 75 kWh pack rated at 150 Wh/km. */
const NOMINAL_WH_PER_POINT = 750;
const NOMINAL_WH_PER_M = 0.15;

/** Below these, rounding in the gauges would dominate a ratio. */
const MIN_POINTS = 10;
const MIN_RANGE_M = 30_000;

/** The most that a sleeping car draws. A larger difference lies between its counter and its gauge. */
export const MOST_ASLEEP_W = 50;

/** What a point of level and a metre of rated range are worth. Only the latest figures are kept. */
export type Calibration = { whPerPoint: number | null; whPerM: number | null };

export const NO_CALIBRATION: Calibration = { whPerPoint: null, whPerM: null };

function ratio(wh: number, amount: number | null, minAmount: number, nominal: number): number | null {
  if (amount === null || amount < minAmount) return null;
  const value = wh / amount;
  return value > nominal / 3 && value < nominal * 15 ? value : null;
}

/** Learns from an energy and the level and range that it amounts to. */
export function calibrate(
  known: Calibration,
  wh: number,
  points: number | null,
  rangeM: number | null,
): Calibration {
  return {
    whPerPoint: ratio(wh, points, MIN_POINTS, NOMINAL_WH_PER_POINT) ?? known.whPerPoint,
    whPerM: ratio(wh, rangeM, MIN_RANGE_M, NOMINAL_WH_PER_M) ?? known.whPerM,
  };
}

export function levelToWh(points: number, calibration: Calibration): number {
  return points * (calibration.whPerPoint ?? NOMINAL_WH_PER_POINT);
}

export function rangeToWh(rangeM: number, calibration: Calibration): number {
  return rangeM * (calibration.whPerM ?? NOMINAL_WH_PER_M);
}

export type StoredEnergy = { wh: number; source: 'energy_remaining' | 'level' };

/** What the battery gained by its own gauges. */
export function storedEnergy(start: Snapshot, end: Snapshot, calibration: Calibration): StoredEnergy | null {
  const wh = rise(start.energyWh, end.energyWh);
  if (wh) return { wh, source: 'energy_remaining' };
  const points = rise(start.level, end.level);
  return points === null ? null : { wh: levelToWh(points, calibration), source: 'level' };
}
