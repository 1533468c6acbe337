import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { buildWeb } from '../../scripts/web.js';
import { restClient } from '../support/app.js';
import { spawnVoltrail } from '../support/process.js';
import { findProgram } from '../support/servers.js';

const AXE = await readFile(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

export interface OpenOptions extends BrowserContextOptions {
  width?: number;
  height?: number;
  headers?: Record<string, string>;
}

export async function launchChromium(args: string[] = []) {
  const browser = await chromium.launch({
    executablePath: findProgram('chromium', 'chromium'),
    // A test that consents to streets must bring its own host.
    args: [
      '--enable-unsafe-swiftshader',
      '--host-resolver-rules=MAP tiles.openfreemap.org ~NOTFOUND',
      ...args,
    ],
  });
  return {
    close: () => browser.close(),
    /** `problems` gathers console errors, and requests to any host but Voltrail's. */
    async open(url: string, { width = 1440, height = 900, headers, ...options }: OpenOptions = {}) {
      const page = await browser.newPage({
        baseURL: url,
        viewport: { width, height },
        extraHTTPHeaders: headers,
        colorScheme: 'light',
        reducedMotion: 'reduce',
        // Requests that a service worker answers cannot be routed.
        serviceWorkers: 'block',
        ...options,
      });
      // It only catches a hang: a loaded machine must not reach it.
      page.setDefaultTimeout(60_000);
      const problems: string[] = [];
      page.on(
        'console',
        (line) => line.type() === 'error' && problems.push(`${line.text()} ${line.location().url}`),
      );
      page.on('pageerror', (error) => problems.push(error.message));
      page.on(
        'request',
        (request) =>
          request.url().includes(url) || !request.url().startsWith('http') || problems.push(request.url()),
      );
      return { page, problems };
    },
  };
}

/** `voltrail demo` in a temporary folder, with the web app built. */
export async function startDemo(env: Record<string, string> = {}) {
  if (!buildWeb()) throw new Error('The web app does not build.');
  const DATA_DIR = await mkdtemp(join(tmpdir(), 'voltrail-web-'));
  const demo = await spawnVoltrail({ ...env, DATA_DIR, PORT: '0', MQTT_PORT: '0' }, ['demo']);
  return {
    url: demo.url,
    api: restClient(() => demo.url),
    stop: () => demo.stop().then(() => rm(DATA_DIR, { recursive: true, force: true })),
  };
}

/** Resolves once the page has its heading and nothing on it is loading. */
export async function visit(page: Page, path: string) {
  await page.goto(path);
  await page.locator('h1').waitFor();
  await page.waitForFunction(() => !document.querySelector('.mantine-Skeleton-root, .mantine-Loader-root'));
}

/** Resolves once the page has a map, and each has drawn all that it was given. */
export async function mapsDrawn(page: Page) {
  await page.waitForFunction(
    () => document.querySelector('.map-frame') && !document.querySelector('.map-frame:not([data-drawn])'),
  );
}

export async function seriousFindings(page: Page): Promise<string[]> {
  await page.evaluate(AXE);
  return page.evaluate(`axe.run({ resultTypes: ['violations'] }).then(({ violations }) => violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => id + ': ' + nodes[0].html.slice(0, 160) + ' ' + nodes[0].failureSummary.slice(20, 200)))`);
}
