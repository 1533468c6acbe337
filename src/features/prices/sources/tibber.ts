import { z } from 'zod';
import { Currency } from '../../../domain/tariffs/schema.js';
import { DAY, formatTimestamp, HOUR, SECOND } from '../../../domain/time.js';
import { address, ask, checkCurrency, chooseSite, Instant, sourceFailed, tokenRefused } from './ask.js';
import { inOrder, untilNextStart } from './intervals.js';
import type { PriceSource } from './source.js';

const label = 'Tibber';

// A range is cut at 672 quarters without a word, and tomorrow is not in it.
const QUERY = `query Prices($after: String!) {
  viewer { homes { id name: appNickname currentSubscription {
    priceInfoRange(resolution: QUARTER_HOURLY, first: 672, after: $after) { nodes { ...price } }
    priceInfo(resolution: QUARTER_HOURLY) { today { ...price } tomorrow { ...price } }
  } } }
}
fragment price on Price { startsAt total currency }`;

const Prices = z.array(z.object({ startsAt: Instant, total: z.number().nullable(), currency: Currency }));
const Home = z.object({
  id: z.string(),
  name: z.string().nullable(),
  currentSubscription: z
    .object({
      priceInfoRange: z.object({ nodes: Prices }).nullable(),
      priceInfo: z.object({ today: Prices, tomorrow: Prices }).nullable(),
    })
    .nullable(),
});
const Fault = z.object({
  message: z.string(),
  extensions: z.object({ code: z.string() }).partial().nullish(),
});
const Reply = z.union([
  z.object({ errors: z.tuple([Fault], Fault) }),
  z.object({ data: z.object({ viewer: z.object({ homes: z.array(Home) }) }) }),
]);

function errorOf({ message, extensions }: z.infer<typeof Fault>, token: string | null): Error {
  if (extensions?.code === 'UNAUTHENTICATED') return tokenRefused(label);
  const words = token ? message.replaceAll(token, '…') : message;
  return sourceFailed(`${label} answered with an error: ${words.slice(0, 200)}`);
}

export const tibber: PriceSource = {
  label,
  areas: null,
  needs: ['token'],
  currencies: null,
  retail: true,
  longestSpan: 6 * DAY,
  // It bans an address that makes over 100 requests in five minutes, and others in the house ask too.
  pause: 10 * SECOND,
  every: HOUR,
  reach: null,

  async fetch(request) {
    const { token, config } = request;
    // The range begins after its cursor, and the first price may be an hour long.
    const after = btoa(formatTimestamp(request.from - (request.from % HOUR) - HOUR));
    const url = address(config.TIBBER_API_URL, '/v1-beta/gql');
    const reply = await ask(request, {
      label,
      url,
      token,
      body: { query: QUERY, variables: { after } },
      reply: Reply,
    });
    if ('errors' in reply) throw errorOf(reply.errors[0], token);

    const homes = reply.data.viewer.homes.filter((home) => home.currentSubscription);
    const { priceInfoRange, priceInfo } = chooseSite(label, homes, request.site).currentSubscription ?? {};
    const rows = [priceInfoRange?.nodes, priceInfo?.today, priceInfo?.tomorrow].flatMap((list) => list ?? []);
    for (const { currency } of rows) checkCurrency(label, currency, request);
    const points = rows.map(({ startsAt, total }) => ({ from: startsAt, perKwh: total }));
    return { prices: inOrder(untilNextStart(points), request), notice: null };
  },
};
