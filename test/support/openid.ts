import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';

export const CLIENT = { client_id: 'voltrail', client_secret: 'a-secret-of-the-client' };

/** A real OpenID provider on a loopback port. Its forms take any name, and everybody has the same e-mail address. */
export async function startProvider() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
  return {
    issuer,
    env: {
      OIDC_ISSUER: issuer,
      OIDC_CLIENT_ID: CLIENT.client_id,
      OIDC_CLIENT_SECRET: CLIENT.client_secret,
      OIDC_NAME: 'Home ID',
    },
    /** Starts to answer, once the app's address is known. */
    register(appUrl: string) {
      const provider = new Provider(issuer, {
        clients: [{ ...CLIENT, redirect_uris: [`${appUrl}/api/v1/auth/oidc/callback`] }],
        jwks: { keys: [key] },
        cookies: { keys: ['only for tests'] },
        pkce: { required: () => true },
        claims: { email: ['email'] },
        conformIdTokenClaims: false,
        ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
        findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, email: 'alice@example.com' }) }),
      });
      // Its forms would load a font from the internet.
      provider.use(async (ctx, next) => {
        await next();
        if (typeof ctx.body === 'string') ctx.body = ctx.body.replace(/@import url\(.*?\);/g, '');
      });
      server.on('request', provider.callback());
    },
    /** Fills in the forms as `login`, or cancels without one. Gives the address to which the browser is sent back. */
    async visit(start: string, login: string | null): Promise<string> {
      const cookies = new Map<string, string>();
      let url = start;
      let body: URLSearchParams | undefined;
      while (url.startsWith(`${issuer}/`)) {
        const headers = { cookie: [...cookies.values()].join('; ') };
        const reply = await fetch(url, { method: body ? 'POST' : 'GET', body, headers, redirect: 'manual' });
        for (const [pair] of reply.headers.getSetCookie().map((line) => line.split(';')))
          cookies.set(pair.split('=')[0], pair);
        const [page, location] = [await reply.text(), reply.headers.get('location')];
        const prompt = /name="prompt" value="(\w+)"/.exec(page)?.[1];
        body = undefined;
        if (location) url = new URL(location, url).href;
        else if (!prompt) throw new Error(`The provider answered ${reply.status}: ${page}`);
        else if (login === null) url = `${url}/abort`;
        else body = new URLSearchParams({ prompt, login, password: 'any' });
      }
      return url;
    },
    async stop() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
