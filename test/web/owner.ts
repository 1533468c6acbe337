import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { buildWeb } from '../../scripts/web.js';
import { HEADER, succeeds } from '../api/access/household.js';
import { type AppOptions, type RawSignal, startApp, type TestApp } from '../support/app.js';
import { launchChromium, type OpenOptions, seriousFindings, visit } from './browser.js';
import { cutOff, PHONE_HEIGHT, PHONE_WIDTH } from './phone.js';

export const SCREENS = {
  phone: { width: PHONE_WIDTH, height: PHONE_HEIGHT, hasTouch: true },
  desktop: { width: 1440, height: 900 },
};

export interface Visit extends OpenOptions {
  screen?: keyof typeof SCREENS;
  /** `viewer` has that role, and may look at each car that `addCar` added. */
  as?: string;
  /** The browser logs every refusal as an error, so name the statuses that are due. */
  refusals?: number[];
  /** Runs before the page is loaded. */
  prepare?(page: Page): Promise<unknown>;
}

/** For a file's tests: the app behind a login proxy, with the users `owner` (an admin) and `viewer`, and a browser. */
export function useWebApp(
  options: AppOptions | (() => Promise<AppOptions>) = {},
  start: (options: AppOptions) => Promise<TestApp> = startApp,
) {
  let app: TestApp;
  let browser: Awaited<ReturnType<typeof launchChromium>>;

  beforeAll(async () => {
    expect(buildWeb()).toBeTruthy();
    const given = typeof options === 'function' ? await options() : options;
    const env = { FORWARD_AUTH_HEADER: HEADER, RATE_LIMIT_PER_MIN: '0', ...given.env };
    [app, browser] = await Promise.all([start({ ...given, env }), launchChromium()]);
    await succeeds(app.as('owner').get('/me'));
    await succeeds(app.as('owner').post('/admin/users', { subject: 'viewer', role: 'viewer' }));
  });
  afterAll(() => Promise.all([browser?.close(), app?.stop()]));

  return {
    get app() {
      return app;
    },
    /** The owner's REST client. */
    get api() {
      return app.as('owner');
    },
    /** Gives the id of the car that the signals are of. */
    async addCar(signals: RawSignal[]): Promise<number> {
      const api = app.as('owner');
      await app.ingest(signals, api);
      const id = await app.vehicleId(signals[0].vin);
      await succeeds(api.put(`/admin/vehicles/${id}/owner`, { subject: 'owner' }));
      await succeeds(api.post(`/vehicles/${id}/shares`, { subject: 'viewer', level: 'viewer' }));
      return id;
    },
    async open(
      path: string,
      { screen = 'phone', as = 'owner', refusals = [], prepare, ...rest }: Visit = {},
    ) {
      const headers = { [HEADER]: as };
      const { page, problems } = await browser.open(app.url, { ...SCREENS[screen], headers, ...rest });
      onTestFinished(() => page.close());
      await prepare?.(page);
      await visit(page, path);
      const isDue = (problem: string) => refusals.some((status) => problem.includes(`status of ${status}`));
      /** No serious finding of axe, nothing to scroll sideways, and no error in the console. */
      async function expectSound(): Promise<void> {
        await page.waitForFunction(() => !document.querySelector('.mantine-Loader-root'));
        expect(await seriousFindings(page)).toEqual([]);
        expect(await cutOff(page)).toEqual([]);
        expect(problems.filter((problem) => !isDue(problem))).toEqual([]);
      }
      return { page, problems, expectSound };
    },
  };
}
