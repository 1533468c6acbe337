import { DAY, type Micros } from '../time.js';

/** One long weekend would otherwise decide the forecast. */
const LEAST_FOR_FORECAST = 14 * DAY;

export const FORECAST_REASONS = ['not_begun', 'no_start_odometer', 'no_odometer', 'too_early'] as const;

export interface Terms {
  from: Micros;
  /** Exclusive. */
  to: Micros;
  allowance_m: number;
  excess_price_per_km: number | null;
}

export interface Readings {
  start: number | null;
  /** The odometer, and until when in the lease it is known to hold. */
  latest: { odometer: number; at: Micros } | null;
}

export interface Forecast {
  driven_m: number | null;
  remaining_m: number | null;
  allowed_so_far_m: number;
  forecast_m: number | null;
  excess_m: number | null;
  excess_cost: number | null;
  reason: (typeof FORECAST_REASONS)[number] | null;
}

/** Carries the pace since the lease began on to its end. */
export function forecastLease(terms: Terms, { start, latest }: Readings, now: Micros): Forecast {
  const { from, to, allowance_m, excess_price_per_km } = terms;
  const shareAt = (time: Micros): number => Math.min(1, Math.max(0, (time - from) / (to - from)));
  const unknown = {
    ...{ driven_m: null, remaining_m: null, forecast_m: null, excess_m: null, excess_cost: null },
    allowed_so_far_m: allowance_m * shareAt(now),
  };
  if (now < from) return { ...unknown, reason: 'not_begun' };
  if (start === null) return { ...unknown, reason: 'no_start_odometer' };
  if (!latest || latest.at < from || latest.odometer < start) return { ...unknown, reason: 'no_odometer' };

  const driven_m = latest.odometer - start;
  const used = { ...unknown, driven_m, remaining_m: allowance_m - driven_m };
  if (latest.at < Math.min(to, from + LEAST_FOR_FORECAST)) return { ...used, reason: 'too_early' };
  const forecast_m = driven_m / shareAt(latest.at);
  const excess_m = Math.max(0, forecast_m - allowance_m);
  const excess_cost =
    excess_price_per_km === null ? null : Number(((excess_m / 1000) * excess_price_per_km).toFixed(2));
  return { ...used, forecast_m, excess_m, excess_cost, reason: null };
}
