import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { type Address, type OpenPort, type PortOpener, servedDomain } from '../../features/https/index.js';
import type { Needs } from '../needs.js';
import { listen } from './listener.js';
import { WebSocketAwareRequest } from './upgrade.js';

type PortNeeds = Needs<'config' | 'log' | 'https'>;

const CHALLENGE = /^\/\.well-known\/acme-challenge\/([\w-]+)$/;

/** Opens the ports of built-in HTTPS, for the app that `app` serves at `PORT`. */
export function publicPortOpener(app: Server, needs: PortNeeds): PortOpener {
  return (name, address) => (name === 'https' ? openHttps(app, needs, address) : openHttp(needs, address));
}

async function openHttps(app: Server, { config }: PortNeeds, address: Address): Promise<OpenPort> {
  const { requestTimeout, keepAliveTimeout } = app;
  const options = { IncomingMessage: WebSocketAwareRequest, requestTimeout, keepAliveTimeout };
  const server = createSecureServer(options);
  for (const event of ['request', 'upgrade'])
    server.on(event, (request: IncomingMessage, ...rest) => {
      // Asked each time, since a connection outlives the setting that opened its port.
      if (servedDomain(config)) app.emit(event, request, ...rest);
      else request.socket.destroy();
    });
  server.on('clientError', (error, socket) => app.emit('clientError', error, socket));
  // Ahead of Node's own listener, which would have an HTTP error written where no handshake has ended.
  server.prependListener('tlsClientError', (_error, socket) => socket.destroy());
  return { ...(await listen(server, address)), present: (pair) => server.setSecureContext(pair ?? {}) };
}

function openHttp(needs: PortNeeds, address: Address): Promise<OpenPort> {
  const server = createServer((request, response) =>
    answerPlainly(needs, request, response).catch((error) => {
      needs.log.warn({ err: error }, 'Could not answer on the HTTP port');
      response.writeHead(503).end();
    }),
  );
  return listen(server, address);
}

/** Nothing of the app is served here, and the Host header, which anybody can write, is not read. */
async function answerPlainly(
  { config, https }: PortNeeds,
  { url = '/' }: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const domain = servedDomain(config);
  const token = CHALLENGE.exec(url)?.[1];
  const answer = token && (await https.orders.answer(token));
  if (answer) response.writeHead(200, { 'content-type': 'application/octet-stream' }).end(answer);
  else if (token || !domain) response.writeHead(404).end();
  else response.writeHead(308, { location: `https://${domain}${url.startsWith('/') ? url : '/'}` }).end();
}
