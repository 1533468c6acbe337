import type { Window } from '../../domain/planning/index.js';
import { formatTimestamp, HOUR, type Micros, toMicros } from '../../domain/time.js';
import type { Base } from '../../features/module.js';
import { addPastRuns } from '../../features/plans/index.js';
import type { PriceFeed } from '../../features/prices/index.js';
import { callApi } from './owner.js';
import { marketHours, PLANNED, type Stay } from './planned-past.js';

const FEED_NAME = 'Made-up market prices';
const KNOWN_AHEAD: Micros = 30 * HOUR;
const HOURS_A_CALL = 2400;

async function pushPrices(appUrl: string, feedId: number, from: Micros, now: Micros): Promise<void> {
  const hours = marketHours({ from, to: now + KNOWN_AHEAD });
  while (hours.length > 0) {
    const prices = hours.splice(0, HOURS_A_CALL).map((hour) => ({
      start: formatTimestamp(hour.from),
      end: formatTimestamp(hour.to),
      price_per_kwh: hour.perKwh,
    }));
    await callApi(appUrl, 'PUT', `/price-feeds/${feedId}/prices`, { prices });
  }
}

/** Gives the feed's id. */
export async function seedFeed(appUrl: string, history: Window): Promise<number> {
  const feed = { name: FEED_NAME, source: 'push', currency: 'USD', surcharge_per_kwh: PLANNED.surcharge };
  const { id } = (await callApi(appUrl, 'POST', '/price-feeds', feed)) as PriceFeed;
  await pushPrices(appUrl, id, history.from, history.to);
  return id;
}

/** The plan, and its past runs. They hold no money: the saving is worked out from the charges within them. */
export async function seedPlan({ db }: Pick<Base, 'db'>, appUrl: string, stays: Stay[]): Promise<void> {
  const cars = (await callApi(appUrl, 'GET', '/vehicles')) as { id: number; vin: string }[];
  const places = (await callApi(appUrl, 'GET', '/geofences')) as { id: number; price_feed_id: unknown }[];
  const { id } = (await callApi(appUrl, 'POST', '/charge-plans', {
    vehicle_id: cars.find(({ vin }) => vin === PLANNED.vin)?.id,
    geofence_id: places.find(({ price_feed_id }) => price_feed_id)?.id,
    target_level: PLANNED.targetLevel,
    min_level: 30,
    ready_by: `${String(PLANNED.readyByHour).padStart(2, '0')}:00`,
  })) as { id: number };
  const runs = stays.map((stay) => ({
    started_at: formatTimestamp(stay.from),
    ended_at: formatTimestamp(stay.to),
    ready_by: formatTimestamp(stay.readyBy),
    power_w: stay.powerW,
    fees_usd: stay.feesUsd,
    target_level: PLANNED.targetLevel,
    start_level: stay.startLevel,
    end_level: stay.endLevel,
  }));
  await addPastRuns(db, id, runs);
}

/** Pushes new prices each hour, unless a visitor has removed the feed, until the function it gives is called. */
export function keepPricesComing(
  { clock, log }: Pick<Base, 'clock' | 'log'>,
  appUrl: string,
): () => Promise<void> {
  const stopping = new AbortController();
  const topUp = async (): Promise<void> => {
    const feeds = (await callApi(appUrl, 'GET', '/price-feeds')) as PriceFeed[];
    const feed = feeds.find(({ name, source }) => name === FEED_NAME && source === 'push');
    if (feed?.last_price_at) await pushPrices(appUrl, feed.id, toMicros(feed.last_price_at), clock.now());
  };
  const running = (async (): Promise<void> => {
    while (!stopping.signal.aborted) {
      await topUp().catch((err: unknown) => log.error({ err }, 'The made-up prices could not be pushed'));
      await clock.sleep(HOUR, stopping.signal);
    }
  })();
  return () => {
    stopping.abort();
    return running;
  };
}
