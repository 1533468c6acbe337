import { parseCookie, stringifySetCookie } from 'cookie';
import { badRequest } from '../../../domain/errors.js';
import { type Micros, SECOND } from '../../../domain/time.js';
import type { Context, RequestInfo } from '../../../platform/procedure/index.js';
import type { TrustedProxies } from '../access/proxies.js';

/** Browsers take a cookie of such a name only over HTTPS, and only from the host itself. */
const SECURE_PREFIX = '__Host-';

export function readCookie({ headers }: RequestInfo, name: string): string | undefined {
  if (!headers.cookie) return undefined;
  const cookies = parseCookie(headers.cookie);
  return cookies[SECURE_PREFIX + name] || cookies[name] || undefined;
}

/** Call it before doing what would be in vain without a cookie. */
export function cookieReplyOf({ response }: Context): NonNullable<Context['response']> {
  if (response && !response.headersSent) return response;
  throw badRequest(
    'This call sets a cookie, so send it over HTTP, and not on a WebSocket or in a streamed batch.',
  );
}

/** HttpOnly and SameSite=Lax. Secure only over HTTPS, since a home network often has none. */
export class Cookies {
  constructor(private readonly proxies: TrustedProxies) {}

  set(ctx: Context, name: string, value: string, life: Micros): void {
    const secure = this.proxies.cameByHttps(ctx.request);
    this.write(ctx, { name, value, secure, maxAge: life / SECOND });
  }

  clear(ctx: Context, name: string): void {
    if (this.proxies.cameByHttps(ctx.request)) this.write(ctx, { name, value: '', secure: true, maxAge: 0 });
    this.write(ctx, { name, value: '', secure: false, maxAge: 0 });
  }

  private write(
    ctx: Context,
    cookie: { name: string; value: string; secure: boolean; maxAge: number },
  ): void {
    const name = cookie.secure ? SECURE_PREFIX + cookie.name : cookie.name;
    const header = stringifySetCookie({ ...cookie, name, path: '/', httpOnly: true, sameSite: 'lax' });
    cookieReplyOf(ctx).appendHeader('set-cookie', header).setHeader('cache-control', 'no-store');
  }
}
