import type { AnyTRPCRouter } from '@trpc/server';
import type { FastifyInstance } from 'fastify';
import { printSchema } from 'graphql';
import type { SocketEndpoint } from '../http/upgrade.js';
import type { Guards } from '../needs.js';
import { GRAPHQL_PATH, serveHttp } from './http.js';
import { buildSchema } from './schema.js';
import { serveWebSockets } from './websocket.js';
import type { Yoga } from './yoga.js';

export { GRAPHQL_PATH } from './http.js';
export { fieldNameOf } from './names.js';

/** Serves the router as GraphQL over HTTP, and gives the handler for WebSocket upgrades to the same path. */
export function mountGraphql(app: FastifyInstance, guards: Guards, router: AnyTRPCRouter): SocketEndpoint {
  let yoga: Promise<Yoga> | undefined;
  // Built on first use, so that it adds nothing to the start.
  const engine = (): Promise<Yoga> => {
    yoga ??= import('./yoga.js').then(({ createEngine }) => createEngine(router, guards.log, GRAPHQL_PATH));
    return yoga;
  };
  app.register(async (scope) => serveHttp(scope, guards, engine));
  return serveWebSockets(guards, engine);
}

/** The schema in SDL, sorted by name. */
export function printGraphqlSchema(router: AnyTRPCRouter): string {
  return `${printSchema(buildSchema(router))}\n`;
}
