import { estimateCapacity, type MeasuredCharge, median, ratio, sum } from '../battery/index.js';
import { acPowerOf } from '../signals/mains.js';
import { asNumber, levelOf } from '../signals/readings.js';
import type { Values } from '../signals/types.js';
import { MINUTE, type Micros } from '../time.js';
import type { ChargingModel } from './types.js';

/** What a car said, and for how long that held. */
export interface Stretch {
  values: Values;
  length: Micros;
}

export interface Evidence {
  /** The car's AC charges at the place, newest first. */
  here: readonly { addedWh: number | null; drawnWh: number | null; stretches: readonly Stretch[] }[];
  /** Its charges anywhere, which tell the size of the pack. */
  anywhere: readonly MeasuredCharge[];
  live: Values;
  /** Whether it is plugged in at the place, so that `live` speaks of this charger. */
  pluggedInHere: boolean;
}

/** Guesses that err towards a long charge: a household socket, high losses, a large pack. */
const CAUTIOUS = { powerW: 2300, wattsPerAmp: 200, efficiency: 0.85, capacityWh: 100_000 };
/** The levels at which the power may step down, each with a guess for a car that was never seen there. */
const TAPER_FROM = 85;
const BANDS = [
  { level: TAPER_FROM, guessW: Infinity },
  { level: 90, guessW: Infinity },
  { level: 93, guessW: 7000 },
  { level: 96, guessW: 4500 },
  { level: 98, guessW: 2000 },
];
/** A smaller fall is the mains' voltage wandering. */
const LEAST_FALL = 0.05;
/** The current takes a while to rise. */
const SHORTEST: Micros = 3 * MINUTE;
/** Below these, rounding says more than the car does. */
const LEAST = { powerW: 500, drawnWh: 2000, level: 20 };

interface Reading {
  length: Micros;
  level: number;
  powerW: number;
  amps: number | null;
  /** The most that the charger offers. */
  offered: number | null;
  /** The current was turned down, as for the sun, so the power says nothing of what the car can take. */
  lowered: boolean;
}

function readingsOf(stretches: readonly Stretch[]): Reading[] {
  return stretches.flatMap(({ values, length }) => {
    const powerW = acPowerOf(values) ?? 0;
    if (powerW < LEAST.powerW) return [];
    const offered = asNumber(values.ChargeCurrentRequestMax) || null;
    const lowered = (asNumber(values.ChargeCurrentRequest) ?? Infinity) < (offered ?? 0);
    const amps = asNumber(values.ChargeAmps) || null;
    return [{ length, level: levelOf(values) ?? 0, powerW, amps, offered, lowered }];
  });
}

const lengthOf = (readings: readonly Reading[]): Micros => sum(readings, ({ length }) => length);

/** The reading of median power, by time. */
function typical(readings: readonly Reading[]): Reading | undefined {
  let left = lengthOf(readings) / 2;
  if (left < SHORTEST / 2) return undefined;
  return readings
    .toSorted((a, b) => a.powerW - b.powerW)
    .find(({ length }) => {
      left -= length;
      return left <= 0;
    });
}

/** The usual full power, or the last charge's if that was lower: a charger that was turned down counts at once. */
function fullPower(charges: readonly Reading[][]): Reading | undefined {
  const each = charges.flatMap(
    (readings) => typical(readings.filter(({ lowered, level }) => !lowered && level < TAPER_FROM)) ?? [],
  );
  const usual = each.toSorted((a, b) => a.powerW - b.powerW)[Math.floor(each.length / 2)];
  return (
    usual &&
    each
      .slice(0, 1)
      .concat(usual)
      .sort((a, b) => a.powerW - b.powerW)[0]
  );
}

function chargerOf(
  charges: readonly Reading[][],
  now: Values,
): Pick<ChargingModel, 'powerW' | 'maxAmps' | 'wattsPerAmp'> {
  const full = fullPower(charges);
  const seen = full ?? typical(charges.flat()) ?? readingsOf([{ values: now, length: 0 }])[0];
  const wattsPerAmp = seen ? ratio(seen.powerW, seen.amps) : null;
  const offered = asNumber(now.ChargeCurrentRequestMax) || (seen?.offered ?? null);
  // A car may take less than it is offered.
  const amps = [full?.amps ?? null, offered].filter((each) => each !== null);
  const maxAmps = amps.length > 0 ? Math.round(Math.min(...amps)) : (seen?.amps ?? null);
  if (maxAmps !== null && wattsPerAmp !== null)
    return { powerW: maxAmps * wattsPerAmp, maxAmps, wattsPerAmp };
  const guess = maxAmps ? maxAmps * CAUTIOUS.wattsPerAmp : CAUTIOUS.powerW;
  return { powerW: seen?.powerW ?? guess, maxAmps, wattsPerAmp };
}

function taperOf(readings: readonly Reading[], fullW: number): ChargingModel['taper'] {
  const taper: ChargingModel['taper'] = [];
  for (const [index, { level, guessW }] of BANDS.entries()) {
    const next = BANDS[index + 1]?.level ?? Infinity;
    const within = readings.filter((each) => !each.lowered && each.level >= level && each.level < next);
    const length = lengthOf(within);
    const powerW = length < SHORTEST ? guessW : sum(within, (each) => each.powerW * each.length) / length;
    if (powerW < (taper.at(-1)?.powerW ?? fullW) * (1 - LEAST_FALL)) taper.push({ level, powerW });
  }
  return taper;
}

function efficiencyOf(here: Evidence['here']): number | null {
  const shares = here.flatMap(({ addedWh, drawnWh }) =>
    addedWh && drawnWh && drawnWh >= LEAST.drawnWh ? [addedWh / drawnWh] : [],
  );
  // Outside these bounds, a counter was wrong.
  return median(shares.filter((share) => share >= 0.5 && share <= 1));
}

function capacityOf({ anywhere, live }: Evidence): number | null {
  const level = levelOf(live) ?? 0;
  const gauged = level >= LEAST.level ? ratio(asNumber(live.EnergyRemaining), level / 100) : null;
  return estimateCapacity(anywhere).wh ?? (gauged || null);
}

/** Each figure comes from the car's charges, else from what it says now, else from a cautious guess. */
export function learnModel(evidence: Evidence): ChargingModel {
  const charges = evidence.here
    .map(({ stretches }) => readingsOf(stretches))
    .filter((readings) => lengthOf(readings) >= SHORTEST);
  const charger = chargerOf(charges, evidence.pluggedInHere ? evidence.live : {});
  return {
    ...charger,
    efficiency: efficiencyOf(evidence.here) ?? CAUTIOUS.efficiency,
    capacityWh: capacityOf(evidence) ?? CAUTIOUS.capacityWh,
    taper: taperOf(charges.flat(), charger.powerW),
    charges: charges.length,
  };
}
