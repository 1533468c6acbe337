import type { Span } from '../../../domain/tariffs/market.js';
import { formatTimestamp, MINUTE, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { Hook } from '../../module.js';
import { PriceChangeEntity, type PriceFeedRow } from '../entities.js';
import type { Needs } from '../needs.js';

export interface PriceChange extends Span {
  feedId: number;
  ownerId: number;
}

/** Follows a change of retail prices, after its commit. It may be told twice, and the feed may be gone. */
export const priceChanges = new Hook<(change: PriceChange) => Promise<void>>();

export const CHANGE_JOB = 'price-change';

export const ALL_TIME: Span = { from: 0, to: toMicros('2200-01-01T00:00:00Z') };

/** Gives the id to `announce` after the commit. Should that be cut short, a job does it. */
export async function noteChange(
  { queue, clock }: Needs<'queue' | 'clock'>,
  tx: Sql,
  feed: PriceFeedRow,
  { from, to }: Span,
): Promise<number> {
  const { id } = await tx.insert(PriceChangeEntity, {
    owner_id: feed.owner_id,
    feed_id: feed.id,
    starts_at: formatTimestamp(from),
    ends_at: formatTimestamp(to),
  });
  await queue.add(tx, CHANGE_JOB, [id], clock.now() + MINUTE);
  return id;
}

export async function announce(
  { db, offers }: Needs<'db' | 'offers'>,
  id: number | undefined,
): Promise<undefined> {
  const row = id && (await db.em().findOne(PriceChangeEntity, id));
  if (!row) return;
  const span = { from: toMicros(row.starts_at), to: toMicros(row.ends_at) };
  for (const follow of offers.of(priceChanges))
    await follow({ feedId: row.feed_id, ownerId: row.owner_id, ...span });
  await db.em().nativeDelete(PriceChangeEntity, row.id);
}
