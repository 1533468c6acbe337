import { MINUTE, type Micros, parseTimestamp, toMicros } from '../../../src/domain/time.js';
import type { Clock } from '../../../src/platform/clock.js';
import { type Market, publishedUntil, scaled, startStandIn, utc } from './stand-in.js';

export const AGILE = 'AGILE-24-10-01';
/** 25p until April 2026 and 24p since, and 2p more without direct debit. */
export const FIXED = 'VAR-22-11-01';

const ROUTE = /^\/v1\/products\/([^/]+)\/electricity-tariffs\/E-1R-\1-[A-HJ-NP]\/standard-unit-rates\/$/;
const HALF_HOUR = 30 * MINUTE;

function rate(from: Micros, to: Micros | null, price: number, payment_method: string | null) {
  return {
    value_exc_vat: scaled(price, 100 / 1.05),
    value_inc_vat: scaled(price, 100),
    valid_from: utc(from),
    valid_to: to && utc(to),
    payment_method,
  };
}

function agileRates(market: Market, from: Micros, to: Micros) {
  const rates = [];
  for (let start = from - (from % HALF_HOUR); start < to; start += HALF_HOUR) {
    const price = market.priceAt(start);
    if (price !== null) rates.push(rate(start, start + HALF_HOUR, price, null));
  }
  return rates;
}

function fixedRates(market: Market, from: Micros, to: Micros) {
  const change = toMicros('2026-03-31T23:00:00Z');
  const both = (start: Micros, end: Micros | null, price: number) => [
    rate(start, end, price, 'DIRECT_DEBIT'),
    rate(start, end, price + 0.02, 'NON_DIRECT_DEBIT'),
  ];
  return [
    ...(from < change ? both(market.since, change, 0.25) : []),
    ...(to > change ? both(change, null, 0.24) : []),
  ];
}

export function startOctopus(clock: Clock) {
  return startStandIn(clock, { largestPage: 1500 }, null, ({ url, at }, market) => {
    const product = ROUTE.exec(url.pathname)?.[1];
    if (product !== AGILE && product !== FIXED) return { status: 404, body: { detail: 'Not found.' } };
    const {
      period_from = '',
      period_to = '',
      page = 1,
      page_size = 100,
    } = Object.fromEntries(url.searchParams);
    const [asked, to] = [parseTimestamp(period_from), parseTimestamp(period_to)];
    // The real one reads a time without a zone as London's, which no caller should rely on.
    if (asked === null || to === null) return { status: 400, body: { detail: 'Enter a valid date/time.' } };
    const from = Math.max(asked, market.since);
    const rates =
      product === AGILE
        ? agileRates(market, from, Math.min(to, publishedUntil(at, 17)))
        : fixedRates(market, from, to);
    const size = Math.min(Number(page_size), market.largestPage);
    const end = Number(page) * size;
    const link = (step: number) => {
      const query = new URLSearchParams(url.search);
      query.set('page', String(Number(page) + step));
      return `${url.origin}${url.pathname}?${query}`;
    };
    return {
      body: {
        count: rates.length,
        next: end < rates.length ? link(1) : null,
        previous: end > size ? link(-1) : null,
        results: rates.reverse().slice(end - size, end),
      },
    };
  });
}
