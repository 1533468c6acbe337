import type { IncomingMessage } from 'node:http';
import type { GraphQLError, GraphQLFormattedError } from 'graphql';
import { CloseCode, handleProtocols, makeServer, type Server } from 'graphql-ws';
import type { WebSocket } from 'ws';
import { AppError } from '../../domain/errors.js';
import { createContext } from '../context.js';
import { requireIdentity } from '../http/identity.js';
import type { SocketEndpoint } from '../http/upgrade.js';
import { closeSocketServer, createSocketServer } from '../http/upgrade.js';
import type { Guards } from '../needs.js';
import { presentError } from './errors.js';
import { checkOperation } from './limits.js';
import type { Yoga } from './yoga.js';

const PING_INTERVAL_MS = 15_000;
/** A refusal closes the socket with this plus its HTTP status, as graphql-ws's own 4401 and 4403 do. */
const REFUSED = 4000;

export function serveWebSockets(guards: Guards, engine: () => Promise<Yoga>): SocketEndpoint {
  const protocol = createProtocol(guards, engine);
  const server = createSocketServer({ handleProtocols });

  // In place of graphql-ws's own adapter, which writes each client's mistake to the console.
  function serve(socket: WebSocket, request: IncomingMessage): void {
    const fail = (err: unknown): void => {
      if (err instanceof AppError && err.status < 500) {
        socket.close(REFUSED + err.status, err.code);
        return;
      }
      guards.log.error({ err }, 'A GraphQL WebSocket failed');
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
    socket.on('error', (err) => guards.log.debug({ err }, 'A GraphQL WebSocket broke'));
    socket.once('close', (code, reason) => closed(code, String(reason)).catch(fail));
    dropWhenSilent(socket);
  }

  return {
    upgrade: (request, socket, head) => server.handleUpgrade(request, socket, head, serve),
    close: () => closeSocketServer(server),
  };
}

function createProtocol(guards: Guards, engine: () => Promise<Yoga>): Server<IncomingMessage> {
  const present = (errors: readonly GraphQLError[]): GraphQLFormattedError[] =>
    errors.map((error) => presentError(error, guards.log).toJSON());
  return makeServer<Record<string, unknown> | undefined, IncomingMessage>({
    // Not at the upgrade: a key may come with the first message.
    onConnect: ({ extra: request, connectionParams }) =>
      requireIdentity(createContext(guards, request, 'graphql', connectionParams), 'graphql'),
    async onSubscribe({ extra: request, connectionParams }, _id, { query, operationName, variables }) {
      const contextValue = { ctx: createContext(guards, request, 'graphql', connectionParams) };
      const { schema, parse, validate } = (await engine()).getEnveloped(contextValue);
      try {
        const args = {
          schema,
          document: parse(query),
          operationName,
          variableValues: variables,
          contextValue,
        };
        const errors = validate(schema, args.document);
        if (errors.length > 0) return errors;
        checkOperation(args);
        return args;
      } catch (thrown) {
        const errors = thrown instanceof AggregateError ? thrown.errors : [thrown];
        return errors.map((error) => presentError(error, guards.log));
      }
    },
    onNext: (_connection, _id, _payload, _args, { data, errors }) => ({
      data,
      errors: errors && present(errors),
    }),
    onError: (_connection, _id, _payload, errors) => present(errors),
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
