import Fastify from 'fastify';
import type { FormattedExecutionResult } from 'graphql';
import { createClient } from 'graphql-ws';
import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { GRAPHQL_PATH, mountGraphql } from '../../../src/api/graphql/index.js';
import { parseConfig } from '../../../src/platform/config/index.js';
import type { RequestInfo } from '../../../src/platform/procedure/index.js';
import { admitAll } from '../fake-gate.js';
import { createFleet } from './fleet.js';

type Variables = Record<string, unknown>;

/** The test fleet on a real server that stops with the test. */
export async function startServer() {
  const fleet = createFleet();
  const logged: string[] = [];
  const requests: RequestInfo[] = [];
  const gate = admitAll((call) => requests.push(call.ctx.request));
  const log = pino({}, { write: (line) => logged.push(line) });
  const app = Fastify({ forceCloseConnections: true });
  app.addHook('onRequest', async (_, reply) => {
    reply.header('x-from-hook', 'kept').header('content-security-policy', "default-src 'self'");
  });
  const graphql = mountGraphql(app, { config: parseConfig({}), gate, log }, fleet.api);
  app.server.on('upgrade', graphql.upgrade);
  const url = (await app.listen({ port: 0, host: '127.0.0.1' })) + GRAPHQL_PATH;
  onTestFinished(async () => {
    await graphql.close();
    await app.close();
  });

  const post = (body: string, headers = {}) =>
    fetch(url, { method: 'POST', headers: { 'content-type': 'application/json', ...headers }, body });

  function connect(connectionParams?: Variables, headers = {}) {
    class Socket extends WebSocket {
      constructor(address: string, protocol: string) {
        super(address, protocol, { headers });
      }
    }
    const client = createClient({
      url: url.replace('http', 'ws'),
      webSocketImpl: Socket,
      connectionParams,
      retryAttempts: 0,
      lazyCloseTimeout: 60_000,
    });
    onTestFinished(() => client.terminate());
    return client;
  }

  const ask = {
    http: async (query: string, variables?: Variables) =>
      (await (await post(JSON.stringify({ query, variables }))).json()) as FormattedExecutionResult,
    async websocket(query: string, variables?: Variables): Promise<FormattedExecutionResult> {
      try {
        return (await connect().iterate({ query, variables }).next()).value;
      } catch (errors) {
        if (!Array.isArray(errors)) throw errors;
        return { errors };
      }
    },
  };
  return { ...fleet, url, graphql, logged, requests, post, connect, ask };
}
