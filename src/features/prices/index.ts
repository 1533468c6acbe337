import type { Module } from '../module.js';
import * as entities from './entities.js';
import { announce, CHANGE_JOB } from './feeds/changes.js';
import { PriceFeeds } from './feeds/feeds.js';
import { priceFeedsRouter } from './feeds/router.js';
import { FETCH_JOB, fetchNext } from './fetching/fetch.js';
import type { Needs } from './needs.js';

export * from './entities.js';
export { ALL_TIME, type PriceChange, priceChanges } from './feeds/changes.js';
export { choose, sourceInfo } from './feeds/choice.js';
export {
  type OwnedPriceFeed,
  PriceFeed,
  PriceFeedInput,
  PushedPrice,
  priceFeed,
  toPriceFeed,
} from './feeds/schema.js';
export { readPrices } from './feeds/stored-prices.js';

export interface Prices {
  priceFeeds: PriceFeeds;
}

/** A backup holds no jobs, so they are made again from the tables. */
async function resumeJobs({ db, queue }: Needs<'db' | 'queue'>): Promise<void> {
  const fetched = await db.em().find(entities.PriceFeedEntity, { source: { $ne: 'push' } });
  const changes = await db.em().find(entities.PriceChangeEntity, {});
  await queue.add(
    db,
    FETCH_JOB,
    fetched.map(({ id }) => id),
  );
  await queue.add(
    db,
    CHANGE_JOB,
    changes.map(({ id }) => id),
  );
}

export function prices(needs: Needs): Module<Prices> {
  const priceFeeds = new PriceFeeds(needs);
  return {
    services: { priceFeeds },
    entities,
    routers: { priceFeeds: priceFeedsRouter(needs, priceFeeds) },
    jobs: [
      { kind: FETCH_JOB, concurrency: 4, run: (id, signal) => fetchNext(needs, id, signal) },
      { kind: CHANGE_JOB, concurrency: 1, run: (id) => announce(needs, id) },
    ],
    prepare: async (serving) => {
      if (serving) await resumeJobs(needs);
    },
  };
}
