import { sum } from '../../../../../domain/battery/statistics.js';
import { MINUTE, type Micros } from '../../../../../domain/time.js';
import type { SourceCost } from '../../source.js';
import { type ChargingProcess, see } from '../tables/sessions.js';
import type { Span } from './spans.js';

export interface Reading {
  ts: Micros;
  counterWh: number | null;
  watts: number | null;
}

/** TeslaLogger merges the charges of one stay into one row. Each stretch of it was a charge of its own. */
export interface Charge extends Span, ChargingProcess {
  currency: string | null;
  stretches: ChargingProcess[];
  latest: Reading | null;
}

/** No Tesla takes more from AC. Old installs do not say which kind a charger was. */
export const MOST_AC_WATTS = 25_000;
/** A silence in which the counter stood still is a pause. If it ran on, only the logger was away. */
const PAUSE = { silence: 15 * MINUTE, mostWh: 150 };
/** The counter wavers in its last digit. */
const RESET_WH = 100;
/** Less may get no record, and its share of the cost would be lost. */
const LEAST_PRICED_WH = 100;

/** Takes a charge's next reading. Returns whether the car was charging at it. */
export function follow(charge: Charge, reading: Reading): boolean {
  const { latest, stretches } = charge;
  const { ts, watts } = reading;
  const counterWh = reading.counterWh ?? latest?.counterWh ?? null;
  const rise = (counterWh ?? 0) - (latest?.counterWh ?? counterWh ?? 0);
  let stretch = stretches.at(-1);
  const unbroken =
    latest !== null &&
    stretch?.seen?.last === latest.ts &&
    rise > -RESET_WH &&
    (ts - latest.ts < PAUSE.silence || rise > PAUSE.mostWh);
  charge.latest = { ts, watts, counterWh };
  charge.fast ||= (watts ?? 0) > MOST_AC_WATTS;
  see(charge, ts);
  // The first reading without power closes a stretch, and those after it are idle.
  const idle = watts === 0 && (!unbroken || (latest.watts === 0 && rise <= 0));
  if (idle && latest) return false;

  if (!stretch || !unbroken) {
    if (stretch) stretch.endedAt ??= stretch.seen?.last ?? ts;
    stretch = { ...charge, startedAt: ts, seen: null, addedWh: 0, firstCounterWh: counterWh };
    stretches.push(stretch);
  } else stretch.addedWh = (stretch.addedWh ?? 0) + rise;
  stretch.fast = charge.fast;
  see(stretch, ts);
  return true;
}

/** A charge without readings stands for itself. */
export function stretchesOf(charge: Charge): ChargingProcess[] {
  return charge.seen ? charge.stretches : [charge];
}

export function addedWhOf(charge: Charge): number {
  return charge.addedWh ?? sum(charge.stretches, ({ addedWh }) => addedWh ?? 0);
}

/** The cost belongs to the whole span, so its stretches share it by their energy, to the cent. */
export function costsOf(charge: Charge): SourceCost[] {
  const { car, cost, currency } = charge;
  if (cost === null) return [];
  const priced = charge.stretches.filter(({ addedWh }) => (addedWh ?? 0) >= LEAST_PRICED_WH);
  const totalWh = sum(priced, ({ addedWh }) => addedWh ?? 0);
  const parts = priced.length > 0 ? priced : [charge];
  let [wh, given] = [0, 0];
  return parts.map(({ seen, startedAt, endedAt, addedWh }, index) => {
    wh += addedWh ?? 0;
    const due = index === parts.length - 1 ? cost : Math.round((100 * cost * wh) / totalWh) / 100;
    const amount = Math.round((due - given) * 1e6) / 1e6;
    given = due;
    const period = { startedAt: seen?.first ?? startedAt, endedAt: seen?.last ?? endedAt ?? startedAt };
    return { vin: car.vin, ...period, amount, currency };
  });
}
