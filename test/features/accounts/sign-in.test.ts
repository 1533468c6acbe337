import { type TOTP, URI } from 'otpauth';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { resetUserTask } from '../../../src/cli/tasks/user.js';
import { DAY, MILLISECOND, MINUTE, SECOND } from '../../../src/domain/time.js';
import { countGuess, stranger } from '../../../src/features/accounts/sign-in/guesses.js';
import { hashPassword, matchesHash } from '../../../src/features/accounts/sign-in/hashing.js';
import { changePassword } from '../../../src/features/accounts/sign-in/passwords.js';
import type { CallContext } from '../../../src/platform/procedure/index.js';
import { refusal, succeeds } from '../../api/access/household.js';
import { SUBSCRIBERS } from '../../api/access/subscribers.js';
import { startApp, type TestApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { newVin } from '../../support/scenarios.js';
import { cookieFrom, PASSWORD, printedToken } from '../../support/sign-in.js';

const password = PASSWORD;
const clock = new ManualClock('2026-03-02T12:00:00Z');
let app: TestApp;
let admin: { cookie: string };

const signIn = (subject: string, more: object = {}, headers = {}) =>
  app.with(headers).post('/auth/sign-in', { subject, password, ...more });
const invite = (body: object) => succeeds(app.with(admin).post('/admin/invitations', body));
const me = (headers: Record<string, string>) => app.with(headers).get('/me');

async function join(subject: string, role?: string) {
  const { token } = await invite({ subject, role });
  return cookieFrom(await app.post('/auth/accept', { token, password }));
}

async function enrol(device: { cookie: string }) {
  const totp = URI.parse((await succeeds(app.with(device).post('/auth/totp/enroll'))).otpauth_url) as TOTP;
  const code = (seconds = 0) => totp.generate({ timestamp: (clock.now() + seconds * SECOND) / MILLISECOND });
  await succeeds(app.with(device).post('/auth/totp/verify', { code: code(-30) }));
  return code;
}

async function addCar(): Promise<number> {
  const vin = newVin();
  await app.services.registry.resolve([vin]);
  return app.vehicleId(vin);
}

const subscribeEverywhere = (headers: Record<string, string>) =>
  Promise.all(Object.values(SUBSCRIBERS).map((subscribe) => subscribe(app.url, headers)));

test('a hash names its cost, and matches a password however its letters are composed', async () => {
  const hash = await hashPassword('caf\u00e9 au lait');
  expect(hash).toMatch(/^scrypt\$32768\$8\$3\$/);
  expect(await matchesHash('cafe\u0301 au lait', hash)).toBe(true);
});

describe('a server that starts with sign-in on', () => {
  beforeAll(async () => {
    app = await startApp({ clock, env: { LOG_LEVEL: 'silent', ADMIN_USERS: 'root' } });
  });
  beforeEach(async () => void (await app.services.db.query('delete from sign_in_guesses')));
  afterAll(() => app.stop());

  test("only the console's link makes the first admin, once, and they inherit", async () => {
    const car = await addCar();
    await app.restart({ AUTH_MODE: 'login', FORWARD_AUTH_HEADER: 'X-Forwarded-User' });
    const token = printedToken(app);
    expect(app.logLines.join('')).toContain(` ${app.url}/welcome?token=${token} `);
    expect((await app.get('/auth/options')).body).toEqual({
      mode: 'login',
      needs_first_admin: true,
      provider: null,
    });
    expect(await refusal(app.as('root').get('/me'))).toBe('401 MISSING_IDENTITY');
    const claim = (more: object) =>
      app.post('/auth/first-admin', { token, subject: 'Ada', password, ...more });
    expect(await refusal(claim({ token: 'guessed' }))).toBe('403 LINK_INVALID');
    expect((await claim({ password: '🔑🔑🔑🔑' })).status).toBe(400);
    expect(await refusal(app.post('/auth/accept', { token, subject: 'Eve', password }))).toBe(
      '403 LINK_INVALID',
    );

    const replies = await Promise.all([claim({}), claim({})]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 403]);
    admin = cookieFrom(replies.find(({ status }) => status === 200) ?? replies[0]);
    expect((await me(admin)).body).toMatchObject({ id: 1, subject: 'Ada', role: 'admin', mode: 'login' });
    expect((await app.with(admin).get('/vehicles')).body).toMatchObject([{ id: car }]);
    await app.runJob('first-admin-link');
    expect(printedToken(app)).toBe(token);
    expect((await app.get('/auth/options')).body.needs_first_admin).toBe(false);
  });

  test('the cookie is Secure only over HTTPS, is stored as a hash, and ends at sign-out', async () => {
    const plain = await signIn(' ada ');
    expect(plain.headers.get('set-cookie')).toMatch(
      /^voltrail_session=[\w-]+; Max-Age=\d+; Path=\/; HttpOnly; SameSite=Lax$/,
    );
    const secure = await signIn('Ada', {}, { 'x-forwarded-proto': 'https' });
    expect(secure.headers.get('set-cookie')).toMatch(/^__Host-voltrail_session=.*; Secure/);
    expect((await me(cookieFrom(secure))).status).toBe(200);

    const device = cookieFrom(plain);
    const stored = JSON.stringify(await app.services.db.query('select * from sessions, audit_log'));
    for (const secret of [device.cookie.split('=')[1], password]) expect(stored).not.toContain(secret);
    expect((await fetch(`${app.url}/metrics`, { headers: device })).status).toBe(200);
    expect((await fetch(`${app.url}/metrics`)).status).toBe(401);
    expect((await app.with(device).post('/auth/sign-out')).headers.get('set-cookie')).toContain('Max-Age=0');
    expect(await refusal(me(device))).toBe('401 MISSING_IDENTITY');
    const audited = await app.services.db.query(
      "select actor from audit_log where action = 'signIn.withPassword'",
    );
    expect(audited).toEqual([{ actor: 'Ada' }, { actor: 'Ada' }]);
  });

  test('tRPC and GraphQL set the cookie, and GraphQL tells a stranger nothing else', async () => {
    const field = `signInWithPassword(subject: "Ada", password: "${password}") { id }`;
    for (const reply of [
      await app.post('/trpc/signIn.withPassword', { subject: 'Ada', password }),
      await app.post('/graphql', { query: `mutation { ${field} }` }),
    ])
      expect((await me(cookieFrom(reply))).status).toBe(200);
    for (const query of ['{ __schema { types { name } } }', '{ signInOptions { mode } me { id } }', '{'])
      expect(await refusal(app.post('/graphql', { query }))).toBe('401 MISSING_IDENTITY');
  });

  test('other sites cannot use the cookie', async () => {
    for (const origin of ['https://other.example', 'null'])
      expect(await refusal(app.with({ ...admin, origin }).post('/auth/sign-out'))).toBe(
        '403 ORIGIN_NOT_ALLOWED',
      );
    for (const from of [{ 'sec-fetch-site': 'cross-site' }, { referer: 'http://other.example/' }]) {
      expect(await refusal(app.with({ ...admin, ...from }).get('/auth/login'))).toBe(
        '403 CROSS_SITE_REQUEST',
      );
      expect((await me({ ...admin, ...from })).status).toBe(200);
    }
  });

  test('a wrong password and an unknown name get the same reply', async () => {
    const [wrong, unknown] = await Promise.all([signIn('Ada', { password: 'x' }), signIn('nobody')]);
    expect(wrong.status).toBe(401);
    expect([unknown.status, unknown.body]).toEqual([401, wrong.body]);
  });

  test('guesses are limited by account and by address, also in a burst, and block no device or key', async () => {
    const burst = async (length: number, guesser: (index: number) => [string, string]) => {
      const guesses = Array.from({ length }, (_, index) =>
        countGuess(app.services, stranger(...guesser(index))),
      );
      return (await Promise.allSettled(guesses)).filter(({ status }) => status === 'fulfilled').length;
    };
    expect(await burst(12, (index) => ['ADA', `192.0.2.${index}`])).toBe(10);
    const blocked = await signIn('Ada');
    expect([blocked.status, blocked.headers.get('retry-after')]).toEqual([429, '900']);
    expect(await burst(27, (index) => [`name ${index}`, '127.0.0.1'])).toBe(25);
    expect(await refusal(signIn('another'))).toBe('429 TOO_MANY_GUESSES');

    const { key } = await succeeds(app.with(admin).post('/api-keys', { name: 'script', scopes: ['read'] }));
    expect((await me({ authorization: `Bearer ${key}` })).status).toBe(200);
    clock.advance(15 * MINUTE);
    expect((await signIn('Ada')).status).toBe(200);
  });

  test('an invitation works once, gives its role, and no name that is taken or reserved', async () => {
    const { token, url } = await invite({ role: 'viewer' });
    expect(url).toBe(`${app.url}/welcome?token=${token}`);
    expect((await app.get(`/auth/link?token=${token}`)).body).toMatchObject({
      kind: 'invitation',
      subject: null,
    });
    const accept = (subject: string) => app.post('/auth/accept', { token, subject, password });
    for (const name of ['ada', 'Root']) expect(await refusal(accept(name))).toBe('409 NAME_TAKEN');
    expect((await me(cookieFrom(await accept('Bo')))).body).toMatchObject({ subject: 'Bo', role: 'viewer' });
    expect(await refusal(accept('Bo2'))).toBe('403 LINK_INVALID');
    expect(await refusal(app.with(admin).post('/admin/invitations', { subject: 'bo' }))).toBe(
      '409 NAME_TAKEN',
    );

    const withdrawn = await invite({ subject: 'Late' });
    expect((await app.with(admin).get('/admin/invitations')).body).toMatchObject([
      { subject: 'Late', created_by: 'Ada' },
    ]);
    await succeeds(app.with(admin).delete(`/admin/invitations/${withdrawn.id}`));
    expect(await refusal(app.get(`/auth/link?token=${withdrawn.token}`))).toBe('403 LINK_INVALID');
  });

  test('the last admin who can sign in stays one', async () => {
    await invite({ subject: 'root' });
    expect(await refusal(app.with(admin).put('/admin/users/1', { role: 'member' }))).toBe('409 LAST_ADMIN');
  });

  test('ending a device, changing the password and removing the user end subscriptions', async () => {
    const phone = await join('Cy');
    const car = cookieFrom(await signIn('Cy', {}, { 'user-agent': 'Tesla' }));
    const devices = await succeeds(app.with(phone).get('/auth/devices'));
    expect(devices).toMatchObject([{ user_agent: 'Tesla', current: false }, { current: true }]);
    const ends = async (device: { cookie: string }, act: () => Promise<unknown>) => {
      const streams = await subscribeEverywhere(device);
      await act();
      await Promise.all(streams.map((until) => until(/MISSING_IDENTITY/)));
      expect((await me(device)).status).toBe(401);
    };
    await ends(car, () => succeeds(app.with(phone).delete(`/auth/devices/${devices[0].id}`)));

    const change = (current_password: string) =>
      app.with(phone).post('/auth/password', { current_password, password: 'another password' });
    expect(await refusal(change('wrong'))).toBe('403 WRONG_PASSWORD');
    await ends(cookieFrom(await signIn('Cy')), () => succeeds(change(password)));
    expect((await signIn('Cy')).status).toBe(401);
    const { id } = await succeeds(me(phone));
    await ends(phone, () => succeeds(app.with(admin).delete(`/admin/users/${id}`)));
  });

  test('TOTP is asked for after the password, a wrong code is a guess, and a reset clears it', async () => {
    const device = await join('Di');
    const code = await enrol(device);
    expect(await refusal(signIn('Di'))).toBe('401 TOTP_REQUIRED');
    expect(await refusal(signIn('Di', { code: 'AAAA-AAAA-AAAA-AAAA' }))).toBe('403 TOTP_CODE_INVALID');
    expect(
      await app.services.db.query('select from sign_in_guesses where network = $1', ['127.0.0.1']),
    ).toHaveLength(1);
    const { id } = await succeeds(signIn('Di', { code: code() }));

    const { token } = await succeeds(app.with(admin).post(`/admin/users/${id}/reset`));
    expect((await me(device)).status).toBe(401);
    expect(await refusal(signIn('Di'))).toBe('401 WRONG_CREDENTIALS');
    const back = cookieFrom(await app.post('/auth/accept', { token, password }));
    expect((await app.with(back).get('/auth/totp')).body.enrolled).toBe(false);
  });

  test('wrong codes at sign-in have a slow limit of their own, which a signed-in device can lift', async () => {
    const device = await join('Fay');
    const code = await enrol(device);
    for (let guesses = 0; guesses < 10; guesses++)
      expect(await refusal(signIn('Fay', { code: 'AAAA-AAAA-AAAA-AAAA' }))).toBe('403 TOTP_CODE_INVALID');
    clock.advance(15 * MINUTE);
    expect(await refusal(signIn('Fay', { code: code() }))).toBe('429 TOO_MANY_GUESSES');

    const { sudo_token } = await succeeds(app.with(device).post('/auth/totp/sudo', { code: code() }));
    const change = { current_password: password, password: 'another password' };
    await succeeds(app.with({ ...device, 'x-sudo-token': sudo_token }).post('/auth/password', change));
    await succeeds(signIn('Fay', { password: change.password, code: code(30) }));
  });

  test('an invitation does not undo a later change of role', async () => {
    const { token } = await invite({ subject: 'Gil', role: 'admin' });
    await succeeds(app.with(admin).post('/admin/users', { subject: 'Gil', role: 'viewer' }));
    expect((await me(cookieFrom(await app.post('/auth/accept', { token, password })))).body.role).toBe(
      'viewer',
    );
  });

  test('a device that a reset signs out while it sets a first password leaves none behind', async () => {
    const { id: userId } = await succeeds(me(await join('Hal')));
    const [{ id: sessionId }] = await app.services.db.query('select id from sessions where owner_id = $1', [
      userId,
    ]);
    const { token } = await succeeds(app.with(admin).post(`/admin/users/${userId}/reset`));
    const admitted = { caller: { userId, sessionId } } as CallContext;
    await expect(changePassword(app.services, admitted, { password })).rejects.toMatchObject({ status: 401 });
    await succeeds(app.get(`/auth/link?token=${token}`));
  });

  test('an admin who impersonates manages no credentials, and can sign out', async () => {
    const device = app.with(cookieFrom(await signIn('Ada')));
    await succeeds(device.post('/admin/impersonate', { subject: 'Di' }));
    expect(await refusal(device.post('/auth/password', { password }))).toBe('403 IMPERSONATION_RESTRICTED');
    await succeeds(device.post('/auth/sign-out'));
    await succeeds(app.with(admin).post('/admin/impersonate/end'));
  });

  test('the command line recovers the only admin', async () => {
    const lines: string[] = [];
    const output = { print: (line: string) => void lines.push(line), warn() {}, progress() {} };
    await expect(resetUserTask(app.services, { name: 'nobody' }, output)).rejects.toThrow('No user');
    await resetUserTask(app.services, { name: 'ada' }, output);
    expect((await me(admin)).status).toBe(401);
    const token = new URL(String(lines.at(-1))).searchParams.get('token');
    admin = cookieFrom(await app.post('/auth/accept', { token, password }));
    const entries = await succeeds(app.with(admin).get('/system/audit?action=invitations.reset'));
    expect(entries[0].details).toEqual({ via: 'command line', user_id: 1, subject: 'Ada' });
  });

  test('a device that is not used expires, and is pruned with the links', async () => {
    await invite({});
    clock.advance(90 * DAY);
    expect(await refusal(me(admin))).toBe('401 MISSING_IDENTITY');
    await app.runJob('sign-in-retention');
    expect(
      await app.services.db.query('select id from sessions union all select id from sign_in_links'),
    ).toEqual([]);
  });
});

describe('a server that had no sign-in of its own', () => {
  beforeEach(async () => {
    app = await startApp();
    return () => app.stop();
  });

  test('turns it on as it runs, which ends what open mode let in', async () => {
    const car = await addCar();
    expect(await refusal(signIn('Ada'))).toBe('501 AUTH_MODE_OPEN');
    const streams = await subscribeEverywhere({});
    const enable = (subject: string) => app.post('/auth/enable-sign-in', { subject, password });
    const replies = (await Promise.all([enable('Ada'), enable('Eve')])).filter(
      ({ status }) => status === 200,
    );
    expect(replies).toHaveLength(1);
    await Promise.all(streams.map((until) => until(/MISSING_IDENTITY/)));
    for (const path of ['/metrics', '/api/v1/vehicles', '/api/v1/openapi.json'])
      expect((await fetch(app.url + path)).status).toBe(401);
    expect(await app.services.db.query('select id, owner_id from vehicles')).toEqual([
      { id: car, owner_id: 1 },
    ]);
    await app.restart();
    expect((await me(cookieFrom(replies[0]))).body).toMatchObject({ id: 1, role: 'admin', mode: 'login' });
    expect(printedToken(app)).toBeUndefined();
  });

  test("keeps a login proxy's users, of whom the console's link names one", async () => {
    await app.restart({ FORWARD_AUTH_HEADER: 'X-Forwarded-User' });
    await app.as('ada').get('/me');
    const { id } = await succeeds(app.as('bo').get('/me'));
    expect(await refusal(signIn('ada'))).toBe('501 SIGN_IN_OFF');
    await app.restart({ AUTH_MODE: 'login' });
    const token = printedToken(app);
    expect((await app.get(`/auth/link?token=${token}`)).body.suggested_subject).toBe('ada');
    admin = cookieFrom(await app.post('/auth/first-admin', { token, subject: 'ada', password }));
    expect((await me(admin)).body.id).toBe(1);
    expect((await me(await join('bo'))).body).toMatchObject({ id, role: 'member' });
  });
});
