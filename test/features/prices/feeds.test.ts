import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import {
  DAY,
  formatTimestamp,
  HOUR,
  MINUTE,
  type Micros,
  SECOND,
  toMicros,
} from '../../../src/domain/time.js';
import { INSTALL_USER_ID } from '../../../src/features/accounts/index.js';
import {
  ALL_TIME,
  FeedPriceEntity,
  type PriceChange,
  PriceFeedEntity,
  priceChanges,
} from '../../../src/features/prices/index.js';
import { restoreInstall } from '../../../src/features/transfer/index.js';
import { writeBackup } from '../../../src/platform/backup/index.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { succeeded } from '../../support/planned-charging.js';
import {
  FORECAST_ERROR,
  type PriceSources,
  startPriceSources,
  usualPrice,
} from '../../support/price-sources/index.js';
import { newVin, scenario } from '../../support/scenarios.js';

const clock = new ManualClock('2026-03-12T09:00:00Z');
let app: TestApp;
let sources: PriceSources;
const changes: PriceChange[] = [];
let followerFails = false;

beforeAll(async () => {
  sources = await startPriceSources(clock);
  const ENCRYPTION_KEY = Buffer.alloc(32, 7).toString('base64');
  app = await startApp({ clock, env: { ...sources.env, ENCRYPTION_KEY, RATE_LIMIT_PER_MIN: '0' } });
  const follow = async (change: PriceChange) => {
    if (followerFails) throw new Error('Cut short');
    changes.push(change);
  };
  app.modules.push({ hooks: [priceChanges.with(follow)] });
});

afterEach(async () => {
  await app.services.db.em().nativeDelete(PriceFeedEntity, {});
  await pass(0);
  changes.length = 0;
});

afterAll(async () => {
  await app.stop();
  await sources.close();
});

/** Moves the clock, and waits until no job of prices is due. */
async function pass(span: Micros) {
  clock.advance(span);
  const { db, scheduler } = app.services;
  await vi.waitFor(
    async () => {
      scheduler.wake('queue');
      expect(
        await db.query("select from jobs where kind like 'price-%' and due_at <= $1", [clock.now()]),
      ).toEqual([]);
    },
    { interval: 15, timeout: 20_000 },
  );
}

async function addFeed(input: object = {}) {
  const { id } = await succeeded(
    app.post('/price-feeds', { name: 'Spot', source: 'push', currency: 'EUR', ...input }),
  );
  const path = `/price-feeds/${id}`;
  return {
    id: id as number,
    path,
    read: () => succeeded(app.get(path)),
    push: (...prices: object[]) => app.put(`${path}/prices`, { prices }),
    prices: (query = '') => succeeded(app.get(`${path}/prices${query}`)),
  };
}

const hour = (count: number) => toMicros('2026-03-02T00:00:00Z') + count * HOUR;
const at = (count: number) => formatTimestamp(hour(count));
const row = (from: number, to: number, price_per_kwh: number) => ({
  start: at(from),
  end: at(to),
  price_per_kwh,
});
const TIBBER = { source: 'tibber', token: 'tibber-token' };
const GERMANY = { source: 'energy_charts', area: 'DE-LU' };

describe('a feed of pushed prices', () => {
  test('merges rows by interval, and tells only of what changed', async () => {
    const feed = await addFeed();
    await feed.push(row(4, 5, -0.02), row(0, 4, 0.1));
    const { body } = await feed.push(row(1, 2, 0.3), row(3.5, 4.5, 0.4));
    expect(body).toMatchObject({ first_price_at: at(0), last_price_at: at(5), fetched_at: null });
    const merged = [row(0, 1, 0.1), row(1, 2, 0.3), row(2, 3.5, 0.1), row(3.5, 4.5, 0.4), row(4.5, 5, -0.02)];
    expect(await feed.prices()).toMatchObject(merged);
    expect(await feed.prices(`?from=${at(1.5)}&to=${at(3.5)}`)).toMatchObject(merged.slice(1, 3));

    changes.length = 0;
    await feed.push(...merged);
    await feed.push(row(0, 1, 0.1), row(1, 2, 0.5));
    await feed.push(row(-9, -8, 0.1));
    expect(changes).toMatchObject([
      { feedId: feed.id, from: hour(1), to: hour(2) },
      // The hours up to the former first price have become a hole.
      { from: hour(-9), to: hour(0) },
    ]);
  });

  test.each([
    [[row(0, 1, 0.1), row(2, 1, 0.1)], 'prices.1.end: Must be after start'],
    [[row(1, 1, 0.1)], 'prices.0.end: Must be after start'],
    [[row(1, 3, 0.1), row(5, 6, 0.1), row(0, 2, 0.1)], 'prices.0: Overlaps prices.2'],
    [[{ ...row(0, 1, 0.1), end: '9999-01-01T00:00:00Z' }], 'between the years 1970 and 2200'],
    [[{ ...row(0, 1, 0.1), start: '2026-03-02T00:00:00' }], 'prices.0.start: Expected an RFC 3339 time'],
  ])('refuses a bad push whole: %#', async (rows, message) => {
    const feed = await addFeed();
    const { status, body } = await feed.push(...rows);
    expect([status, JSON.stringify(body)]).toEqual([400, expect.stringContaining(message)]);
    expect(await feed.prices()).toEqual([]);
  });

  test('takes a year of quarters in one call', async () => {
    const feed = await addFeed();
    const prices = Array.from({ length: 366 * 96 }, (_, index) =>
      row(index / 4, (index + 1) / 4, index / 1e5),
    );
    const stored = await succeeded(app.put(`${feed.path}/prices`, { prices }));
    expect(stored.last_price_at).toBe(at(366 * 24));
    const periods = await app.services.priceFeeds.retail(feed.id, hour(0), hour(366 * 24), {
      forecasts: false,
    });
    expect(periods.map(({ perKwh }) => perKwh)).toEqual(prices.map(({ price_per_kwh }) => price_per_kwh));
  });

  test("adds surcharge and tax in the owner's zone, and has all time repriced when they change", async () => {
    await succeeded(app.put('/settings', { timezone: 'Europe/Berlin' }));
    const feed = await addFeed({ surcharge_per_kwh: 0.15, tax_rate: 0.19 });
    await feed.push(row(0, 1, 0.08), row(1, 2, 0.08));
    changes.length = 0;
    await succeeded(app.patch(feed.path, { name: 'Renamed', tax_rate: 0.19 }));
    expect(changes).toEqual([]);
    await succeeded(app.patch(feed.path, { surcharges: [{ cost_per_kwh: 0.02, start_time: '02:00' }] }));
    expect(await feed.prices()).toMatchObject([{ retail_per_kwh: 0.2737 }, { retail_per_kwh: 0.119 }]);
    const retail = (from: number, to: number) =>
      app.services.priceFeeds.retail(feed.id, hour(from), hour(to), { forecasts: false });
    expect(await retail(1.5, 3)).toEqual([
      { from: hour(1.5), to: hour(2), perKwh: 0.119 },
      { from: hour(2), to: hour(3), perKwh: null },
    ]);
    expect(await retail(1, 1)).toEqual([{ from: hour(1), to: hour(1), perKwh: 0.119 }]);

    await succeeded(app.delete(feed.path));
    expect(changes).toMatchObject([ALL_TIME, ALL_TIME]);
    expect(await app.services.db.em().count(FeedPriceEntity, { price_feed_id: feed.id })).toBe(0);
  });

  test('finishes a repricing that was cut short', async () => {
    const feed = await addFeed();
    followerFails = true;
    expect((await feed.push(row(0, 1, 0.1))).status).toBe(500);
    followerFails = false;
    await pass(MINUTE);
    expect(changes).toMatchObject([{ feedId: feed.id, from: hour(0) }]);
  });

  test('keeps its source and currency once it has prices', async () => {
    const feed = await addFeed();
    await succeeded(app.patch(feed.path, { currency: 'SEK' }));
    await feed.push(row(0, 1, 0.1));
    expect((await app.patch(feed.path, { currency: 'EUR' })).status).toBe(409);
    expect((await app.patch(feed.path, TIBBER)).status).toBe(409);
    expect((await app.patch(feed.path, { source: 'push', currency: 'SEK', area: null })).status).toBe(200);
  });

  test('has no source called', async () => {
    const { energyCharts, nordPool, octopus, tibber, amber } = sources;
    const calls = () =>
      [energyCharts, nordPool, octopus, tibber, amber].flatMap((source) => source.calls).length;
    const before = calls();
    const feed = await addFeed();
    expect((await app.post(`${feed.path}/refresh`)).status).toBe(409);
    await pass(HOUR);
    expect(calls()).toBe(before);
  });
});

test.each([
  [{ source: 'energy_charts' }, 'area: Expected one of'],
  [{ ...GERMANY, currency: 'SEK' }, 'currency: Energy-Charts has prices in EUR only'],
  [{ ...GERMANY, token: 'secret' }, 'token: The source energy_charts takes none'],
  [{ source: 'octopus', area: 'C', currency: 'GBP' }, 'product: Octopus Energy needs one'],
  [{ source: 'tibber' }, 'token: Tibber needs one'],
  [{ tax_rate: 19 }, '19 % is 0.19'],
])('refuses the feed %j', async (input, message) => {
  const { status, body } = await app.post('/price-feeds', {
    name: 'Spot',
    source: 'push',
    currency: 'EUR',
    ...input,
  });
  expect([status, JSON.stringify(body)]).toEqual([400, expect.stringContaining(message)]);
});

describe('a feed with a source', () => {
  /** Nine in the morning, UTC, of the next day: before tomorrow's prices, and clear of every limit. */
  const nextMorning = () => pass(DAY - (clock.now() % DAY) + 9 * HOUR);
  const today = (hours: number) => formatTimestamp(clock.now() - (clock.now() % DAY) + hours * HOUR);

  test("takes turns with other feeds, and gets tomorrow's prices when they appear", async () => {
    await nextMorning();
    const feeds = [await addFeed(GERMANY)];
    await pass(0);
    feeds.push(await addFeed({ ...GERMANY, area: 'NL' }), await addFeed({ ...GERMANY, area: 'FI' }));
    const fetched = async () =>
      (await Promise.all(feeds.map((feed) => feed.read()))).filter((feed) => feed.fetched_at);
    await pass(0);
    expect(await fetched()).toMatchObject([
      { last_price_at: today(23), notice: expect.stringContaining('CC BY 4.0') },
    ]);
    await pass(35 * SECOND);
    expect(await fetched()).toHaveLength(2);
    await pass(35 * SECOND);
    expect(await fetched()).toHaveLength(3);
    expect(sources.energyCharts.overLimit).toEqual([]);

    const [first, ...others] = feeds;
    expect((await app.patch(`${first?.path}`, { area: 'NL' })).status).toBe(409);
    for (const { path } of others) await app.delete(path);
    await pass(4 * HOUR);
    expect(await first?.read()).toMatchObject({ last_price_at: today(47), error: null });
  });

  test('backs off after failures, and keeps a wait that the source asks for, even when refreshed', async () => {
    await nextMorning();
    const { energyCharts } = sources;
    energyCharts.calls.length = 0;
    energyCharts.failure = { status: 500 };
    const start = clock.now();
    const feed = await addFeed(GERMANY);
    await pass(0);
    for (let minute = 1; minute < 7; minute++) await pass(MINUTE);
    expect((await feed.read()).error).toBe('Energy-Charts answered with status 500.');
    energyCharts.failure = { status: 429, headers: { 'retry-after': '7200' } };
    await pass(MINUTE);
    energyCharts.failure = null;
    expect((await app.post(`${feed.path}/refresh`)).status).toBe(202);
    await pass(HOUR);
    await pass(HOUR);
    expect(energyCharts.calls.map((call) => (call.at - start) / MINUTE)).toEqual([0, 1, 3, 7, 127]);
    expect(await feed.read()).toMatchObject({ error: null, fetched_at: formatTimestamp(clock.now()) });
  });

  test('keeps its token sealed, says when it is refused, and gives it to no other source', async () => {
    await nextMorning();
    const feed = await addFeed({ ...TIBBER, token: 'wrong-token' });
    await pass(0);
    expect(await feed.read()).toMatchObject({
      has_token: true,
      error: expect.stringContaining('refused the token'),
    });
    const moved = await app.patch(feed.path, { source: 'amber', currency: 'AUD' });
    expect(JSON.stringify(moved.body)).toContain('token: Amber needs one');

    await succeeded(app.patch(feed.path, { token: TIBBER.token }));
    await pass(10 * SECOND);
    expect(await feed.read()).toMatchObject({ error: null, last_price_at: today(23) });
    const stored = await app.services.db.em().findOneOrFail(PriceFeedEntity, feed.id);
    const seen = JSON.stringify([
      stored,
      await feed.read(),
      app.logLines,
      await app.services.db.query('select * from audit_log'),
    ]);
    expect(seen).not.toMatch(/wrong-token|tibber-token/);
  });

  test('asks for a token that it lacks, and calls nobody meanwhile', async () => {
    const { db, priceFeeds } = app.services;
    const before = sources.tibber.calls.length;
    const { id } = await priceFeeds.add(db, INSTALL_USER_ID, {
      name: 'Imported',
      source: 'tibber',
      currency: 'EUR',
    });
    await pass(0);
    expect(await priceFeeds.get(id)).toMatchObject({ error: 'Tibber needs a token. Enter it again.' });
    expect(sources.tibber.calls).toHaveLength(before);
  });

  test('offers a forecast to plans alone, until the final price replaces it', async () => {
    await nextMorning();
    const feed = await addFeed({ source: 'amber', currency: 'AUD', token: sources.amber.token });
    await pass(0);
    const soon = clock.now() + 30 * MINUTE;
    const price = async (forecasts: boolean) =>
      (await app.services.priceFeeds.retail(feed.id, soon, soon + MINUTE, { forecasts }))[0]?.perKwh;
    expect(await price(false)).toBeNull();
    expect(await price(true)).toBeCloseTo(usualPrice(soon) + FORECAST_ERROR);

    const later = { start: today(12), end: today(13), price_per_kwh: 9 };
    await feed.push(later);
    await pass(HOUR);
    expect(await price(false)).toBeCloseTo(usualPrice(soon));
    expect(await feed.prices(`?from=${later.start}&to=${later.end}`)).toMatchObject([
      { ...later, forecast: false },
    ]);
  });

  test('goes on after a restore', async () => {
    await nextMorning();
    const feed = await addFeed(TIBBER);
    await pass(0);
    const file = join(app.env.DATA_DIR ?? '', 'prices.voltrail');
    await writeBackup(app.services.db, file, { now: clock.now() });
    await app.delete(feed.path);
    await nextMorning();
    await restoreInstall(app.services, file, { force: true });
    await vi.waitFor(
      async () => expect(await feed.read()).toMatchObject({ last_price_at: today(23) }),
      20_000,
    );
  });

  test('reaches back to a charge that comes later, and fills a hole when the source has', async () => {
    await nextMorning();
    const hole = clock.now() - 3 * DAY;
    sources.energyCharts.priceAt = (start) => (start === hole ? null : usualPrice(start));
    const feed = await addFeed(GERMANY);
    await pass(0);
    expect((await feed.read()).first_price_at).toBe(today(-24));

    await app.ingest(scenario('commute', newVin()));
    const [charge] = await succeeded(app.get('/charging'));
    await pass(HOUR);
    await pass(35 * SECOND);
    const holes = async () => {
      const periods = await app.services.priceFeeds.retail(
        feed.id,
        toMicros(charge.started_at),
        clock.now(),
        { forecasts: false },
      );
      return periods.filter(({ perKwh }) => perKwh === null);
    };
    expect(await holes()).toEqual([{ from: hole, to: hole + 15 * MINUTE, perKwh: null }]);

    sources.energyCharts.priceAt = usualPrice;
    await pass(4 * DAY);
    await pass(35 * SECOND);
    await pass(35 * SECOND);
    expect(await holes()).toEqual([]);
  });
});
