import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface OutsideCall {
  method: string;
  path: string;
  query: URLSearchParams;
  authorization: string | undefined;
  body: string;
}

function answerTo({ pathname, searchParams }: URL): object {
  if (pathname === '/reverse') {
    const name = `Street at ${searchParams.get('lat')}`;
    return { display_name: name, name };
  }
  // Tesla's simulator would refuse the tokens that another run of it gave out.
  if (pathname.startsWith('/api/1/')) return { response: { state: 'online', result: true, reason: '' } };
  return { ok: true, status: 1 };
}

/** One server that agrees to everything, in place of Tesla, Nominatim, Telegram, Pushover and a model. */
export async function startOutside() {
  const calls: OutsideCall[] = [];
  const server = createServer(async (request, response) => {
    const url = new URL(request.url ?? '', 'http://localhost');
    const body = await text(request).catch(() => '');
    const { method = '', headers } = request;
    calls.push({
      method,
      path: url.pathname,
      query: url.searchParams,
      authorization: headers.authorization,
      body,
    });
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answerTo(url)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    calls,
    env: {
      VENDOR_API_BASE_URL: url,
      VENDOR_AUTH_URL: url,
      VENDOR_PARTNER_AUTH_URL: url,
      VENDOR_CLIENT_ID: 'stand-in',
      VENDOR_CLIENT_SECRET: 'stand-in',
      NOMINATIM_URL: url,
      TELEGRAM_API_URL: url,
      PUSHOVER_API_URL: url,
      AI_FEATURES: 'chat',
      AI_PROVIDER: 'ollama',
      AI_BASE_URL: url,
      AI_MODEL: 'stand-in',
    },
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
