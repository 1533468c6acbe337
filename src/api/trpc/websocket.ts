import type { IncomingMessage } from 'node:http';
import type { AnyTRPCProcedure, AnyTRPCRouter } from '@trpc/server';
import { applyWSSHandler } from '@trpc/server/adapters/ws';
import type { WebSocket } from 'ws';
import { type Context, toTrpcError } from '../../platform/procedure/index.js';
import { type ConnectionParams, createContext } from '../context.js';
import { reportError } from '../http/errors.js';
import { requireIdentity } from '../http/identity.js';
import { drained } from '../http/streams.js';
import type { SocketEndpoint } from '../http/upgrade.js';
import { closeSocketServer, createSocketServer } from '../http/upgrade.js';
import type { Guards } from '../needs.js';

type CallOptions = Parameters<AnyTRPCProcedure>[0];

interface Connection {
  upgrade: IncomingMessage;
  params: ConnectionParams;
}

const LABEL = 'trpc';
const PARAMS_DEADLINE_MS = 10_000;
const PARAMS_TIMEOUT = 4408;

/** The endpoint for tRPC's `wsLink`. */
export function createTrpcSocket(guards: Guards, router: AnyTRPCRouter): SocketEndpoint {
  const wss = createSocketServer();
  const procedures = Object.entries(router._def.procedures as Record<string, AnyTRPCProcedure>).map(
    ([path, procedure]) => [path, overSocket(guards, procedure)],
  );
  const deadlines = new WeakMap<WebSocket, NodeJS.Timeout>();
  applyWSSHandler<AnyTRPCRouter>({
    wss,
    router: { ...router, _def: { ...router._def, procedures: Object.fromEntries(procedures) } },
    async createContext({ req, res: client, info }): Promise<Connection> {
      clearTimeout(deadlines.get(client));
      const connection = { upgrade: req, params: info.connectionParams };
      if (!sendsParams(req)) return connection;
      await requireIdentity(contextOf(guards, connection), LABEL).catch((thrown) => {
        throw toTrpcError(reportError(guards.log, thrown, LABEL));
      });
      return connection;
    },
    keepAlive: { enabled: true, pingMs: 30_000, pongWaitMs: 10_000 },
    // An error without a path is the client's broken frame, not our failure.
    onError: ({ error, path }) => void (path && reportError(guards.log, error, path)),
  });

  function serve(client: WebSocket, request: IncomingMessage): void {
    if (sendsParams(request)) {
      // Until they come, the socket has no identity, and must not be kept for ever.
      const giveUp = (): void => client.close(PARAMS_TIMEOUT, 'The connectionParams did not come.');
      deadlines.set(client, setTimeout(giveUp, PARAMS_DEADLINE_MS).unref());
      client.once('close', () => clearTimeout(deadlines.get(client)));
    }
    wss.emit('connection', client, request);
  }

  return {
    async admit(request) {
      if (!sendsParams(request)) await requireIdentity(createContext(guards, request, 'trpc'), LABEL);
    },
    upgrade: (request, socket, head) => wss.handleUpgrade(request, socket, head, serve),
    close: () => closeSocketServer(wss),
  };
}

/** How tRPC's client announces that its first message holds connectionParams. */
function sendsParams({ url = '' }: IncomingMessage): boolean {
  return new URL(url, 'http://localhost').searchParams.get('connectionParams') === '1';
}

function contextOf(guards: Guards, { upgrade, params }: Connection): Context {
  return createContext(guards, upgrade, 'trpc', params);
}

/**
 * tRPC's adapter keeps one context for the life of a socket, and sends events however slowly they are read.
 * This gives each operation its own context, and pulls an event only when the socket has room.
 */
function overSocket(guards: Guards, procedure: AnyTRPCProcedure): AnyTRPCProcedure {
  const call = async (options: CallOptions): Promise<unknown> => {
    const connection = options.ctx as Connection;
    const result = await procedure({ ...options, ctx: contextOf(guards, connection) });
    if (options.type !== 'subscription') return result;
    const iterator = (result as AsyncIterable<unknown>)[Symbol.asyncIterator]();
    const paced: AsyncIterator<unknown> = {
      next: () => drained(connection.upgrade.socket, options.signal).then(() => iterator.next()),
      return: iterator.return?.bind(iterator),
    };
    return { [Symbol.asyncIterator]: () => paced };
  };
  return Object.assign(call, procedure);
}
