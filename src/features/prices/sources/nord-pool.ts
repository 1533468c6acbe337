import { z } from 'zod';
import { addDays, type LocalDate, localDate } from '../../../domain/calendar.js';
import { Currency } from '../../../domain/tariffs/schema.js';
import { DAY, HOUR, SECOND } from '../../../domain/time.js';
import { address, ask, checkCurrency, Instant } from './ask.js';
import { inOrder } from './intervals.js';
import type { MarketPrice, PriceSource, SourceRequest } from './source.js';

const label = 'Nord Pool';
const MARKET_ZONE = 'Europe/Oslo';

const Day = z.object({
  currency: Currency,
  multiAreaEntries: z.array(
    z.object({
      deliveryStart: Instant,
      deliveryEnd: Instant,
      entryPerArea: z.record(z.string(), z.number().nullable()),
    }),
  ),
  areaStates: z.array(z.object({ state: z.string(), areas: z.array(z.string()) })).default([]),
});

async function pricesOn(date: LocalDate, request: SourceRequest): Promise<MarketPrice[]> {
  const { area = '', currency, config } = request;
  const query = { market: 'DayAhead', date, deliveryArea: area, currency };
  const url = address(config.NORD_POOL_API_URL, '/api/DayAheadPrices', query);
  // The body is empty until the day is published.
  const day = await ask(request, { label, url, reply: Day.optional() });
  if (!day) return [];
  checkCurrency(label, day.currency, request);
  const forecast = day.areaStates.some(({ state, areas }) => state === 'Preliminary' && areas.includes(area));
  return day.multiAreaEntries.flatMap(({ deliveryStart: from, deliveryEnd: to, entryPerArea }) => {
    const perMwh = entryPerArea[area];
    return typeof perMwh === 'number' ? { from, to, perKwh: perMwh / 1000, forecast } : [];
  });
}

export const nordPool: PriceSource = {
  label,
  areas: 'AT BE DK1 DK2 EE FI FR GER LT LV NL NO1 NO2 NO3 NO4 NO5 PL SE1 SE2 SE3 SE4 TEL'.split(' '),
  needs: [],
  currencies: ['EUR', 'DKK', 'NOK', 'PLN', 'RON', 'SEK'],
  retail: false,
  // Each day is a request of its own.
  longestSpan: 4 * DAY,
  pause: 20 * SECOND,
  every: HOUR,
  reach: 60 * DAY,

  async fetch(request) {
    const first = localDate(request.from, MARKET_ZONE);
    const last = localDate(request.to - 1, MARKET_ZONE);
    const tomorrow = addDays(localDate(request.now, MARKET_ZONE), 1);
    const prices: MarketPrice[] = [];
    for (let date = first; date <= last && date <= tomorrow; date = addDays(date, 1))
      prices.push(...(await pricesOn(date, request)));
    return { prices: inOrder(prices, request), notice: 'Prices from Nord Pool.' };
  },
};
