import { meanRetail } from '../../../domain/tariffs/market.js';
import { toMicros } from '../../../domain/time.js';
import {
  type CallContext,
  findPage,
  listOrder,
  type PageInput,
  type Period,
  within,
} from '../../../platform/procedure/index.js';
import { FeedPriceEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import type { FeedPrice, OwnedPriceFeed } from './schema.js';
import { intervalStart, toMarketPrice } from './stored-prices.js';

const OLDEST_FIRST = listOrder('feed prices', { starts_at: 'time asc' });

export async function listPrices(
  { db, settings }: Needs<'db' | 'settings'>,
  ctx: CallContext,
  feed: OwnedPriceFeed,
  query: PageInput & Period,
): Promise<FeedPrice[]> {
  const from = query.from && (await intervalStart(db, feed.id, toMicros(query.from)));
  const where = { price_feed_id: feed.id, starts_at: within({ from, to: query.to }) };
  const rows = await findPage(ctx, OLDEST_FIRST, query, { db, entity: FeedPriceEntity, where });
  const zone = await settings.timezoneOf(feed.owner_id);
  return rows.map((row) => ({
    start: row.starts_at,
    end: row.ends_at,
    price_per_kwh: row.price_per_kwh,
    retail_per_kwh: meanRetail(toMarketPrice(row), feed, zone),
    forecast: row.forecast,
  }));
}
