import { buildSchema, graphql } from 'graphql';
import { addDays, localDate, offsetAt, startOfDay } from '../../../src/domain/calendar.js';
import { HOUR, MINUTE, type Micros, toMicros } from '../../../src/domain/time.js';
import type { Clock } from '../../../src/platform/clock.js';
import {
  CENTRAL_EUROPE,
  europeanIntervals,
  type Market,
  publishedUntil,
  startStandIn,
  utc,
} from './stand-in.js';

const schema = buildSchema(`
  type Query { viewer: Viewer! }
  type Viewer { homes: [Home]! }
  type Home { id: ID!, appNickname: String, currentSubscription: Subscription }
  type Subscription {
    priceInfo(resolution: PriceInfoResolution = HOURLY): PriceInfo
    priceInfoRange(resolution: PriceInfoRangeResolution!, first: Int, after: String): PriceConnection
  }
  enum PriceInfoResolution { HOURLY, QUARTER_HOURLY }
  enum PriceInfoRangeResolution { HOURLY, QUARTER_HOURLY }
  type PriceInfo { today: [Price]!, tomorrow: [Price]! }
  type PriceConnection { nodes: [Price]! }
  type Price { startsAt: String, total: Float, energy: Float, tax: Float, currency: String! }
  schema { query: Query }
`);

const MOST: Record<string, number> = { HOURLY: 744, QUARTER_HOURLY: 672 };

function withOffset(time: Micros): string {
  const offset = offsetAt(time, CENTRAL_EUROPE);
  return utc(time + offset).replace('Z', `.000+0${offset / HOUR}:00`);
}

function subscription(market: Market, currency: string, now: Micros) {
  const day = (ahead: number) => startOfDay(addDays(localDate(now, CENTRAL_EUROPE), ahead), CENTRAL_EUROPE);
  const prices = (resolution: string, from: Micros, to: Micros) =>
    europeanIntervals(Math.max(from, market.since), to)
      .filter(({ start }) => resolution !== 'HOURLY' || start % HOUR === 0)
      .map(({ start }) => {
        const total = market.priceAt(start);
        return {
          startsAt: withOffset(start),
          total,
          energy: total && total * 0.8,
          tax: total && total * 0.2,
          currency,
        };
      });
  return {
    priceInfo: ({ resolution }: { resolution: string }) => ({
      today: prices(resolution, day(0), day(1)),
      tomorrow: prices(resolution, day(1), publishedUntil(now)),
    }),
    priceInfoRange({ resolution, first, after }: { resolution: string; first: number; after: string }) {
      const from = Math.max(toMicros(atob(after)) + 1, market.since);
      const count = Math.min(first, MOST[resolution] ?? 0);
      return { nodes: prices(resolution, from, Math.min(now, from + count * HOUR)).slice(0, count) };
    },
  };
}

export function startTibber(clock: Clock) {
  const own = {
    token: 'tibber-token',
    /** A home without a currency has no contract. */
    homes: [{ id: 'home-1', appNickname: 'House', currency: 'EUR' as string | null }],
  };
  return startStandIn(
    clock,
    own,
    { calls: 100, within: 5 * MINUTE },
    async ({ url, at, headers, body }, market) => {
      if (url.pathname !== '/v1-beta/gql') return { status: 404 };
      if (headers.authorization !== `Bearer ${market.token}`)
        return { body: { errors: [{ message: 'invalid token', extensions: { code: 'UNAUTHENTICATED' } }] } };
      const homes = market.homes.map(({ currency, ...home }) => ({
        ...home,
        currentSubscription: currency && subscription(market, currency, at),
      }));
      const { query: source, variables: variableValues } = JSON.parse(body);
      return { body: await graphql({ schema, source, variableValues, rootValue: { viewer: { homes } } }) };
    },
  );
}
