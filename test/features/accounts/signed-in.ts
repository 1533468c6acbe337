import { restClient, type TestApp } from '../../support/app.js';

export const PASSWORD = 'a long enough password';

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
