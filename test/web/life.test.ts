import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { buildWeb } from '../../scripts/web.js';
import { HEADER, household, succeeds } from '../api/access/household.js';
import { scenario } from '../support/scenarios.js';
import { type LinkedApp, SIMULATED_VIN, startLinkedApp } from '../support/tesla.js';
import { launchChromium, seriousFindings, visit } from './browser.js';

const STREAM = { FLEET_TELEMETRY_LISTEN: '127.0.0.1:0', FLEET_TELEMETRY_HOST: 'telemetry.example.com' };
let linked: LinkedApp;
let browser: Awaited<ReturnType<typeof launchChromium>>;
let car: number;
const { as, seenBy, userId } = household(() => linked.app);

async function phoneOf(user: string, path: string) {
  const opened = await browser.open(linked.app.url, { width: 390 });
  await opened.page.setExtraHTTPHeaders({ [HEADER]: user });
  await visit(opened.page, path);
  return opened;
}

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const inDialog = (page: Page, name: string) =>
  page.getByRole('dialog').getByRole('button', { name, exact: true });

async function confirm(page: Page, name: string) {
  await button(page, name).click();
  await inDialog(page, name).click();
}

beforeAll(async () => {
  expect(buildWeb()).toBeTruthy();
  const env = { ...STREAM, FORWARD_AUTH_HEADER: HEADER, RATE_LIMIT_PER_MIN: '0' };
  [linked, browser] = await Promise.all([startLinkedApp({ direct: true, env }), launchChromium()]);
  car = await linked.app.vehicleId(SIMULATED_VIN);
  await linked.app.ingest(scenario('commute', SIMULATED_VIN), as('alice'));
  await userId('bob');
}, 400_000);
afterAll(() => browser.close().then(linked.stop));

test('a name in other letter case leads to the existing user, who then sees only what a viewer may do', async () => {
  const owner = await phoneOf('alice', `/vehicles/${car}?tab=sharing`);
  await button(owner.page, 'Share this car').click();
  await owner.page.getByRole('dialog').getByLabel('User').fill('Bob');
  await inDialog(owner.page, 'Share').click();
  await owner.page.getByText('Nobody has ever signed in as “Bob”').waitFor();
  await inDialog(owner.page, 'Share with bob').click();
  await owner.page.getByRole('cell', { name: 'bob' }).waitFor();
  expect(await succeeds(as('alice').get('/admin/users'))).toHaveLength(2);
  await owner.page.close();

  const { page, problems } = await phoneOf('bob', `/vehicles/${car}`);
  await expect
    .poll(() => page.getByRole('tab').allTextContents())
    .toEqual(['Details', 'Drives', 'Commands', 'Labels']);
  expect(await page.getByRole('switch').count()).toBe(0);
  const [drive] = await succeeds(as('bob').get('/drives'));
  await visit(page, `/drives/${drive.id}`);
  await page.getByText('Logbook entry').waitFor();
  expect(await page.getByRole('button', { name: /Save entry|Create link/ }).count()).toBe(0);

  await visit(page, '/automations');
  await button(page, 'New automation').click();
  await page.getByRole('dialog').getByLabel('Vehicle').selectOption(String(car));
  const actions = page.getByLabel('Action 1').locator('option');
  expect(await actions.allTextContents()).toEqual(['Not set', 'Send a notification']);
  await visit(page, '/alerts?tab=rules');
  await button(page, 'New rule').click();
  await page.getByRole('dialog').getByLabel('Vehicle').selectOption(String(car));
  expect(await page.getByText('Also act on the car').count()).toBe(0);
  expect([...owner.problems, ...problems]).toEqual([]);
  await page.close();
});

test('an owner starts, changes and stops a stream, shares a group, disconnects and hands over', async () => {
  const { page, problems } = await phoneOf('alice', `/vehicles/${car}?tab=stream`);
  const stream = async () => (await linked.app.services.streaming.statuses([car]))[0];
  await confirm(page, 'Start streaming');
  await button(page, 'Stop streaming').waitFor();
  const standard = (await stream()).estimate.usd_per_month;
  await page.getByLabel(/^Economy/).check();
  await confirm(page, 'Change stream');
  await button(page, 'Change stream').first().waitFor({ state: 'detached' });
  expect((await stream()).estimate.usd_per_month).toBeLessThan(standard);
  expect(await seriousFindings(page)).toEqual([]);
  await confirm(page, 'Stop streaming');
  await page.getByText('This car is not streaming.').waitFor();

  await succeeds(as('alice').post('/groups', { name: 'Pool', vehicle_ids: [car] }));
  await visit(page, '/settings');
  await button(page, 'Share').click();
  await button(page, 'Share this group').click();
  const form = page.getByRole('dialog', { name: 'Share this group' });
  await form.getByLabel('User').fill('carol');
  await form.getByRole('button', { name: 'Share', exact: true }).click();
  await button(page, 'Use the name as typed').click();
  await page.getByText('Has never signed in').waitFor();
  expect(await seenBy('carol')).toEqual([car]);

  await visit(page, '/settings');
  await confirm(page, 'Disconnect');
  await page.getByRole('link', { name: 'withdraw your consent at Tesla' }).waitFor();
  await visit(page, `/vehicles/${car}?tab=manage`);
  await button(page, 'Hand over').click();
  await page.getByRole('textbox', { name: 'New owner' }).fill('bob');
  await inDialog(page, 'Hand over').click();
  await page.waitForURL('/');
  expect([await seenBy('alice'), await seenBy('carol'), await seenBy('bob')]).toEqual([[], [], [car]]);
  expect(problems).toEqual([]);
  await page.close();
});

test('the new owner deletes the car', async () => {
  const { page, problems } = await phoneOf('bob', `/vehicles/${car}?tab=manage`);
  await confirm(page, 'Delete car');
  await page.waitForURL('/');
  expect([await seenBy('bob'), problems]).toEqual([[], []]);
});
