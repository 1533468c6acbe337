import { addDays, startOfDay } from '../../../src/domain/calendar.js';
import { DAY } from '../../../src/domain/time.js';
import type { Clock } from '../../../src/platform/clock.js';
import { CENTRAL_EUROPE, europeanIntervals, publishedUntil, scaled, startStandIn, utc } from './stand-in.js';

export function startNordPool(clock: Clock) {
  /** The dates whose prices are not final yet. */
  const own = { preliminary: [] as string[] };
  return startStandIn(clock, own, null, ({ url, at }, market) => {
    const { market: kind, date, deliveryArea: area, currency } = Object.fromEntries(url.searchParams);
    if (url.pathname !== '/api/DayAheadPrices') return { status: 404 };
    if (kind !== 'DayAhead' || !date || !area || !currency) return { status: 400 };
    const [from, to] = [startOfDay(date, CENTRAL_EUROPE), startOfDay(addDays(date, 1), CENTRAL_EUROPE)];
    if (to < at - 62 * DAY) return { status: 401 };
    if (to > publishedUntil(at) || to <= market.since) return { status: 204 };
    return {
      body: {
        deliveryDateCET: date,
        currency,
        exchangeRate: 1,
        multiAreaEntries: europeanIntervals(from, to).map(({ start, end }) => {
          const price = market.priceAt(start);
          const entryPerArea = price === null ? {} : { [area]: scaled(price, 1000) };
          return { deliveryStart: utc(start), deliveryEnd: utc(end), entryPerArea };
        }),
        areaStates: [{ state: market.preliminary.includes(date) ? 'Preliminary' : 'Final', areas: [area] }],
      },
    };
  });
}
