import type { IncomingMessage } from 'node:http';
import { CloseCode, handleProtocols, makeServer, type Server } from 'graphql-ws';
import type { WebSocket } from 'ws';
import { AppError } from '../../domain/errors.js';
import type { Context } from '../../platform/procedure/index.js';
import type { Services } from '../../platform/services.js';
import { createContext } from '../context.js';
import { type ConnectionParams, withConnectionParams } from '../http/connection-params.js';
import { requireIdentity } from '../http/identity.js';
import { closeSocketServer, createSocketServer } from '../http/socket-server.js';
import type { SocketEndpoint } from '../http/upgrade.js';
import type { Operations } from './operations.js';

const PING_INTERVAL_MS = 15_000;
/** A refusal closes the socket with this plus its HTTP status, as graphql-ws's own 4401 and 4403 do. */
const REFUSED = 4000;

export function serveWebSockets(services: Services, operations: Operations): SocketEndpoint {
  const protocol = createProtocol(services, operations);
  const server = createSocketServer({ handleProtocols });

  // In place of graphql-ws's own adapter, which writes each client's mistake to the console.
  function serve(socket: WebSocket, request: IncomingMessage): void {
    const fail = (err: unknown): void => {
      if (err instanceof AppError && err.status < 500) {
        socket.close(REFUSED + err.status, err.code);
        return;
      }
      services.log.error({ err }, 'A GraphQL WebSocket failed');
      socket.close(CloseCode.InternalServerError, 'Internal server error');
    };
    const closed = protocol.opened(
      {
        protocol: socket.protocol,
        // Waiting for the write makes a slow client slow its own stream. A failed write closes the socket.
        send: (data) => new Promise((resolve) => socket.send(data, () => resolve())),
        close: (code, reason) => socket.close(code, reason),
        onMessage: (handle) => socket.on('message', (data) => handle(String(data)).catch(fail)),
      },
      request,
    );
    socket.on('error', (err) => services.log.debug({ err }, 'A GraphQL WebSocket broke'));
    socket.once('close', (code, reason) => closed(code, String(reason)).catch(fail));
    dropWhenSilent(socket);
  }

  return {
    upgrade: (request, socket, head) => server.handleUpgrade(request, socket, head, serve),
    close: () => closeSocketServer(server),
  };
}

function createProtocol(services: Services, operations: Operations): Server<IncomingMessage> {
  const contextOf = (request: IncomingMessage, params: ConnectionParams): Context =>
    withConnectionParams(createContext(services, request, 'graphql'), params);
  return makeServer<Record<string, unknown> | undefined, IncomingMessage>({
    // Not at the upgrade: a key may come with the first message.
    onConnect: ({ extra: request, connectionParams }) =>
      requireIdentity(contextOf(request, connectionParams), 'graphql'),
    onSubscribe({ extra: request, connectionParams }, _id, payload) {
      const prepared = operations.prepare(payload);
      if ('errors' in prepared) return prepared.errors;
      return { ...prepared.args, contextValue: contextOf(request, connectionParams) };
    },
    onNext(_connection, _id, _payload, _args, { data, errors }) {
      return { data, errors: errors && operations.present(errors).map((error) => error.toJSON()) };
    },
    onError: (_connection, _id, _payload, errors) =>
      operations.present(errors).map((error) => error.toJSON()),
  });
}

/** A peer that vanished sends no close, and its subscriptions would stay for ever. */
function dropWhenSilent(socket: WebSocket): void {
  let answered = true;
  const timer = setInterval(() => {
    if (!answered) return socket.terminate();
    answered = false;
    socket.ping();
  }, PING_INTERVAL_MS).unref();
  socket.on('pong', () => {
    answered = true;
  });
  socket.once('close', () => clearInterval(timer));
}
