import { z } from 'zod';
import { localDate } from '../../../domain/calendar.js';
import { DAY, MINUTE } from '../../../domain/time.js';
import { address, ask, chooseSite, Instant, sourceFailed } from './ask.js';
import { inOrder } from './intervals.js';
import type { MarketPrice, PriceSource, SourceRequest } from './source.js';

const label = 'Amber';
/** The market keeps Queensland's time all year. */
const MARKET_ZONE = 'Australia/Brisbane';

const Sites = z.array(z.object({ id: z.string(), nmi: z.string().nullish(), status: z.string().nullish() }));
const Interval = z.object({
  type: z.string(),
  channelType: z.string(),
  startTime: Instant,
  endTime: Instant,
  perKwh: z.number(),
  advancedPrice: z.object({ predicted: z.number() }).nullish(),
});

async function onlySite(request: SourceRequest): Promise<string> {
  const url = address(request.config.AMBER_API_URL, '/v1/sites');
  const sites = await ask(request, { label, url, token: request.token, reply: Sites });
  const open = sites.filter(({ status }) => status !== 'closed');
  const named = open.map(({ id, nmi }) => ({ id, name: nmi ? `meter ${nmi}` : null }));
  return chooseSite(label, named, undefined).id;
}

function toPrice(interval: z.infer<typeof Interval>): MarketPrice {
  const { type, startTime, endTime, perKwh, advancedPrice } = interval;
  const cents = type === 'ForecastInterval' ? (advancedPrice?.predicted ?? perKwh) : perKwh;
  // Each start is given one second late.
  const from = startTime - (startTime % MINUTE);
  return { from, to: endTime, perKwh: cents / 100, forecast: type !== 'ActualInterval' };
}

export const amber: PriceSource = {
  label,
  areas: null,
  needs: ['token'],
  currencies: ['AUD'],
  retail: true,
  // Six days touch seven dates, which is the most that it gives at once.
  longestSpan: 6 * DAY,
  pause: MINUTE,
  every: 15 * MINUTE,
  reach: null,

  async fetch(request) {
    const { from, to, now, token, config } = request;
    const site = request.site || (await onlySite(request));
    const unknown = (): never => {
      throw sourceFailed(
        `This ${label} account has no such home. Leave it empty in the feed to see which it has.`,
      );
    };
    const read = (path: string, query: Record<string, string>): Promise<z.infer<typeof Interval>[]> => {
      const url = address(config.AMBER_API_URL, `/v1/sites/${encodeURIComponent(site)}/${path}`, query);
      return ask(request, { label, url, token, reply: z.array(Interval), meanings: { 404: unknown } });
    };
    const dates = {
      startDate: localDate(from, MARKET_ZONE),
      endDate: localDate(Math.min(to - 1, now), MARKET_ZONE),
    };
    const past = from < now ? await read('prices', dates) : [];
    const ahead = to > now ? await read('prices/current', { next: '864' }) : [];
    const prices = [...past, ...ahead].filter(({ channelType }) => channelType === 'general').map(toPrice);
    return { prices: inOrder(prices, request), notice: null };
  },
};
