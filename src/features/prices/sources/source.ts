import type { Micros } from '../../../domain/time.js';
import type { Config } from '../../../platform/config/index.js';

export const SOURCE_NAMES = ['energy_charts', 'nord_pool', 'octopus', 'tibber', 'amber'] as const;
export type SourceName = (typeof SOURCE_NAMES)[number];

/** Which of a source's prices are meant. */
export interface SourceOptions {
  /** A bidding zone, a delivery area, or Octopus's letter for a region. */
  area?: string | undefined;
  /** Octopus's product code. */
  product?: string | undefined;
  /** Tibber's home or Amber's site. Without one, the account's only one. */
  site?: string | undefined;
}

export interface MarketPrice {
  from: Micros;
  to: Micros;
  /** In whole units of the currency, never in cents. */
  perKwh: number;
  /** It may still change. Good enough to plan by, but not to bill. */
  forecast: boolean;
}

export interface SourceRequest extends SourceOptions {
  config: Config;
  token: string | null;
  currency: string;
  from: Micros;
  to: Micros;
  now: Micros;
  signal?: AbortSignal | undefined;
}

export interface SourceReply {
  /** Rising, without overlaps. Empty where the source has none. They may reach beyond what was asked for. */
  prices: MarketPrice[];
  /** The credit or licence that the source asks for. */
  notice: string | null;
}

export interface PriceSource {
  label: string;
  /** The choices for `area`, if it takes one. */
  areas: readonly string[] | null;
  needs: readonly ('product' | 'token')[];
  /** Null when the account decides. */
  currencies: readonly string[] | null;
  /** Whether its prices are a customer's, with fees and tax. */
  retail: boolean;
  /** The most that one `fetch` may ask for. */
  longestSpan: Micros;
  /** The least time between two calls of `fetch`, over all of the install's feeds. */
  pause: Micros;
  /** How often new prices are looked for. */
  every: Micros;
  /** How far back it has prices, where that is known. */
  reach: Micros | null;
  /** Throws an `AppError` that names the cause and never the token, with `retryAfterSeconds` when told to wait. */
  fetch(request: SourceRequest): Promise<SourceReply>;
}
