import { LockMode } from '@mikro-orm/postgresql';
import { byStart, extent, overlay, type Span, without } from '../../../domain/tariffs/market.js';
import { formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import { FeedPriceEntity, PriceFeedEntity, type PriceFeedRow } from '../entities.js';
import type { Needs } from '../needs.js';
import type { MarketPrice } from '../sources/source.js';
import { ALL_TIME, noteChange } from './changes.js';

type PriceRow = RowOf<typeof FeedPriceEntity>;

const ROWS_PER_STATEMENT = 2000;

/** Writers of one feed take turns, or their intervals could overlap. */
export function lockFeed(tx: Sql, id: number): Promise<PriceFeedRow | null> {
  return tx.em().findOne(PriceFeedEntity, id, { lockMode: LockMode.PESSIMISTIC_WRITE });
}

export function toMarketPrice({ starts_at, ends_at, price_per_kwh, forecast }: PriceRow): MarketPrice {
  return { from: toMicros(starts_at), to: toMicros(ends_at), perKwh: price_per_kwh, forecast };
}

/** The start of the interval that holds this time, or else the time. From there on the key finds the rows. */
export async function intervalStart(sql: Sql, price_feed_id: number, time: Micros): Promise<string> {
  const at = formatTimestamp(time);
  const before = await sql
    .em()
    .findOne(FeedPriceEntity, { price_feed_id, starts_at: { $lte: at } }, { orderBy: { starts_at: 'desc' } });
  return before && toMicros(before.ends_at) > time ? before.starts_at : at;
}

/** The whole intervals that overlap the span, in order. */
export async function readPrices(
  sql: Sql,
  price_feed_id: number,
  { from, to }: Span,
): Promise<MarketPrice[]> {
  const starts_at = { $gte: await intervalStart(sql, price_feed_id, from), $lt: formatTimestamp(to) };
  const rows = await sql
    .em()
    .find(FeedPriceEntity, { price_feed_id, starts_at }, { orderBy: { starts_at: 'asc' } });
  return rows.map(toMarketPrice);
}

/** Those of the prices that have no equal among the others. */
function differing(prices: readonly MarketPrice[], others: readonly MarketPrice[]): MarketPrice[] {
  const starting = new Map(others.map((other) => [other.from, other]));
  return prices.filter(({ from, to, perKwh, forecast }) => {
    const other = starting.get(from);
    return other?.to !== to || other.perKwh !== perKwh || other.forecast !== forecast;
  });
}

function* batches<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let at = 0; at < items.length; at += ROWS_PER_STATEMENT)
    yield items.slice(at, at + ROWS_PER_STATEMENT);
}

async function replaceRows(
  tx: Sql,
  price_feed_id: number,
  gone: MarketPrice[],
  added: MarketPrice[],
): Promise<void> {
  for (const batch of batches(gone)) {
    const starts_at = batch.map(({ from }) => formatTimestamp(from));
    await tx.em().nativeDelete(FeedPriceEntity, { price_feed_id, starts_at });
  }
  for (const batch of batches(added)) {
    const rows = batch.map(({ from, to, perKwh, forecast }) => ({
      price_feed_id,
      starts_at: formatTimestamp(from),
      ends_at: formatTimestamp(to),
      price_per_kwh: perKwh,
      forecast,
    }));
    await tx.em().insertMany(FeedPriceEntity, rows);
  }
}

/**
 * Merges rising prices into a locked feed, where a forecast replaces no final price.
 * Gives the change to `announce`, if anything changed.
 */
export async function mergePrices(
  needs: Needs<'queue' | 'clock'>,
  tx: Sql,
  feed: PriceFeedRow,
  prices: readonly MarketPrice[],
): Promise<number | undefined> {
  const span = extent(prices);
  if (!span) return undefined;
  const old = await readPrices(tx, feed.id, span);
  const finals = (list: readonly MarketPrice[]): MarketPrice[] => list.filter(({ forecast }) => !forecast);
  const forecasts = without(
    prices.filter(({ forecast }) => forecast),
    finals(old),
  );
  const merged = overlay(old, [...finals(prices), ...forecasts].sort(byStart));
  const added = differing(merged, old);
  const changed = extent(added);
  if (!changed) return undefined;
  await replaceRows(tx, feed.id, differing(old, merged), added);

  const first = feed.first_price_at ? toMicros(feed.first_price_at) : ALL_TIME.to;
  const last = feed.last_price_at ? toMicros(feed.last_price_at) : ALL_TIME.from;
  const first_price_at = formatTimestamp(Math.min(first, changed.from));
  const last_price_at = formatTimestamp(Math.max(last, changed.to));
  await tx.update(PriceFeedEntity, { id: feed.id }, { first_price_at, last_price_at });
  // An earlier first price turns the time up to the former one into a hole.
  return noteChange(needs, tx, feed, { from: changed.from, to: Math.max(changed.to, first) });
}
