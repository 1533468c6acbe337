import type { IncomingMessage } from 'node:http';
import type { AnyTRPCProcedure, AnyTRPCRouter } from '@trpc/server';
import { applyWSSHandler } from '@trpc/server/adapters/ws';
import type { Services } from '../../platform/services.js';
import { createContext } from '../context.js';
import { reportError } from '../http/errors.js';
import { closeSocketServer, createSocketServer } from '../http/socket-server.js';
import { drained } from '../http/streams.js';
import type { SocketEndpoint } from '../http/upgrade.js';

type CallOptions = Parameters<AnyTRPCProcedure>[0];

/** The endpoint for tRPC's `wsLink`. */
export function createTrpcSocket(services: Services, router: AnyTRPCRouter): SocketEndpoint {
  const wss = createSocketServer();
  const procedures = Object.entries(router._def.procedures as Record<string, AnyTRPCProcedure>).map(
    ([path, procedure]) => [path, overSocket(services, procedure)],
  );
  applyWSSHandler<AnyTRPCRouter>({
    wss,
    router: { ...router, _def: { ...router._def, procedures: Object.fromEntries(procedures) } },
    createContext: ({ req }) => ({ upgrade: req }),
    keepAlive: { enabled: true, pingMs: 30_000, pongWaitMs: 10_000 },
    // An error without a path is the client's broken frame, not our failure.
    onError: ({ error, path }) => void (path && reportError(services.log, error, path)),
  });
  return {
    upgrade: (request, socket, head) =>
      wss.handleUpgrade(request, socket, head, (client) => wss.emit('connection', client, request)),
    close: () => closeSocketServer(wss),
  };
}

/**
 * tRPC's adapter keeps one context for the life of a socket, and sends events however slowly they are read.
 * This gives each operation its own context, and pulls an event only when the socket has room.
 */
function overSocket(services: Services, procedure: AnyTRPCProcedure): AnyTRPCProcedure {
  const call = async (options: CallOptions): Promise<unknown> => {
    const { upgrade } = options.ctx as { upgrade: IncomingMessage };
    const result = await procedure({ ...options, ctx: createContext(services, upgrade, 'trpc') });
    if (options.type !== 'subscription') return result;
    const iterator = (result as AsyncIterable<unknown>)[Symbol.asyncIterator]();
    const paced: AsyncIterator<unknown> = {
      next: () => drained(upgrade.socket, options.signal).then(() => iterator.next()),
      return: iterator.return?.bind(iterator),
    };
    return { [Symbol.asyncIterator]: () => paced };
  };
  return Object.assign(call, procedure);
}
