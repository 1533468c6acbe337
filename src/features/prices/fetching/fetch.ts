import { requestedWait } from '../../../domain/backoff.js';
import { AppError } from '../../../domain/errors.js';
import type { Span } from '../../../domain/tariffs/market.js';
import { formatTimestamp, type Micros, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { VehicleEntity } from '../../../signals/index.js';
import { ChargeEntity } from '../../history/index.js';
import { PriceFeedEntity, type PriceFeedRow } from '../entities.js';
import { announce } from '../feeds/changes.js';
import { difference } from '../feeds/choice.js';
import { lockFeed, mergePrices } from '../feeds/stored-prices.js';
import type { Needs } from '../needs.js';
import { SOURCES } from '../sources/index.js';
import type { PriceSource, SourceReply } from '../sources/source.js';
import {
  afterAnswer,
  afterFailure,
  NO_PROGRESS,
  nextLook,
  nextStretch,
  pauseAfter,
  reopened,
} from './progress.js';
import { putOffTurns, takeTurn } from './turns.js';

export const FETCH_JOB = 'price-feed';

/** Ends a feed's pause, and has the present and its holes asked for again. The source's turns still hold. */
export async function fetchSoon(
  { queue, clock }: Needs<'queue' | 'clock'>,
  tx: Sql,
  feed: PriceFeedRow,
): Promise<void> {
  if (feed.source === 'push') return;
  const progress = reopened(feed.progress ?? NO_PROGRESS, clock.now());
  await tx.update(PriceFeedEntity, { id: feed.id }, { progress, failures: 0, paused_until: null });
  await queue.add(tx, FETCH_JOB, [feed.id]);
}

/** Of the cars that the owner's geofences may price. */
async function firstChargeAt(db: Sql, owner_id: number): Promise<Micros | null> {
  const vehicles = await db.em().find(VehicleEntity, { $or: [{ owner_id }, { owner_id: null }] });
  const theirs = { vehicle_id: vehicles.map(({ id }) => id) };
  const first = await db
    .em()
    .findOne(ChargeEntity, theirs, { orderBy: { started_at: 'asc' }, fields: ['started_at'] });
  return first && toMicros(first.started_at);
}

/** Stores how a call went, unless the feed was deleted or pointed elsewhere meanwhile. */
function ifUnchanged<Result>(
  db: Sql,
  called: PriceFeedRow,
  store: (tx: Sql, feed: PriceFeedRow) => Promise<Result>,
): Promise<Result | undefined> {
  return db.transaction(async (tx) => {
    const feed = await lockFeed(tx, called.id);
    return feed && !difference(feed, called) && feed.token === called.token ? store(tx, feed) : undefined;
  });
}

/** Gives the change to `announce`. */
function storeAnswer(
  needs: Needs,
  called: PriceFeedRow,
  source: PriceSource,
  asked: Span,
  { prices, notice }: SourceReply,
): Promise<number | undefined> {
  const now = needs.clock.now();
  return ifUnchanged(needs.db, called, async (tx, feed) => {
    await tx.update(
      PriceFeedEntity,
      { id: feed.id },
      {
        progress: afterAnswer(feed.progress ?? NO_PROGRESS, source, now, asked, prices),
        fetched_at: formatTimestamp(now),
        failures: 0,
        paused_until: null,
        error: null,
        notice: notice ?? feed.notice,
      },
    );
    return mergePrices(needs, tx, feed, prices);
  });
}

async function storeFailure(
  { db, clock }: Needs<'db' | 'clock'>,
  called: PriceFeedRow,
  asked: Span,
  error: string,
): Promise<void> {
  const now = clock.now();
  await ifUnchanged(db, called, (tx, { id, progress, failures }) =>
    tx.update(
      PriceFeedEntity,
      { id },
      {
        progress: afterFailure(progress ?? NO_PROGRESS, now, asked),
        failures: failures + 1,
        paused_until: formatTimestamp(now + pauseAfter(failures + 1)),
        error,
      },
    ),
  );
}

/** Makes at most one call, so that feeds take turns. Gives the time to come back. */
export async function fetchNext(needs: Needs, id: number, signal: AbortSignal): Promise<Micros | undefined> {
  const { db, config, clock, secrets } = needs;
  const feed = await db.em().findOne(PriceFeedEntity, id);
  if (!feed || feed.source === 'push') return undefined;
  const source = SOURCES[feed.source];
  if (source.needs.includes('token') && !feed.token) {
    const error = `${source.label} needs a token. Enter it again.`;
    await db.update(PriceFeedEntity, { id, token: null }, { error });
    return undefined;
  }

  const now = clock.now();
  if (feed.paused_until && toMicros(feed.paused_until) > now) return toMicros(feed.paused_until);
  const progress = feed.progress ?? NO_PROGRESS;
  const asked = nextStretch(progress, source, now, await firstChargeAt(db, feed.owner_id));
  if (!asked) return nextLook(progress, source, now);
  const nextTurn = await takeTurn(db, feed.source, now, source.pause);
  if (nextTurn) return nextTurn;

  let noted: number | undefined;
  try {
    const token = feed.token && secrets.open(feed.token);
    const request = { ...feed.options, ...asked, config, token, currency: feed.currency, now, signal };
    noted = await storeAnswer(needs, feed, source, asked, await source.fetch(request));
  } catch (error) {
    if (signal.aborted) return undefined;
    const told = error instanceof AppError ? error : undefined;
    await putOffTurns(db, feed.source, clock.now() + requestedWait(told?.retryAfterSeconds));
    await storeFailure(
      needs,
      feed,
      asked,
      told?.message ?? "Fetching failed. The server's log has the cause.",
    );
    if (!told) throw error;
  }
  await announce(needs, noted);
  return clock.now();
}
