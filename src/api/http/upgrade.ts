import { IncomingMessage, type Server } from 'node:http';
import type { Duplex } from 'node:stream';
import { type ServerOptions, WebSocket, WebSocketServer } from 'ws';
import { notFound } from '../../domain/errors.js';
import type { Guards } from '../needs.js';
import { bodyTooLarge, DEFAULT_BODY_LIMIT } from './body.js';
import type { SiteCheck } from './cross-site.js';
import { pathOf, refuseConnection, reportError } from './errors.js';
import { admitUnrouted } from './identity.js';

export interface SocketEndpoint {
  /** Throws to refuse the upgrade. Without it, the endpoint checks the identity once the socket is open. */
  admit?(request: IncomingMessage): Promise<void>;
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
  close(): Promise<void>;
}

/**
 * Node hands every offer to upgrade to the `upgrade` listener. Java's client and `curl --http2` offer h2c
 * with ordinary requests, which must be served as they are, so only a WebSocket counts as an upgrade here.
 */
export class WebSocketAwareRequest extends IncomingMessage {
  declare private offered: boolean;

  get upgrade(): boolean {
    return this.offered && this.headers.upgrade?.toLowerCase() === 'websocket';
  }

  set upgrade(offered: boolean) {
    this.offered = offered;
  }
}

/** Hands each WebSocket to the endpoint of its path. */
export function routeUpgrades(
  server: Server,
  guards: Guards,
  check: SiteCheck,
  endpoints: Map<string, SocketEndpoint>,
): void {
  async function endpointFor(request: IncomingMessage): Promise<SocketEndpoint> {
    const refusal = check(request.headers);
    if (refusal) throw refusal;
    const path = pathOf(request.url ?? '').replace(/\/$/, '');
    const endpoint = endpoints.get(path);
    await (endpoint ? endpoint.admit?.(request) : admitUnrouted(guards, request));
    if (!endpoint) throw notFound(`There is no WebSocket at ${path}.`);
    return endpoint;
  }

  server.on('upgrade', (request, socket, head) => {
    // Node has taken its own listener off, and an unheard error would end the process.
    socket.on('error', () => socket.destroy());
    endpointFor(request)
      .then((endpoint) => endpoint.upgrade(request, socket, head))
      .catch((thrown) => refuseConnection(socket, reportError(guards.log, thrown, 'WebSocket')));
  });
}

const GOING_AWAY = 1001;
const MESSAGE_TOO_BIG = 1009;
const CLOSE_GRACE_MS = 1000;

/** ws closes on an oversized message without naming the limit. */
class LimitedSocket extends WebSocket {
  override close(code?: number, reason?: string | Buffer): void {
    super.close(code, code === MESSAGE_TOO_BIG ? bodyTooLarge(DEFAULT_BODY_LIMIT).message : reason);
  }
}

export function createSocketServer(options: Pick<ServerOptions, 'handleProtocols'> = {}): WebSocketServer {
  return new WebSocketServer({
    ...options,
    noServer: true,
    maxPayload: DEFAULT_BODY_LIMIT,
    WebSocket: LimitedSocket,
  });
}

/** Closes every socket, and so ends every subscription. */
export async function closeSocketServer(server: WebSocketServer): Promise<void> {
  for (const socket of server.clients) socket.close(GOING_AWAY, 'The server is stopping.');
  const deadline = setTimeout(() => {
    for (const socket of server.clients) socket.terminate();
  }, CLOSE_GRACE_MS);
  await new Promise((resolve) => server.close(resolve));
  clearTimeout(deadline);
}
