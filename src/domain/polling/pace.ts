import { DAY, type Micros } from '../time.js';

/** The rest is left for commands and wakes, which are never held back. */
const USABLE_SHARE = 0.95;
/** How far spending may run ahead of the calendar. */
const ADVANCE: Micros = 2 * DAY;
const MAX_SLOWDOWN = 20;
const OUTGROWN_SLOWDOWN = 4;

export interface Spending {
  spentUsd: number;
  budgetUsd: number;
  monthStart: Micros;
  monthEnd: Micros;
}

export interface Pace {
  /** How many data calls the fleet can afford right now. */
  calls: number;
  /** Multiplies every interval. At least 1. */
  slowdown: number;
  outgrown: boolean;
}

/** The budget is released evenly over the month. With less than a day's share in hand, polling slows down. */
export function paceOf(spending: Spending, callUsd: number, now: Micros): Pace {
  const { spentUsd, budgetUsd, monthStart, monthEnd } = spending;
  const usdPerMicro = (budgetUsd * USABLE_SHARE) / (monthEnd - monthStart + ADVANCE);
  const inHandUsd = usdPerMicro * (Math.min(now, monthEnd) - monthStart + ADVANCE) - spentUsd;
  const calls = Math.max(0, Math.floor(inHandUsd / callUsd));
  const slowdown =
    calls === 0 ? MAX_SLOWDOWN : Math.min(MAX_SLOWDOWN, Math.max(1, (usdPerMicro * DAY) / inHandUsd));
  return { calls, slowdown, outgrown: slowdown >= OUTGROWN_SLOWDOWN };
}
