import { DAY, MILLISECOND, type Micros } from '../../../domain/time.js';

/** USD apiece. */
export const PRICES = { signals: 1 / 150_000, data: 1 / 500, command: 1 / 1000, wake: 1 / 50 } as const;
type BilledKind = keyof typeof PRICES;
export type Billing = Exclude<BilledKind, 'signals'>;
export type Kind = BilledKind | 'free';

/** Stands for the vehicle of a call that concerns none. */
export const NO_VEHICLE = 0;

export interface Count {
  kind: Kind;
  count: number;
}

export type PeriodCount = Count & { period: Micros; vehicleId: number };

export interface Month {
  monthStart: Micros;
  monthEnd: Micros;
}

export function usdOf(counts: Count[]): number {
  return counts.reduce((usd, { kind, count }) => (kind === 'free' ? usd : usd + count * PRICES[kind]), 0);
}

/** The calendar month in UTC. */
export function monthOf(time: Micros): Month {
  const date = new Date(time / MILLISECOND);
  const start = (ahead: number): Micros =>
    Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + ahead) * MILLISECOND;
  return { monthStart: start(0), monthEnd: start(1) };
}

/** Carries the rate since `since` to the month's end. A day is the least, or one drive would pass for the norm. */
export function forecast(spentUsd: number, since: Micros, now: Micros): number {
  const { monthStart, monthEnd } = monthOf(now);
  return spentUsd * (1 + (monthEnd - now) / Math.max(now - Math.max(since, monthStart), DAY));
}
