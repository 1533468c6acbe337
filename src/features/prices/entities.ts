import type { Tariff } from '../../domain/tariffs/schema.js';
import { column, entity, type RowOf } from '../../platform/database/index.js';
import { UserEntity } from '../accounts/index.js';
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
});
export type PriceFeedRow = RowOf<typeof PriceFeedEntity>;

export const FeedPriceEntity = entity('feed_prices', {
  price_feed_id: column.reference(PriceFeedEntity).primary(),
  starts_at: column.timestamp().primary(),
  ends_at: column.timestamp(),
  price_per_kwh: column.double(),
  forecast: column.boolean().default(false),
});
