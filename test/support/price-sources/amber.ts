import { addDays, daysBetween, localDate, startOfDay } from '../../../src/domain/calendar.js';
import { DAY, MINUTE, type Micros, SECOND } from '../../../src/domain/time.js';
import type { Clock } from '../../../src/platform/clock.js';
import { type Market, scaled, startStandIn, utc } from './stand-in.js';

const ZONE = 'Australia/Brisbane';
/** How much dearer than the later, actual price Amber's own forecast is. The market's is twice as far off. */
export const FORECAST_ERROR = 0.05;

function intervals(market: Market & { minutes: number }, from: Micros, to: Micros, now: Micros) {
  const length = market.minutes * MINUTE;
  const rows = [];
  for (let start = Math.max(from, market.since); start < Math.min(to, now + DAY); start += length) {
    const price = market.priceAt(start);
    if (price === null) continue;
    const cents = (errors: number) => scaled(price + errors * FORECAST_ERROR, 100);
    const row = {
      type: 'ActualInterval',
      duration: market.minutes,
      startTime: utc(start + SECOND),
      endTime: utc(start + length),
      perKwh: cents(0),
      spotPerKwh: cents(-1),
      ...(start + length > now && { type: 'CurrentInterval', estimate: true, perKwh: cents(1) }),
      ...(start > now && {
        type: 'ForecastInterval',
        perKwh: cents(2),
        advancedPrice: { low: cents(0), predicted: cents(1), high: cents(3) },
      }),
    };
    rows.push({ ...row, channelType: 'feedIn', perKwh: -5 }, { ...row, channelType: 'general' });
  }
  return rows;
}

export function startAmber(clock: Clock) {
  const own = {
    token: 'amber-token',
    minutes: 30,
    sites: [{ id: 'site-1', nmi: '3052282872', status: 'active' }],
  };
  const limit = { calls: 50, within: 5 * MINUTE, header: 'ratelimit-reset' };
  return startStandIn(clock, own, limit, ({ url, at, headers }, market) => {
    if (headers.authorization !== `Bearer ${market.token}`)
      return { status: 401, body: { message: 'Unauthorized' } };
    if (url.pathname === '/v1/sites') return { body: market.sites };
    const [, site, current] = /^\/v1\/sites\/([^/]+)\/prices(\/current)?$/.exec(url.pathname) ?? [];
    if (!market.sites.some(({ id }) => id === site)) return { status: 404, body: 'Site not found' };

    const today = localDate(at, ZONE);
    const { startDate = today, endDate = today, next = 0 } = Object.fromEntries(url.searchParams);
    if (current) {
      const length = market.minutes * MINUTE;
      const start = at - (at % length);
      return { body: intervals(market, start, start + (Number(next) + 1) * length, at) };
    }
    if (daysBetween(startDate, endDate) >= 7) return { status: 422, body: 'Range requested is too large' };
    return {
      body: intervals(market, startOfDay(startDate, ZONE), startOfDay(addDays(endDate, 1), ZONE), at),
    };
  });
}
