import { URI } from 'otpauth';
import { MILLISECOND } from '../../../src/domain/time.js';
import type { Clock } from '../../../src/platform/clock.js';
import { type Reply, restClient, type TestApp } from '../../support/app.js';
import { PASSWORD } from '../../support/sign-in.js';

/** A REST client that keeps cookies, as a browser does. */
export function browserAt(url: string) {
  const cookies = new Map<string, string>();
  const headers: Record<string, string> = {};
  async function request(method: string, path: string, body?: unknown, more: Record<string, string> = {}) {
    const cookie = [...cookies.values()].join('; ');
    const own = { ...headers, ...more, ...(cookie && { cookie }), ...(method !== 'GET' && { origin: url }) };
    const reply = await restClient(() => url, own).request(method, path, body);
    for (const [pair] of reply.headers.getSetCookie().map((line) => line.split(';')))
      cookies.set(pair.split('=')[0], pair);
    return reply;
  }
  return {
    headers,
    request,
    get: (path: string) => request('GET', path),
    post: (path: string, body?: unknown) => request('POST', path, body),
    put: (path: string, body?: unknown) => request('PUT', path, body),
    delete: (path: string) => request('DELETE', path),
  };
}
export type Browser = ReturnType<typeof browserAt>;

/** Passkeys need a host name. */
export const byName = (app: TestApp) => app.url.replace('127.0.0.1', 'localhost');

export const tokenIn = (reply: { body: unknown }) => /token=([\w-]+)/.exec(JSON.stringify(reply.body))?.[1];

/** Turns sign-in on, and gives the browser of its first admin. */
export async function firstAdmin(url: string, subject = 'alice') {
  const browser = browserAt(url);
  const { status, body } = await browser.post('/auth/enable-sign-in', { subject, password: PASSWORD });
  if (status >= 300) throw new Error(JSON.stringify(body));
  return browser;
}

export const outcome = ({ status, body }: Reply) => (status < 300 ? 'ok' : body.code);

export const whoIs = async (browser: Browser) => (await browser.get('/me')).body.subject ?? null;

export const invite = async (admin: Browser, subject?: string) =>
  tokenIn(await admin.post('/admin/invitations', { subject, role: 'member' }));

/** A new member with a password, signed in. */
export async function join(admin: Browser, url: string, subject: string) {
  const browser = browserAt(url);
  await browser.post('/auth/accept', { token: await invite(admin, subject), subject, password: PASSWORD });
  return browser;
}

export async function reset(admin: Browser, user: Browser) {
  const users: { id: number; subject: string }[] = (await admin.get('/admin/users')).body;
  const name = await whoIs(user);
  return admin.post(`/admin/users/${users.find(({ subject }) => subject === name)?.id}/reset`);
}

/** Turns TOTP on. What it gives shows a fresh code for the browser's next calls. */
export async function enrolTotp(browser: Browser, clock: Clock) {
  const totp = URI.parse((await browser.post('/auth/totp/enroll')).body.otpauth_url);
  const code = totp.generate({ timestamp: clock.now() / MILLISECOND });
  const [backup] = (await browser.post('/auth/totp/verify', { code })).body.backup_codes;
  return async () => {
    browser.headers['x-sudo-token'] = (
      await browser.post('/auth/totp/sudo', { code: backup })
    ).body.sudo_token;
  };
}
