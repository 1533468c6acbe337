import { afterAll, beforeAll, expect, test } from 'vitest';
import { MINUTE } from '../../../src/domain/time.js';
import { MOST_CHALLENGES } from '../../../src/features/accounts/passkeys/challenges.js';
import { startApp, type TestApp } from '../../support/app.js';
import { createAuthenticator } from '../../support/authenticator.js';
import { ManualClock } from '../../support/clock.js';
import {
  type Browser,
  browserAt,
  byName,
  enrolTotp,
  firstAdmin,
  join,
  outcome,
  reset,
  whoIs,
} from './browsers.js';

const clock = new ManualClock('2026-03-02T12:00:00Z');
let app: TestApp;
let url: string;
let alice: Browser;

type Device = ReturnType<typeof createAuthenticator>;

const adding = async (browser: Browser) => (await browser.post('/auth/passkeys/options')).body.options;
const challenge = async () => (await browserAt(url).post('/auth/passkeys/sign-in/options')).body.options;
const show = (credential: unknown, browser = browserAt(url)) =>
  browser.post('/auth/passkeys/sign-in', { credential });
const tryWith = async (device: Device, quirks = {}) =>
  outcome(await show(device.get(await challenge(), quirks)));

async function addPasskey(browser: Browser, name = 'Phone') {
  const device = createAuthenticator(url);
  const { status, body } = await browser.post('/auth/passkeys', {
    name,
    credential: device.create(await adding(browser)),
  });
  expect(status).toBe(201);
  return { device, path: `/auth/passkeys/${body.id}` };
}

beforeAll(async () => {
  app = await startApp({ clock });
  url = byName(app);
  alice = await firstAdmin(url);
});
afterAll(() => app.stop());

test('a passkey signs in with no name, and is listed, renamed and removed', async () => {
  expect(await adding(alice)).toMatchObject({
    rp: { id: 'localhost' },
    authenticatorSelection: { residentKey: 'required', userVerification: 'required' },
  });
  const { device, path } = await addPasskey(alice);
  const options = await challenge();
  expect(options.allowCredentials).toBeUndefined();
  const browser = browserAt(url);
  expect(outcome(await show(device.get(options), browser))).toBe('ok');
  expect(await whoIs(browser)).toBe('alice');

  await browser.request('PATCH', path, { name: 'Old phone' });
  const now = expect.stringContaining('2026-03-02T12:00:00');
  expect((await alice.get('/auth/passkeys')).body).toEqual([
    { id: 1, name: 'Old phone', host: 'localhost', created_at: now, last_used_at: now },
  ]);
  expect(outcome(await alice.delete(path))).toBe('ok');
  expect(await tryWith(device)).toBe('PASSKEY_REFUSED');
});

test('an answer counts once, in time, from this site, with its user verified', async () => {
  const { device } = await addPasskey(alice);
  const answer = device.get(await challenge());
  const twice = await Promise.all([show(answer), show(answer)]);
  expect(twice.map(outcome).sort()).toEqual(['PASSKEY_REFUSED', 'ok']);

  const late = device.get(await challenge());
  clock.advance(5 * MINUTE);
  const forged = { ...createAuthenticator(url).get(await challenge()), id: answer.id, rawId: answer.id };
  const elsewhere = device.get({ ...(await challenge()), rpId: 'example.com' });
  const forAdding = device.get({ ...(await adding(alice)), rpId: 'localhost' });
  for (const bad of [late, forged, elsewhere, forAdding, {}, 'text', null])
    expect(outcome(await show(bad))).toBe('PASSKEY_REFUSED');
  expect(await tryWith(device, { verified: false })).toBe('PASSKEY_REFUSED');
  expect(await tryWith(device, { origin: 'http://localhost:1' })).toBe('PASSKEY_REFUSED');

  expect(await tryWith(device, { counter: 7 })).toBe('ok');
  expect(await tryWith(device, { counter: 7 })).toBe('PASSKEY_REFUSED');
});

test("a passkey is added only with its user verified, on that user's challenge, and once", async () => {
  const bob = await join(alice, url, 'bob');
  const device = createAuthenticator(url);
  const add = async (browser: Browser, credential: unknown) =>
    outcome(await browser.post('/auth/passkeys', { credential }));
  expect(await add(bob, device.create(await adding(bob), { verified: false }))).toBe('PASSKEY_INVALID');
  expect(await add(bob, device.create(await adding(alice)))).toBe('PASSKEY_INVALID');
  expect(await add(bob, device.create(await adding(bob)))).toBe('ok');
  expect(await add(alice, device.create(await adding(alice)))).toBe('PASSKEY_EXISTS');
});

test('at an IP address the reply says that passkeys cannot work', async () => {
  expect(outcome(await app.post('/auth/passkeys/sign-in/options'))).toBe('PASSKEYS_UNAVAILABLE');
});

test('with TOTP, adding needs a fresh code and signing in needs none', async () => {
  const carol = await join(alice, url, 'carol');
  const showCode = await enrolTotp(carol, clock);
  expect(outcome(await carol.post('/auth/passkeys/options'))).toBe('SUDO_REQUIRED');
  await showCode();
  expect(await tryWith((await addPasskey(carol)).device)).toBe('ok');
});

test("a reset removes the account's passkeys", async () => {
  const dave = await join(alice, url, 'dave');
  const { device } = await addPasskey(dave);
  expect(outcome(await reset(alice, dave))).toBe('ok');
  expect(await tryWith(device)).toBe('PASSKEY_REFUSED');
});

test('strangers who ask for challenges fill no table', async () => {
  const { db } = app.services;
  const count = async (table: string) => (await db.query(`select 1 from ${table}`)).length;
  const entries = await count('audit_log');
  for (let asked = 0; asked < 5; asked++) await challenge();
  expect(await count('audit_log')).toBeLessThanOrEqual(entries + 1);

  await db.query("select setval('sign_in_challenges_id_seq', max(id) + $1) from sign_in_challenges", [
    MOST_CHALLENGES - 2,
  ]);
  await challenge();
  expect(await count('sign_in_challenges')).toBe(2);
  clock.advance(15 * MINUTE);
  await challenge();
  expect(await count('sign_in_challenges')).toBe(1);
});

test('the limit on password guesses does not block a passkey', async () => {
  const { device } = await addPasskey(alice);
  const guess = () =>
    browserAt(url).post('/auth/sign-in', { subject: 'alice', password: 'not her password' });
  let status = 0;
  for (let guesses = 0; guesses <= 30 && status !== 429; guesses++) status = (await guess()).status;
  expect(status).toBe(429);
  expect(await tryWith(device)).toBe('ok');
});
