import { z } from 'zod';
import {
  can,
  cursorPaging,
  Id,
  Message,
  type Procedures,
  period,
  procedureWith,
  referredBy,
} from '../../../platform/procedure/index.js';
import type { Needs } from '../needs.js';
import { listSources } from './choice.js';
import type { PriceFeeds } from './feeds.js';
import { listPrices } from './price-list.js';
import { FeedPrice, PriceFeed, PriceFeedInput, PriceSourceInfo, PushedPrice, priceFeed } from './schema.js';

const procedure = procedureWith({ tag: 'Price Feeds' });
const ById = z.object({ price_feed_id: Id });
const audited = ['name', 'source'];

/** A year of quarter hours fits. */
const MOST_PUSHED = 40_000;
const PUSH_LIMIT_BYTES = 8 * 1024 * 1024;

export const priceFeedsRouter = (needs: Needs<'db' | 'settings'>, feeds: PriceFeeds): Procedures => ({
  sources: procedure({
    summary: 'List the sources that a price feed can use',
    route: 'GET /price-sources',
    access: can.read(),
  })
    .output(z.array(PriceSourceInfo))
    .query(listSources),

  list: procedure({
    summary: 'List your price feeds',
    route: 'GET /price-feeds',
    relations: [referredBy('price_feed_id')],
    access: can.read(),
  })
    .output(z.array(PriceFeed))
    .query(({ ctx }) => feeds.ofOwner(ctx.caller.userId)),

  create: procedure({
    summary: 'Create a price feed',
    description: 'Unless its source is `push`, fetching begins in the background.',
    route: 'POST /price-feeds',
    status: 201,
    errors: [409],
    access: can.write(),
    audited,
  })
    .input(PriceFeedInput)
    .output(PriceFeed)
    .mutation(({ ctx, input }) => feeds.create(ctx.caller.userId, input)),

  get: procedure({
    summary: 'Get a price feed',
    route: 'GET /price-feeds/{price_feed_id}',
    access: can.read(priceFeed),
    graphql: 'priceFeed',
  })
    .input(ById)
    .output(PriceFeed)
    .query(({ input }) => feeds.existing(input.price_feed_id)),

  update: procedure({
    summary: 'Change a price feed',
    description:
      'Fields that are left out stay. A new surcharge or tax reprices past charges. Once it has prices, its source, area, product, site and currency are fixed.',
    route: 'PATCH /price-feeds/{price_feed_id}',
    aliases: ['PUT /price-feeds/{price_feed_id}'],
    errors: [409],
    access: can.write(priceFeed),
    audited,
  })
    .input(PriceFeedInput.partial().extend(ById.shape))
    .output(PriceFeed)
    .mutation(({ input: { price_feed_id, ...edit } }) => feeds.update(price_feed_id, edit)),

  delete: procedure({
    summary: 'Delete a price feed, with its prices',
    description: 'Geofences that followed it go back to their own prices.',
    route: 'DELETE /price-feeds/{price_feed_id}',
    access: can.write(priceFeed),
  })
    .input(ById)
    .output(Message)
    .mutation(async ({ input }) => {
      await feeds.delete(input.price_feed_id);
      return { message: 'The price feed was deleted.' };
    }),

  prices: procedure({
    summary: "List a feed's prices, oldest first",
    description: 'A period gives the intervals that overlap it.',
    route: 'GET /price-feeds/{price_feed_id}/prices',
    paged: true,
    relations: [{ on: 'PriceFeed', field: 'prices', args: { price_feed_id: 'id' } }],
    access: can.read(priceFeed),
  })
    .input(ById.extend({ ...period, ...cursorPaging(1000) }))
    .output(z.array(FeedPrice))
    .query(async ({ ctx, input }) =>
      listPrices(needs, ctx, await feeds.existing(input.price_feed_id), input),
    ),

  putPrices: procedure({
    summary: 'Add prices to a feed',
    description:
      'A row replaces what it overlaps, and trims its neighbours. The rows of one call may come in any order, and must not overlap. The reply comes when charges have been repriced.',
    route: 'PUT /price-feeds/{price_feed_id}/prices',
    bodyLimitBytes: PUSH_LIMIT_BYTES,
    access: can.write(priceFeed),
  })
    .input(ById.extend({ prices: z.array(PushedPrice).max(MOST_PUSHED) }))
    .output(PriceFeed)
    .mutation(({ input }) => feeds.putPrices(input.price_feed_id, input.prices)),

  refresh: procedure({
    summary: "Ask a feed's source again",
    description:
      "For yesterday, today, tomorrow and every hole, as soon as the source's limits allow. `fetched_at` or `error` tells how it went.",
    route: 'POST /price-feeds/{price_feed_id}/refresh',
    status: 202,
    errors: [409],
    access: can.write(priceFeed),
  })
    .input(ById)
    .output(PriceFeed)
    .mutation(({ input }) => feeds.refresh(input.price_feed_id)),
});
