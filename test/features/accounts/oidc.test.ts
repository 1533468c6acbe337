import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { MINUTE } from '../../../src/domain/time.js';
import { startApp, type TestApp } from '../../support/app.js';
import { createAuthenticator } from '../../support/authenticator.js';
import { ManualClock } from '../../support/clock.js';
import { CLIENT, startProvider } from '../../support/openid.js';
import { freePort } from '../../support/servers.js';
import {
  type Browser,
  browserAt,
  byName,
  enrolTotp,
  firstAdmin,
  invite,
  join,
  outcome,
  reset,
  tokenIn,
  whoIs,
} from './browsers.js';

const clock = new ManualClock('2026-03-02T12:00:00Z');
let provider: Awaited<ReturnType<typeof startProvider>>;
let app: TestApp;
let url: string;
let alice: Browser;

const setProvider = (changes = {}, admin = alice) =>
  admin.put('/auth/oidc/provider', { issuer: provider.issuer, ...CLIENT, name: 'Home ID', ...changes });

/** Goes to the provider as `login`, and gives the path of the callback. */
async function travel(browser: Browser, act: 'sign-in' | 'link', login: string | null, input = {}) {
  const { body } = await browser.post(`/auth/oidc/${act}`, input);
  expect(body).toHaveProperty('url');
  return (await provider.visit(body.url, login)).replace(`${url}/api/v1`, '');
}

const link = async (browser: Browser, login: string) =>
  outcome(await browser.get(await travel(browser, 'link', login)));

async function signIn(login: string | null, input = {}) {
  const browser = browserAt(url);
  const result = outcome(await browser.get(await travel(browser, 'sign-in', login, input)));
  return { browser, result, subject: await whoIs(browser) };
}

beforeAll(async () => {
  // The provider knows the app's address, which must outlast a restart.
  const env = { PORT: String(await freePort()) };
  [app, provider] = await Promise.all([startApp({ clock, env }), startProvider()]);
  url = byName(app);
  provider.register(url);
  alice = await firstAdmin(url);
});
afterAll(() => Promise.all([app.stop(), provider.stop()]));

test('an admin enters the provider, which is checked first, and its secret is never told', async () => {
  expect(outcome(await browserAt(url).post('/auth/oidc/sign-in'))).toBe('OIDC_NOT_CONFIGURED');
  const refusals = [
    await setProvider({ issuer: 'http://provider.invalid' }),
    await setProvider({ issuer: `${provider.issuer}/elsewhere` }),
    await setProvider({ issuer: provider.issuer.replace('127.0.0.1', 'localhost') }),
    await setProvider({ client_secret: 'another' }),
  ];
  expect(refusals.map(({ status, body }) => `${status} ${body.error}`)).toEqual([
    expect.stringMatching(/^400 .*must use HTTPS/),
    expect.stringMatching(/^400 .*No OpenID provider answers/),
    expect.stringContaining(`gives its address as ${provider.issuer}.`),
    expect.stringMatching(/^400 .*does not accept/),
  ]);
  expect((await app.get('/auth/options')).body.provider).toBeNull();

  const saved = await setProvider({ name: 'First name' });
  expect(saved.body).toMatchObject({ issuer: provider.issuer, has_secret: true, from_environment: [] });
  expect(outcome(await setProvider({ client_secret: undefined }))).toBe('ok');
  expect((await app.get('/auth/options')).body.provider).toBe('Home ID');
  const told = [
    refusals,
    saved,
    await alice.get('/auth/oidc/provider'),
    await alice.get('/system/audit'),
    app.logLines,
  ];
  expect(JSON.stringify(told)).not.toContain(CLIENT.client_secret);
});

test('only a linked identity signs in, whatever its name or e-mail address', async () => {
  expect(await signIn('alice')).toMatchObject({ result: 'OIDC_NOT_LINKED', subject: null });
  expect(await link(alice, 'a-1')).toBe('ok');
  expect(await signIn('a-1')).toMatchObject({ result: 'ok', subject: 'alice' });
  expect(await signIn('stranger')).toMatchObject({ result: 'OIDC_NOT_LINKED', subject: null });
  expect(await signIn(null)).toMatchObject({ result: 'OIDC_DENIED', subject: null });
  expect((await alice.get('/admin/users')).body).toHaveLength(1);
  expect(await link(await join(alice, url, 'bob'), 'a-1')).toBe('OIDC_ALREADY_LINKED');
});

test('only the browser that began a sign-in finishes it, once and in time', async () => {
  const [mine, other] = [browserAt(url), browserAt(url)];
  const back = await travel(mine, 'sign-in', 'a-1');
  expect(outcome(await other.get(back))).toBe('OIDC_STATE_INVALID');
  const others = await travel(other, 'sign-in', 'stranger');
  expect(outcome(await other.get(back))).toBe('OIDC_STATE_INVALID');
  const page = () => mine.request('GET', back, undefined, { accept: 'text/html' });
  expect((await page()).headers.get('location')).toBe('/sign-in/provider?outcome=ok');
  expect(await whoIs(mine)).toBe('alice');
  expect((await page()).headers.get('location')).toBe('/sign-in/provider?outcome=OIDC_STATE_INVALID');

  const stolen = /code=[^&]+/.exec(await travel(mine, 'sign-in', 'a-1'))?.[0] ?? '';
  expect(outcome(await other.get(others.replace(/code=[^&]+/, stolen)))).toBe('OIDC_PROVIDER_UNUSABLE');

  const late = await travel(other, 'sign-in', 'a-1');
  clock.advance(15 * MINUTE);
  expect(outcome(await other.get(late))).toBe('OIDC_STATE_INVALID');
  expect(await whoIs(other)).toBeNull();
});

test('a link is not finished after its user has signed out', async () => {
  const carol = await join(alice, url, 'carol');
  const back = await travel(carol, 'link', 'c-1');
  await carol.post('/auth/sign-out');
  expect(outcome(await carol.get(back))).toBe('OIDC_STATE_INVALID');
});

test('an invitation is accepted through the provider, and the last way in stays', async () => {
  const token = await invite(alice);
  const begin = async (input: object) => (await browserAt(url).post('/auth/oidc/sign-in', input)).status;
  expect(await begin({ token, subject: 'alice' })).toBe(409);
  expect((await signIn('a-1', { token, subject: 'dave' })).result).toBe('OIDC_ALREADY_LINKED');
  const { browser: dave, subject } = await signIn('d-1', { token, subject: 'dave' });
  expect(subject).toBe('dave');
  expect(await begin({ token, subject: 'eve' })).toBeGreaterThanOrEqual(400);
  expect((await alice.get('/auth/oidc/provider')).body.dependent_users).toEqual(['dave']);

  const [{ id }] = (await dave.get('/auth/oidc/identities')).body;
  expect(outcome(await dave.delete(`/auth/oidc/identities/${id}`))).toBe('LAST_WAY_IN');
  const credential = createAuthenticator(url).create(
    (await dave.post('/auth/passkeys/options')).body.options,
  );
  const passkey = (await dave.post('/auth/passkeys', { credential })).body;
  const both = await Promise.all([
    dave.delete(`/auth/oidc/identities/${id}`),
    dave.delete(`/auth/passkeys/${passkey.id}`),
  ]);
  expect(both.map(outcome).sort()).toEqual(['LAST_WAY_IN', 'ok']);
});

test('with TOTP, linking needs a fresh code and signing in needs none; a reset unlinks', async () => {
  const frank = await join(alice, url, 'frank');
  const showCode = await enrolTotp(frank, clock);
  expect(outcome(await frank.post('/auth/oidc/link'))).toBe('SUDO_REQUIRED');
  await showCode();
  expect(await link(frank, 'f-1')).toBe('ok');
  expect((await signIn('f-1')).subject).toBe('frank');
  const token = tokenIn(await reset(alice, frank));
  expect((await signIn('f-1')).result).toBe('OIDC_NOT_LINKED');
  expect((await browserAt(url).post('/auth/oidc/sign-in', { token })).status).toBe(400);
});

test('the same sub at another provider is a stranger, and an admin keeps a way in', async () => {
  const token = tokenIn(await alice.post('/admin/invitations', { subject: 'grace', role: 'admin' }));
  const { browser: grace } = await signIn('g-1', { token });
  const second = await startProvider();
  onTestFinished(second.stop);
  second.register(url);
  expect(outcome(await grace.delete('/auth/oidc/provider'))).toBe('LAST_WAY_IN');
  expect(outcome(await setProvider({ issuer: second.issuer }, grace))).toBe('LAST_WAY_IN');
  expect((await setProvider({ issuer: second.issuer, client_secret: undefined })).status).toBe(400);

  expect(outcome(await setProvider({ issuer: second.issuer }))).toBe('ok');
  const browser = browserAt(url);
  const back = await second.visit((await browser.post('/auth/oidc/sign-in')).body.url, 'a-1');
  expect(outcome(await browser.get(back.replace(`${url}/api/v1`, '')))).toBe('OIDC_NOT_LINKED');
  expect(outcome(await alice.delete('/auth/oidc/provider'))).toBe('ok');
  expect((await alice.get('/auth/oidc/identities')).body).toMatchObject([{ current: false }]);
});

test('the environment fixes the provider', async () => {
  await app.restart(provider.env);
  const { browser, subject } = await signIn('a-1');
  expect(subject).toBe('alice');
  expect((await browser.get('/auth/oidc/provider')).body.from_environment).toEqual(Object.keys(provider.env));
  expect(outcome(await setProvider())).toBe('SET_IN_ENVIRONMENT');
});
