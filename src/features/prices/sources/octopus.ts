import { z } from 'zod';
import { DAY, formatTimestamp, HOUR, SECOND } from '../../../domain/time.js';
import { address, ask, Instant, sourceFailed } from './ask.js';
import { inOrder } from './intervals.js';
import type { PriceSource, SourceRequest } from './source.js';

const label = 'Octopus Energy';
/** Twice what the longest span needs, were the page size ignored. */
const MOST_PAGES = 30;

const Rate = z.object({
  value_inc_vat: z.number(),
  valid_from: Instant,
  valid_to: Instant.nullable(),
  payment_method: z.string().nullish(),
});
type Rate = z.infer<typeof Rate>;
const Page = z.object({ next: z.url().nullable(), results: z.array(Rate) });

async function ratesOf(request: SourceRequest): Promise<Rate[]> {
  const { product = '', area = '', config } = request;
  const code = encodeURIComponent(product.toUpperCase());
  const path = `/v1/products/${code}/electricity-tariffs/E-1R-${code}-${area}/standard-unit-rates/`;
  const url = address(config.OCTOPUS_API_URL, path, {
    period_from: formatTimestamp(request.from),
    period_to: formatTimestamp(request.to),
    page_size: '1500',
  });
  const unknown = (): never => {
    throw sourceFailed(`${label} has no product ${product} in region ${area}. Check the product code.`);
  };
  const rates: Rate[] = [];
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const { next, results } = await ask(request, { label, url, reply: Page, meanings: { 404: unknown } });
    rates.push(...results);
    if (!next) return rates;
    // Only the query is followed, so that no reply can send us to another host.
    url.search = new URL(next).search;
  }
  throw sourceFailed(`The reply from ${label} has more than ${MOST_PAGES} pages.`);
}

export const octopus: PriceSource = {
  label,
  areas: [...'ABCDEFGHJKLMNP'],
  needs: ['product'],
  currencies: ['GBP'],
  retail: true,
  longestSpan: 30 * DAY,
  pause: 5 * SECOND,
  every: HOUR,
  reach: null,

  async fetch(request) {
    const rates = await ratesOf(request);
    // A fixed tariff lists a period once for each way to pay, and most pay by direct debit.
    const usual = rates.filter(({ payment_method }) => payment_method !== 'NON_DIRECT_DEBIT');
    const prices = (usual.length > 0 ? usual : rates).map((rate) => ({
      // Its rates can last for years, or have no end yet.
      from: Math.max(rate.valid_from, request.from - (request.from % HOUR)),
      to: Math.min(rate.valid_to ?? Infinity, Math.ceil(request.to / HOUR) * HOUR),
      perKwh: rate.value_inc_vat / 100,
      forecast: false,
    }));
    return { prices: inOrder(prices, request), notice: null };
  },
};
