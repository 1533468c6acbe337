import { afterEach, describe, expect, it } from 'vitest';
import { startOfDay } from '../../../src/domain/calendar.js';
import { DAY, HOUR, MINUTE, SECOND, toMicros } from '../../../src/domain/time.js';
import { SOURCE_NAMES, SOURCES } from '../../../src/features/prices/sources/index.js';
import { parseConfig } from '../../../src/platform/config/index.js';
import { demoSettings } from '../../../src/simulator/demo/set-up.js';
import { ManualClock } from '../../support/clock.js';
import { NO_PRICE_SOURCES } from '../../support/environment.js';
import {
  AGILE,
  FIXED,
  FORECAST_ERROR,
  type PriceSources,
  startPriceSources,
  usualPrice,
} from '../../support/price-sources/index.js';

const FEEDS = {
  energy_charts: { standIn: 'energyCharts', area: 'DE-LU', currency: 'EUR' },
  nord_pool: { standIn: 'nordPool', area: 'SE3', currency: 'SEK' },
  octopus: { standIn: 'octopus', area: 'C', product: AGILE, currency: 'GBP' },
  tibber: { standIn: 'tibber', token: 'tibber-token', currency: 'EUR' },
  amber: { standIn: 'amber', token: 'amber-token', currency: 'AUD' },
};
const EUROPEAN = ['energy_charts', 'nord_pool', 'tibber'];

let clock: ManualClock;
let sources: PriceSources;
afterEach(() => sources.close());

async function startAt(time = '2026-04-10T09:10:00Z') {
  clock = new ManualClock(time);
  sources = await startPriceSources(clock);
}

const midnight = (date) => startOfDay(date, 'Europe/Berlin');
const APRIL_2 = [midnight('2026-04-02'), midnight('2026-04-03')];
const standInOf = (name) => sources[FEEDS[name].standIn];
const fetchFrom = (name, [from, to] = APRIL_2, changes = {}) =>
  SOURCES[name].fetch({
    config: parseConfig(sources.env),
    token: null,
    now: clock.now(),
    from,
    to,
    ...FEEDS[name],
    ...changes,
  });
const pricesFrom = async (name, span?, changes?) => (await fetchFrom(name, span, changes)).prices;
const minutesOf = (prices) => prices.map(({ from, to }) => (to - from) / MINUTE);

function expectUnbroken(prices, from, to) {
  expect(prices[0].from).toBeLessThanOrEqual(from);
  expect(prices.at(-1).to).toBeGreaterThanOrEqual(to);
  expect(prices.slice(1).map((price) => price.from)).toEqual(prices.slice(0, -1).map((price) => price.to));
}

describe.each(SOURCE_NAMES)('%s', (name) => {
  const { longestSpan, pause, label } = SOURCES[name];

  it('gives its longest span whole, for a kWh and with the negative prices', async () => {
    await startAt();
    const to = toMicros('2026-04-05T13:07:00Z');
    const prices = await pricesFrom(name, [to - longestSpan, to]);
    expectUnbroken(prices, to - longestSpan, to);
    expect(prices.filter(({ from, perKwh, forecast }) => forecast || perKwh !== usualPrice(from))).toEqual(
      [],
    );
    expect(prices.some(({ perKwh }) => perKwh < 0)).toBe(true);
  });

  it('leaves a hole where a price is missing, and keeps a price of nothing', async () => {
    await startAt();
    const hole = toMicros('2026-04-02T10:00:00Z');
    standInOf(name).priceAt = (start) => (start >= hole && start < hole + HOUR ? null : 0);
    const prices = await pricesFrom(name);
    expectUnbroken(
      prices.filter(({ from }) => from < hole),
      APRIL_2[0],
      hole,
    );
    expect(minutesOf(prices).reduce((sum, minutes) => sum + minutes)).toBe(23 * 60);
  });

  it('has nothing before its history begins', async () => {
    await startAt();
    standInOf(name).since = midnight('2026-04-08');
    expect(await pricesFrom(name)).toEqual([]);
  });

  it('stays within the limit at its own pace', async () => {
    await startAt();
    for (let waited = 0; waited <= 5 * MINUTE; waited += pause) {
      await fetchFrom(name, [clock.now() - HOUR, clock.now() + HOUR]);
      clock.advance(pause);
    }
    expect(standInOf(name).overLimit).toEqual([]);
  });

  it('is not called from the demo', async () => {
    await startAt();
    const config = parseConfig({ ...demoSettings({}), ...sources.env });
    await expect(fetchFrom(name, APRIL_2, { config })).rejects.toThrow('switched off on this server');
    expect(standInOf(name).calls).toEqual([]);
  });

  it('names a failure and the wait, without quoting the reply', async () => {
    await startAt();
    standInOf(name).failure = { status: 503, headers: { 'retry-after': '90' }, body: 'secret' };
    await expect(fetchFrom(name)).rejects.toMatchObject({
      message: `${label} answered with status 503.`,
      retryAfterSeconds: 90,
    });
    standInOf(name).failure = { body: '<html>secret</html>' };
    await expect(fetchFrom(name)).rejects.toThrow(`The reply from ${label} is not in the form`);
  });
});

describe.each(EUROPEAN)('%s in Europe', (name) => {
  it('has hours until October 2025, and 100 quarters when the clocks go back', async () => {
    await startAt('2025-11-01T09:00:00Z');
    const change = await pricesFrom(name, [midnight('2025-09-30'), midnight('2025-10-02')]);
    expect(minutesOf(change)).toEqual([...Array(24).fill(60), ...Array(96).fill(15)]);
    const long = await pricesFrom(name, [midnight('2025-10-26'), midnight('2025-10-27')]);
    expect(minutesOf(long)).toEqual(Array(100).fill(15));
  });

  it('has tomorrow from 13:00, with 92 quarters when the clocks go forward', async () => {
    await startAt('2026-03-28T11:59:00Z');
    const ahead = [midnight('2026-03-29'), midnight('2026-04-01')];
    expect(await pricesFrom(name, ahead)).toEqual([]);
    clock.advance(MINUTE);
    expect(minutesOf(await pricesFrom(name, ahead))).toEqual(Array(92).fill(15));
  });
});

describe('Energy-Charts', () => {
  it('passes on the licence of each area, and covers a span in areas with another time', async () => {
    await startAt();
    expect((await fetchFrom('energy_charts')).notice).toBe('Prices from Energy-Charts.info. CC BY 4.0');
    for (const area of ['FI', 'PT']) {
      clock.advance(MINUTE);
      const { prices, notice } = await fetchFrom('energy_charts', APRIL_2, { area });
      expect(notice).toContain('private');
      expectUnbroken(prices, APRIL_2[0], APRIL_2[1]);
    }
  });

  it('says how long to wait after a third call in a minute', async () => {
    await startAt();
    await fetchFrom('energy_charts');
    clock.advance(20 * SECOND);
    await fetchFrom('energy_charts');
    await expect(fetchFrom('energy_charts')).rejects.toMatchObject({ retryAfterSeconds: 40 });
  });
});

describe('Nord Pool', () => {
  it('takes a preliminary day as a forecast, and asks for no day after tomorrow', async () => {
    await startAt('2026-04-10T12:00:00Z');
    sources.nordPool.preliminary = ['2026-04-11'];
    const prices = await pricesFrom('nord_pool', [midnight('2026-04-10'), midnight('2026-04-14')]);
    expect(prices.map(({ forecast }) => forecast)).toEqual([
      ...Array(96).fill(false),
      ...Array(96).fill(true),
    ]);
    expect(sources.nordPool.calls).toHaveLength(2);
  });

  it('has prices as far back as it claims', async () => {
    await startAt();
    const from = clock.now() - Number(SOURCES.nord_pool.reach);
    expectUnbroken(await pricesFrom('nord_pool', [from, from + DAY]), from, from + DAY);
  });
});

describe('Octopus', () => {
  it('follows the pages', async () => {
    await startAt();
    sources.octopus.largestPage = 100;
    const span = [midnight('2026-04-01'), midnight('2026-04-06')];
    expect(minutesOf(await pricesFrom('octopus', span))).toEqual(Array(240).fill(30));
    expect(sources.octopus.calls).toHaveLength(3);
  });

  it('follows no page to another host, and none for ever', async () => {
    await startAt();
    sources.octopus.failure = { body: { next: `${sources.amber.url}/?page=2`, results: [] } };
    await expect(fetchFrom('octopus')).rejects.toThrow('more than 30 pages');
    expect(sources.amber.calls).toEqual([]);
  });

  it('takes the direct debit rate of a fixed tariff, for the span alone', async () => {
    await startAt();
    const [from, change, to] = ['03-30T00', '03-31T23', '04-12T00'].map((hour) =>
      toMicros(`2026-${hour}:00:00Z`),
    );
    expect(await pricesFrom('octopus', [from, to], { product: FIXED.toLowerCase() })).toEqual([
      { from, to: change, perKwh: 0.25, forecast: false },
      { from: change, to, perKwh: 0.24, forecast: false },
    ]);
  });

  it('names a product that does not exist', async () => {
    await startAt();
    await expect(fetchFrom('octopus', APRIL_2, { product: 'A/B?' })).rejects.toThrow(
      'no product A/B? in region C',
    );
  });
});

describe('Tibber', () => {
  it('joins the past to today and tomorrow', async () => {
    await startAt('2026-04-10T12:00:00Z');
    const span = [midnight('2026-04-07'), midnight('2026-04-12')];
    expect(minutesOf(await pricesFrom('tibber', span))).toEqual(Array(5 * 96).fill(15));
  });

  it('finds the errors in a reply with status 200, and leaves the token out', async () => {
    await startAt();
    await expect(fetchFrom('tibber', APRIL_2, { token: 'old' })).rejects.toThrow('Tibber refused the token');
    sources.tibber.failure = { body: { data: null, errors: [{ message: 'tibber-token is blocked' }] } };
    await expect(fetchFrom('tibber')).rejects.toThrow('Tibber answered with an error: … is blocked');
  });

  it('lists the homes when there is a choice, and refuses another currency', async () => {
    await startAt();
    sources.tibber.homes.push({ id: 'home-2', appNickname: 'Sold', currency: null });
    expect(await pricesFrom('tibber')).toHaveLength(96);
    sources.tibber.homes.push({ id: 'home-3', appNickname: 'Cabin', currency: 'NOK' });
    await expect(fetchFrom('tibber')).rejects.toThrow(/several homes.*home-1 \(House\), home-3 \(Cabin\)/);
    await expect(fetchFrom('tibber', APRIL_2, { site: 'home-9' })).rejects.toThrow('no such home');
    await expect(fetchFrom('tibber', APRIL_2, { site: 'home-3' })).rejects.toThrow('in NOK, not in EUR');
    expect(await pricesFrom('tibber', APRIL_2, { site: 'home-3', currency: 'NOK' })).toHaveLength(96);
  });

  it('waits five minutes when it is not told how long', async () => {
    await startAt();
    sources.tibber.failure = { status: 429 };
    await expect(fetchFrom('tibber')).rejects.toMatchObject({ retryAfterSeconds: 300 });
  });
});

describe('Amber', () => {
  it('marks all but actual prices as forecasts, and prefers its own prediction', async () => {
    await startAt('2026-04-10T09:12:00Z');
    sources.amber.minutes = 5;
    const span = [clock.now() - DAY, clock.now() + 20 * HOUR];
    const prices = await pricesFrom('amber', span);
    expectUnbroken(prices, span[0], span[1]);
    for (const { from, to, perKwh, forecast } of prices) {
      expect([to - from, forecast]).toEqual([5 * MINUTE, to > clock.now()]);
      expect(perKwh).toBeCloseTo(usualPrice(from) + (forecast ? FORECAST_ERROR : 0), 9);
    }
  });

  it('finds the only open site, and lists several', async () => {
    await startAt();
    sources.amber.sites.unshift({ id: 'site-0', nmi: '1', status: 'closed' });
    expect(await pricesFrom('amber')).toHaveLength(48);
    sources.amber.sites.push({ id: 'site-2', nmi: '2', status: 'active' });
    await expect(fetchFrom('amber')).rejects.toThrow(/several homes.*site-1 .*site-2 \(meter 2\)/);
    await expect(fetchFrom('amber', APRIL_2, { site: 'site-9' })).rejects.toThrow('no such home');
    await expect(fetchFrom('amber', APRIL_2, { token: 'old' })).rejects.toThrow('Amber refused the token');
  });

  it('reads the wait from its own header', async () => {
    await startAt();
    for (let call = 0; call < 25; call++) await fetchFrom('amber');
    clock.advance(MINUTE);
    await expect(fetchFrom('amber')).rejects.toMatchObject({ retryAfterSeconds: 240 });
  });
});

it('sends a token only to a source that needs one, and keeps tests from every real source', async () => {
  await startAt();
  for (const name of SOURCE_NAMES)
    await fetchFrom(name, APRIL_2, { token: standInOf(name).token ?? 'left-over' });
  const given = SOURCE_NAMES.filter((name) => standInOf(name).calls[0].headers.authorization);
  expect(given).toEqual(['tibber', 'amber']);
  expect(Object.keys(NO_PRICE_SOURCES)).toEqual(Object.keys(sources.env));
});
