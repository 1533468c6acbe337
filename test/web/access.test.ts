import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { buildWeb } from '../../scripts/web.js';
import { startApp, type TestApp } from '../support/app.js';
import { startHttpReceiver } from '../support/receivers.js';
import { launchChromium, visit } from './browser.js';
import { openPhone, press } from './phone.js';

const BOB = 'robert.longname-smith@a-long-company.example.com';
let app: TestApp;
let browser: Awaited<ReturnType<typeof launchChromium>>;
let bobId: number;

beforeAll(async () => {
  expect(buildWeb()).toBeTruthy();
  const env = { FORWARD_AUTH_HEADER: 'X-Forwarded-User', ADMIN_USERS: 'alice' };
  [app, browser] = await Promise.all([startApp({ env }), launchChromium()]);
  bobId = (await app.as('alice').post('/admin/users', { subject: BOB })).body.id;
  await app.as('alice').post('/admin/users', { subject: 'vera', role: 'viewer' });
}, 400_000);
afterAll(() => browser?.close().then(() => app.stop()));

async function openAs(subject: string, path: string, dueStatuses: number[] = []) {
  const phone = await openPhone(browser, app.url, dueStatuses);
  await phone.page.setExtraHTTPHeaders({ 'x-forwarded-user': subject });
  await visit(phone.page, path);
  return phone;
}

const menuOf = (page: Page) => page.locator('nav :is(a, button)').allTextContents();

test('the tables fit a phone, and a name that exists keeps its role', async () => {
  await app.as('alice').post('/api-keys', { name: 'Home Assistant in the garage', scopes: ['read'] });
  const { page, expectSound } = await openAs('alice', '/access', [409]);
  await expectSound();
  await press(page, 'Add user');
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name').fill('Vera');
  await press(dialog, 'Add user');
  await dialog.getByText('vera exists already, with the role viewer. Nothing was changed.').waitFor();
  expect((await app.as('vera').get('/me')).body.role).toBe('viewer');
  await visit(page, '/access?tab=keys');
  await page.getByRole('row', { name: 'Home Assistant' }).getByRole('button', { name: 'Revoke' }).waitFor();
  await expectSound();
});

test('the audit log says who did what to whom, and why', async () => {
  await app.as('alice').post('/admin/impersonate', { user_id: bobId, reason: 'His map is empty' });
  await app.as('alice').post('/admin/impersonate/end', {});
  await app.as('vera').post('/groups', { name: 'Mine' });
  const { page, expectSound } = await openAs('alice', '/access?tab=audit');
  const row = await page.getByRole('row', { name: 'Act as another user' }).innerText();
  for (const words of ['alice', `User: ${BOB}`, 'Reason: “His map is empty”']) expect(row).toContain(words);
  await page.getByText('Viewers may only read').waitFor();
  await expectSound();
  await press(page, 'Be yourself again');
  await expect.poll(() => page.getByRole('row').count()).toBe(2);
});

test('the menu holds what the role can use, and no sign-out behind a login proxy', async () => {
  const { page } = await openAs(BOB, '/backups');
  await page.getByRole('heading', { name: 'Not found' }).waitFor();
  const members = await menuOf(page);
  expect(members.join()).not.toMatch(/Backups|Your account|Sign out/);
  const viewers = await menuOf((await openAs('vera', '/access')).page);
  expect(members.filter((label) => !viewers.includes(label))).toEqual(['Import', 'Repair', 'Set-up']);
});

test('without the login proxy the page says so, and offers no sign-in', async () => {
  const { page } = await openPhone(browser, app.url);
  await page.goto('/access');
  await page.getByText('Could not load this').waitFor();
  expect(new URL(page.url()).pathname).toBe('/access');
});

test('a webhook endpoint is made, shows its secret once, and is tested', async () => {
  const receiver = await startHttpReceiver();
  onTestFinished(() => receiver.close());
  const { page, expectSound } = await openAs('alice', '/access?tab=webhooks');
  await press(page, 'New endpoint');
  await page.getByRole('dialog').getByLabel('URL').fill(`${receiver.url}/hook`);
  await press(page.getByRole('dialog'), 'Create endpoint');
  await page.getByText(/^whsec_/).waitFor();
  await page.getByText(`${receiver.url}/hook`).waitFor();
  await expectSound();
  await press(page, 'Deliveries');
  await press(page.getByRole('dialog'), 'Send a test event');
  await page.getByRole('dialog').getByText('webhook.test').waitFor();
  expect(receiver.received.map(({ json }) => json.type)).toEqual(['webhook.test']);
});
