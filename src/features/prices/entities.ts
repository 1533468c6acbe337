import type { Tariff } from '../../domain/tariffs/schema.js';
import { column, entity, type RowOf } from '../../platform/database/index.js';
import { UserEntity } from '../accounts/index.js';
import type { Progress } from './fetching/progress.js';
import type { SourceName, SourceOptions } from './sources/source.js';

export const PriceFeedEntity = entity('price_feeds', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  name: column.text(),
  source: column.text<SourceName | 'push'>(),
  currency: column.text(),
  options: column.json<SourceOptions>().defaultRaw("'{}'"),
  token: column.sealed().nullable(),
  surcharge_per_kwh: column.double().default(0),
  surcharges: column.json<Tariff[]>().nullable(),
  tax_rate: column.double().default(0),
  first_price_at: column.timestamp().nullable(),
  last_price_at: column.timestamp().nullable(),
  progress: column.json<Progress>().nullable(),
  fetched_at: column.timestamp().nullable(),
  /** In a row. */
  failures: column.integer().default(0),
  paused_until: column.timestamp().nullable(),
  error: column.text().nullable(),
  notice: column.text().nullable(),
});
export type PriceFeedRow = RowOf<typeof PriceFeedEntity>;

export const FeedPriceEntity = entity('feed_prices', {
  price_feed_id: column.reference(PriceFeedEntity).primary(),
  starts_at: column.timestamp().primary(),
  ends_at: column.timestamp(),
  price_per_kwh: column.double(),
  forecast: column.boolean().default(false),
});

export const PriceChangeEntity = entity('price_changes', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  feed_id: column.integer(),
  starts_at: column.timestamp(),
  ends_at: column.timestamp(),
});

export const SourceTurnEntity = entity('price_source_turns', {
  source: column.text<SourceName>().primary(),
  next_at: column.timestamp(),
});
