import { gzipSync } from 'node:zlib';
import type { Route } from 'playwright-core';
import { spawnVoltrail } from '../../support/process.js';
import { van } from '../../support/vans.js';
import { launchChromium } from '../../web/browser.js';
import { type Benchmark, median, printTable, whole } from '../report.js';
import { call } from '../serving/client.js';
import { spread } from '../serving/figures.js';
import { embeddedInstall } from '../serving/stack.js';
import { cpuMs } from '../serving/usage.js';

type Browser = Awaited<ReturnType<typeof launchChromium>>;
type Server = Awaited<ReturnType<typeof spawnVoltrail>>;

const BATCH = 20_000;
const SEARCH = 'Van 7';

async function serve(cars: number): Promise<Server> {
  const server = await spawnVoltrail({ ...embeddedInstall(), RATE_LIMIT_PER_MIN: '0' });
  const ts = new Date().toISOString();
  const signals = Array.from({ length: cars }, (_, n) => van(n + 1, ts)).flat();
  for (let from = 0; from < signals.length; from += BATCH)
    await call(server, '/telemetry/ingest', { signals: signals.slice(from, from + BATCH) });
  return server;
}

/** Until the history of the new cars is written, which would otherwise be measured too. */
async function untilIdle({ pid }: Server): Promise<void> {
  for (let before = -Infinity; cpuMs(pid) - before > 100; ) {
    before = cpuMs(pid);
    await new Promise((resolve) => setTimeout(resolve, 2000));
  }
}

/** Compressed bytes of the scripts that Home loads: until it asks for the map, and the map's. */
async function scriptSizes(browser: Browser, { url }: Server): Promise<{ page: number; map: number }> {
  const { page } = await browser.open(url);
  const sizes: Promise<number>[] = [];
  page.on('response', (response) => {
    if (response.url().endsWith('.js')) sizes.push(response.body().then((body) => gzipSync(body).length));
  });
  const total = async () => (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0);
  const asked = new Promise<Route>((resolve) => void page.route('**/MapCanvas-*.js', resolve));
  await page.goto('/');
  const held = await asked;
  await page.waitForTimeout(2000);
  const own = await total();
  await held.continue();
  await page.locator('.map-pin, .map-cluster').first().waitFor();
  const all = await total();
  await page.close();
  return { page: own, map: all - own };
}

/** One visit with an empty cache, in milliseconds and bytes. */
async function timeOverview(browser: Browser, { url }: Server) {
  const { page, problems } = await browser.open(url);
  const bodies: Promise<number>[] = [];
  page.on('requestfinished', (request) => {
    if (request.url().includes('/trpc/vehicles.'))
      bodies.push(request.sizes().then(({ responseBodySize }) => responseBodySize));
  });
  const since = async (start: number, ...selectors: string[]) => {
    await page.waitForFunction((all) => all.every((one) => document.querySelector(one)), selectors);
    return performance.now() - start;
  };
  const start = performance.now();
  await page.goto('/', { waitUntil: 'commit' });
  const listed = await since(
    start,
    '[aria-label=Cars] li',
    '[aria-label=Show]',
    '[aria-label="Needs attention"] li',
  );
  const mapped = await since(start, '.map-pin, .map-cluster');
  await page.locator('.map-frame[data-drawn]').waitFor();
  const bytes = (await Promise.all(bodies)).reduce((sum, size) => sum + size, 0);
  const typed = performance.now();
  await page.getByLabel('Search cars').fill(SEARCH);
  await page.waitForFunction(
    (name) => document.querySelector('[aria-label=Cars] .car-name')?.textContent === name,
    SEARCH,
  );
  const found = performance.now() - typed;
  await page.close();
  if (problems.length > 0) throw new Error(problems.join('\n'));
  return { listed, mapped, found, kilobytes: bytes / 1000 };
}

const MEASURES = {
  listed: 'List, totals and attention shown, ms',
  mapped: 'Markers shown, ms',
  found: 'A search answered, ms',
  kilobytes: 'Replies about vehicles, kB',
} as const;

export const run: Benchmark = async ({ rounds, scale }) => {
  const many = Math.round(5000 * scale);
  const browser = await launchChromium();
  const [one, small, large] = await Promise.all([serve(1), serve(50), serve(many)]);
  try {
    const sizes = {
      'One car': await scriptSizes(browser, one),
      'A fleet': await scriptSizes(browser, small),
    };
    printTable(
      ['Home of', 'Script, gzip kB', 'The map, gzip kB'],
      Object.entries(sizes).map(([name, { page, map }]) => [name, whole(page / 1000), whole(map / 1000)]),
    );
    await Promise.all([one, small, large].map(untilIdle));
    const visits = [];
    for (let round = 0; round <= rounds; round++)
      visits.push({ small: await timeOverview(browser, small), large: await timeOverview(browser, large) });
    // The first visit warms both servers up.
    const counted = visits.slice(1);
    printTable(
      [`Median of ${rounds}`, '50 cars', 'Range', `${whole(many)} cars`, 'Range', 'Ratio'],
      Object.entries(MEASURES).map(([key, title]) => {
        const of = (side: 'small' | 'large') =>
          counted.map((visit) => visit[side][key as keyof typeof MEASURES]);
        return [
          title,
          ...spread(of('small')),
          ...spread(of('large')),
          (median(of('large')) / median(of('small'))).toFixed(2),
        ];
      }),
    );
  } finally {
    await Promise.all([browser.close(), one.stop(), small.stop(), large.stop()]);
  }
};
