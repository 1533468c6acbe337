import { afterAll, beforeAll, expect, test } from 'vitest';
import { startApp, type TestApp } from '../../support/app.js';

let app: TestApp;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

test('no flip of the suspension is lost among others at the same moment', async () => {
  const { settings } = app.services;
  const flips = await Promise.all(Array.from({ length: 5 }, () => settings.suspend()));
  expect(flips.toSorted()).toEqual([false, false, true, true, true]);
  expect(await settings.install()).toMatchObject({ suspended: true });
});
