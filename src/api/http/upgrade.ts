import { IncomingMessage, type Server } from 'node:http';
import type { Duplex } from 'node:stream';
import { notFound } from '../../domain/errors.js';
import type { Guards } from '../needs.js';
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
