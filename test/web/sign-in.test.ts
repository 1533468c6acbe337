import { TOTP } from 'otpauth';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { buildWeb } from '../../scripts/web.js';
import { startApp, type TestApp } from '../support/app.js';
import { launchChromium, visit } from './browser.js';
import { openPhone, press, pressAndConfirm } from './phone.js';

const PASSWORD = 'four plain words here';
let browser: Awaited<ReturnType<typeof launchChromium>>;

beforeAll(async () => {
  expect(buildWeb()).toBeTruthy();
  browser = await launchChromium();
}, 400_000);
afterAll(() => browser?.close());

const heading = (page: Page, name: string) => page.getByRole('heading', { name, level: 1 }).waitFor();

async function enter(page: Page, button: string, name: string | null, password = PASSWORD) {
  if (name) await page.getByLabel(/^Name/).fill(name);
  await page.getByLabel(/^Password/).fill(password);
  await press(page, button);
}

test('the Access page turns sign-in on, and a browser that was open elsewhere must sign in', async () => {
  const app = await startApp();
  onTestFinished(() => app.stop());
  const other = await openPhone(browser, app.url);
  await visit(other.page, '/drives');
  const { page, expectSound } = await openPhone(browser, app.url, [401]);
  await visit(page, '/access');
  await expectSound();
  await enter(page, 'Turn on sign-in', 'alice');
  await page.getByText('Signed in as alice (admin)').waitFor();
  await heading(other.page, 'Sign in');
  await expectSound();
});

describe('with sign-in on from the start', () => {
  let app: TestApp;
  beforeAll(async () => {
    app = await startApp({ env: { AUTH_MODE: 'login' } });
  });
  afterAll(() => app?.stop());

  async function signedIn(name: string, path: string, dueStatuses: number[] = []) {
    const phone = await openPhone(browser, app.url, [401, ...dueStatuses]);
    await phone.page.goto(path);
    await enter(phone.page, 'Sign in', name);
    await phone.page.waitForURL(path);
    return phone;
  }

  async function linkShown(page: Page): Promise<string> {
    const link = await page.getByRole('dialog').locator('pre').innerText();
    await press(page, 'I have saved it');
    return link;
  }

  test("the first admin comes by the console's link, which leaves the address bar and works once", async () => {
    const { page, expectSound } = await openPhone(browser, app.url, [401]);
    await page.goto('/');
    await page.getByText('There is no admin yet').waitFor();
    await expectSound();
    const link = `/welcome?token=${app.logLines.join().match(/token=([\w-]+)/)?.[1]}`;
    await visit(page, link);
    await page.waitForURL('/welcome');
    await page.reload();
    await enter(page, 'Create account', 'alice', 'short');
    await page.getByText('Use at least 8 characters').waitFor();
    await page.getByLabel(/^Password/).fill(PASSWORD);
    await press(page, 'Create account');
    await page.waitForURL('/setup');
    await page.goto(link);
    await heading(page, 'This link does not work');
  });

  test('signing in returns to the wanted page of this site, and signing out ends it', async () => {
    const { page, expectSound } = await openPhone(browser, app.url, [401]);
    await page.goto('/access?tab=keys');
    await enter(page, 'Sign in', 'alice', 'not the right one');
    await page.getByText('The name or the password is wrong.').waitFor();
    expect(await page.getByLabel(/^Name/).getAttribute('autocomplete')).toBe('username');
    expect(await page.getByLabel(/^Password/).getAttribute('autocomplete')).toBe('current-password');
    await expectSound();
    await enter(page, 'Sign in', 'alice');
    await page.waitForURL('/access?tab=keys');
    await press(page, 'More');
    await page.getByRole('button', { name: 'Sign out' }).click();
    await page.waitForURL('/sign-in');
    expect((await page.request.get('/api/v1/me')).status()).toBe(401);

    await page.goto('/sign-in?next=//localhost:1/drives');
    await enter(page, 'Sign in', 'alice');
    await page.waitForURL(`${app.url}/`);
  });

  test('a shared drive asks for no sign-in', async () => {
    const { page } = await openPhone(browser, app.url);
    const statuses: number[] = [];
    page.on('response', (response) => statuses.push(response.status()));
    await page.goto('/shared/no-such-link', { waitUntil: 'networkidle' });
    expect(statuses).not.toContain(401);
    expect(new URL(page.url()).pathname).toBe('/shared/no-such-link');
  });

  test('an invited user joins, turns on codes, is asked for one, and is reset by an admin', async () => {
    const admin = await signedIn('alice', '/access');
    await press(admin.page, 'Invite someone');
    await admin.page.getByRole('dialog').getByLabel('Name').fill('bob');
    await press(admin.page, 'Make the link');
    const invitation = await linkShown(admin.page);
    await admin.page.getByRole('row', { name: 'bob Invited as member' }).waitFor();
    await admin.expectSound();

    const { page, expectSound } = await openPhone(browser, app.url, [401, 403]);
    await page.goto(invitation);
    await heading(page, 'You are invited');
    await expectSound();
    await enter(page, 'Create account', null);
    await page.waitForURL('/');
    await visit(page, '/account');
    await press(page, 'Set up');
    const secret = await page.getByText(/^[A-Z2-7]{32}$/).innerText();
    await page.getByLabel('Code from the app').fill(new TOTP({ secret }).generate());
    await press(page, 'Turn on');
    const [backupCode = ''] = (await page.locator('pre').innerText()).split('\n');
    await press(page.getByRole('main'), 'Sign out');
    await heading(page, 'Sign in');
    await enter(page, 'Sign in', 'bob');
    await page.getByLabel('Two-factor code').fill('AAAA-AAAA-AAAA-AAAA');
    await press(page, 'Sign in');
    await page.getByText('That code is wrong').waitFor();
    await expectSound();
    await page.getByLabel('Two-factor code').fill(backupCode);
    await press(page, 'Sign in');
    await page.waitForURL('/');

    await visit(admin.page, '/access');
    await admin.expectSound();
    await pressAndConfirm(admin.page, admin.page.getByRole('row', { name: 'bob' }), 'Reset');
    const reset = await linkShown(admin.page);
    const again = (await openPhone(browser, app.url)).page;
    await again.goto(reset);
    await enter(again, 'Save and sign in', null, 'other words this time');
    await again.waitForURL('/');
  });

  test('a device that is ended goes to the sign-in page by itself, with few requests', async () => {
    const lost = await signedIn('alice', '/drives');
    await lost.page.getByRole('status').getByText('Live', { exact: true }).waitFor();
    const refusals: string[] = [];
    lost.page.on('response', (response) => response.status() === 401 && refusals.push(response.url()));
    const { page, expectSound } = await signedIn('alice', '/account');
    await page.getByText('This device').waitFor();
    await expectSound();
    const others = page.getByRole('row', { name: 'Chrome on Linux' }).filter({ hasNotText: 'This device' });
    for (let left = await others.count(); left > 0; left--) {
      await pressAndConfirm(page, others.first(), 'End');
      await expect.poll(() => others.count()).toBe(left - 1);
    }
    await lost.page.waitForURL('/sign-in?next=%2Fdrives');
    expect(refusals.length).toBeLessThan(8);
  });

  test('a password is changed, and too many guesses are told to wait', async () => {
    const { page } = await signedIn('alice', '/account');
    await page.getByLabel('Current password').fill(PASSWORD);
    await page.getByLabel('New password').fill('a new set of words');
    await press(page, 'Change password');
    await page.getByText('Password changed').waitFor();
    const guess = (password: string) => app.post('/auth/sign-in', { subject: 'alice', password });
    expect((await guess('a new set of words')).status).toBe(200);
    for (let tries = 0; tries < 30 && (await guess(PASSWORD)).status !== 429; tries++);
    await page.goto('/sign-in');
    await enter(page, 'Sign in', 'alice');
    await page.getByText(/^Too many tries\. Wait/).waitFor();
  });
});
