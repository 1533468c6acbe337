import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { addDays, localClock, startOfDay } from '../../../src/domain/calendar.js';
import { HOUR, MINUTE, type Micros, SECOND, toMicros } from '../../../src/domain/time.js';
import type { Clock } from '../../../src/platform/clock.js';

export interface Call {
  at: Micros;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
}

/** What a test may change while a stand-in runs. */
export interface Market {
  /** For a kWh, in whole units of the currency. Null leaves the interval without a price. */
  priceAt(start: Micros): number | null;
  /** It has nothing older. */
  since: Micros;
  /** Given to every call, in place of the real answer. */
  failure: Answer | null;
}

interface Limit {
  calls: number;
  within: Micros;
  /** The header that says how many seconds are left, if it sends one. */
  header?: string;
}

/** Differs from one five minutes to the next, and is negative just after midnight UTC. */
export function usualPrice(start: Micros): number {
  return (Math.floor((start % (24 * HOUR)) / (5 * MINUTE)) - 12) / 1000;
}

export async function startStandIn<Own extends object>(
  clock: Clock,
  own: Own,
  limit: Limit | null,
  answer: (call: Call, market: Market & Own) => Answer | Promise<Answer>,
) {
  const market = {
    priceAt: usualPrice as Market['priceAt'],
    since: toMicros('2020-01-01T00:00:00Z'),
    failure: null as Answer | null,
    /** Those that were within its limit. */
    calls: [] as Call[],
    /** Those that got a 429. */
    overLimit: [] as Call[],
    ...own,
  };

  function respond(call: Call): Answer | Promise<Answer> {
    const oldest = limit && market.calls.at(-limit.calls);
    const wait = oldest ? oldest.at + limit.within - call.at : 0;
    if (wait <= 0) {
      market.calls.push(call);
      return market.failure ?? answer(call, market);
    }
    market.overLimit.push(call);
    const headers = limit?.header ? { [limit.header]: String(Math.ceil(wait / SECOND)) } : {};
    return { status: 429, headers, body: { message: 'Too Many Requests' } };
  }

  const server = createServer(async (request, response) => {
    const sent = await text(request).catch(() => null);
    if (sent === null) return;
    const url = new URL(request.url ?? '', `http://${request.headers.host}`);
    const call = { at: clock.now(), url, headers: request.headers, body: sent };
    const { status = 200, headers, body } = await respond(call);
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(market, {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  });
}

export const CENTRAL_EUROPE = 'Europe/Berlin';
const FIRST_QUARTER = startOfDay('2025-10-01', CENTRAL_EUROPE);

/** The intervals that start in a span: whole hours until October 2025, and quarters since. */
export function europeanIntervals(from: Micros, to: Micros): { start: Micros; end: Micros }[] {
  const intervals = [];
  for (let start = from - (from % HOUR); start < to; ) {
    const end = start + (start < FIRST_QUARTER ? HOUR : 15 * MINUTE);
    if (start >= from) intervals.push({ start, end });
    start = end;
  }
  return intervals;
}

/** The end of the last market day that is known. Tomorrow's appears at this hour, Central European time. */
export function publishedUntil(now: Micros, hour = 13): Micros {
  const { date, minuteOfDay } = localClock(now, CENTRAL_EUROPE);
  return startOfDay(addDays(date, minuteOfDay >= hour * 60 ? 2 : 1), CENTRAL_EUROPE);
}

export const utc = (time: Micros): string => new Date(time / 1000).toISOString().replace('.000', '');
export const scaled = (price: number, factor: number): number => Number((price * factor).toFixed(5));
