import type { AnyTRPCRouter } from '@trpc/server';
import type { FastifyInstance } from 'fastify';
import { printSchema } from 'graphql';
import type { Services } from '../../platform/services.js';
import type { SocketEndpoint } from '../http/upgrade.js';
import { serveHttp } from './http.js';
import { Operations } from './operations.js';
import { buildSchema } from './schema.js';
import { serveWebSockets } from './websocket.js';

export { GRAPHQL_PATH } from './http.js';
export { fieldNameOf } from './names.js';

/** Serves the router as GraphQL over HTTP, and gives the handler for WebSocket upgrades to the same path. */
export function mountGraphql(
  app: FastifyInstance,
  services: Services,
  router: AnyTRPCRouter,
): SocketEndpoint {
  const operations = new Operations(router, services.log);
  app.register(async (scope) => serveHttp(scope, services, operations));
  return serveWebSockets(services, operations);
}

/** The schema in SDL, sorted by name. */
export function printGraphqlSchema(router: AnyTRPCRouter): string {
  return `${printSchema(buildSchema(router))}\n`;
}
