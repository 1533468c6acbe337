import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { buildWeb } from '../../scripts/web.js';
import { type Browser, byName, firstAdmin, invite } from '../features/accounts/browsers.js';
import { startApp, type TestApp } from '../support/app.js';
import { CLIENT, startProvider } from '../support/openid.js';
import { PASSWORD } from '../support/sign-in.js';
import { launchChromium, seriousFindings, visit } from './browser.js';

let app: TestApp;
let provider: Awaited<ReturnType<typeof startProvider>>;
let browser: Awaited<ReturnType<typeof launchChromium>>;
let admin: Browser;

const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).last().click();
const phone = async (url = byName(app)) => (await browser.open(url, { width: 390 })).page;
const fits = (page: Page) => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);

async function aliceAtHerAccount() {
  const page = await phone();
  await page.request.post('/api/v1/auth/sign-in', { data: { subject: 'alice', password: PASSWORD } });
  await visit(page, '/account');
  return page;
}

async function signOut(page: Page) {
  // An open page would leave for the sign-in page by itself.
  await page.goto('about:blank');
  await page.request.post('/api/v1/auth/sign-out');
  await visit(page, '/sign-in?next=/account');
}

async function answerProvider(page: Page, login: string) {
  await page.locator('[name=login]').fill(login);
  await page.locator('[name=password]').fill('any');
  await press(page, 'Sign-in');
  await press(page, 'Continue');
}

beforeAll(async () => {
  expect(buildWeb()).toBeTruthy();
  [app, provider, browser] = await Promise.all([startApp(), startProvider(), launchChromium()]);
  provider.register(byName(app));
  admin = await firstAdmin(byName(app));
}, 400_000);
afterAll(() => browser.close().then(() => Promise.all([app.stop(), provider.stop()])));

test('a passkey is added, signs in, and is removed', async () => {
  const page = await aliceAtHerAccount();
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('WebAuthn.enable');
  await devTools.send('WebAuthn.addVirtualAuthenticator', {
    options: {
      protocol: 'ctap2',
      transport: 'internal',
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });
  await press(page, 'Add a passkey');
  await page.getByLabel('Name of the passkey').fill('My phone');
  await press(page, 'Continue');
  await page.getByText('Never used.').waitFor();

  await signOut(page);
  await press(page, 'Sign in with a passkey');
  await page.getByText('Signed in as alice').waitFor();
  await page.getByRole('button', { name: 'Rename' }).waitFor();
  expect(await fits(page)).toBe(true);
  expect(await seriousFindings(page)).toEqual([]);

  await press(page, 'Remove');
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
  await page.getByText('You have no passkeys.').waitFor();
  await signOut(page);
  await press(page, 'Sign in with a passkey');
  await page.getByText('This passkey does not sign you in here.').waitFor();

  await visit(page, `${app.url}/sign-in`);
  await page.getByText('Passkeys do not work at a numeric address').waitFor();
});

test('an admin enters a provider, links an account and signs in; a stranger needs an invitation', async () => {
  const page = await aliceAtHerAccount();
  await page.getByText(`${byName(app)}/api/v1/auth/oidc/callback`).waitFor();
  await press(page, 'Set up a provider');
  await page.getByLabel('Address of the provider').fill(provider.issuer);
  await page.getByLabel('Client ID').fill(CLIENT.client_id);
  await page.getByLabel('Client secret').fill(CLIENT.client_secret);
  await page.getByLabel('Name on the sign-in button').fill('Home ID');
  await press(page, 'Check and save');
  await press(page, 'Link your account');
  await answerProvider(page, 'a-1');
  await page.getByText('Your account is linked').waitFor();
  await page.getByText('alice@example.com').waitFor();
  expect(await fits(page)).toBe(true);
  await signOut(page);
  await press(page, 'Sign in with Home ID');
  await page.getByText('Signed in as alice').waitFor();

  const stranger = await phone();
  await visit(stranger, '/sign-in');
  await press(stranger, 'Sign in with Home ID');
  await answerProvider(stranger, 'b-1');
  await stranger.getByText('That account is not linked to anybody here.').waitFor();
  await press(stranger, 'Go back');
  await stranger.getByRole('heading', { name: 'Sign in' }).waitFor();

  await stranger.context().clearCookies();
  await visit(stranger, `/welcome?token=${await invite(admin)}`);
  await press(stranger, 'Join with Home ID');
  await stranger.getByLabel('Your name in Voltrail').fill('bob');
  await press(stranger, 'Continue');
  await answerProvider(stranger, 'b-1');
  await stranger.waitForURL(`${byName(app)}/`);
  await visit(stranger, '/account');
  await stranger.getByText('Signed in as bob').waitFor();
});
