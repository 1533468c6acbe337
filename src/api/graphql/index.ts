import type { AnyTRPCRouter } from '@trpc/server';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { printSchema } from 'graphql';
import { codeOf, payloadTooLarge } from '../../domain/errors.js';
import { authMode } from '../../platform/config/index.js';
import { API_ROOT } from '../../platform/procedure/routes.js';
import { createHttpContext } from '../context.js';
import { sendError } from '../http/errors.js';
import type { SocketEndpoint } from '../http/upgrade.js';
import type { Guards } from '../needs.js';
import type { Page } from './graphiql.js';
import { MAX_BYTES, TOO_LARGE } from './limits.js';
import { publicRequests } from './public.js';
import { buildSchema } from './schema.js';
import { serveWebSockets } from './websocket.js';
import type { Yoga } from './yoga.js';

export const GRAPHQL_PATH = `${API_ROOT}/graphql`;

/** Needs a plugin scope of its own, since it replaces the body parsers. */
function serveHttp(
  scope: FastifyInstance,
  guards: Guards,
  router: AnyTRPCRouter,
  engine: () => Promise<Yoga>,
): void {
  const isPublic = publicRequests(router);
  const signsIn = (): boolean => authMode(guards.config) === 'login';
  // Loaded on first use: it is 9 MB of source.
  let page: Promise<Page> | undefined;

  async function sendGraphiql(reply: FastifyReply): Promise<FastifyReply> {
    page ??= import('./graphiql.js').then(({ renderPage }) => renderPage());
    const { html, contentSecurityPolicy } = await page;
    return reply
      .header('content-security-policy', contentSecurityPolicy)
      .type('text/html; charset=utf-8')
      .send(html);
  }

  async function sendResult(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const { accept = '*/*', 'content-type': contentType = '' } = request.headers;
    // Handled in this process: the URL only carries the path and the query string.
    const response = await (await engine()).fetch(
      `http://localhost${request.url}`,
      {
        method: request.method,
        headers: { accept, 'content-type': contentType },
        body: request.body as string,
      },
      { ctx: createHttpContext(guards, reply.raw, 'graphql') },
    );
    // Through the reply, so that the headers of the server's hooks stay.
    return reply
      .status(response.status)
      .headers(Object.fromEntries(response.headers))
      .send(await response.text());
  }

  // No form encodings: a page of another site can post those without a preflight.
  scope.removeAllContentTypeParsers();
  scope.addContentTypeParser(
    ['application/json', 'application/graphql'],
    { parseAs: 'string' },
    (_, body, done) => done(null, body),
  );
  scope.setErrorHandler((error, _, reply) => {
    if (codeOf(error) !== 'FST_ERR_CTP_BODY_TOO_LARGE') throw error;
    sendError(reply, payloadTooLarge(TOO_LARGE));
  });
  scope.route({
    method: ['GET', 'POST'],
    url: GRAPHQL_PATH,
    bodyLimit: MAX_BYTES,
    exposeHeadRoute: false,
    // Where people sign in here, only the body tells whether a request needs an identity.
    config: { admission: () => (signsIn() ? null : { transport: 'graphql', label: 'graphql' }) },
    async handler(request, reply) {
      const wantsPage = request.method === 'GET' && request.headers.accept?.includes('text/html');
      if (signsIn()) {
        const ctx = createHttpContext(guards, reply.raw, 'graphql');
        const known = await guards.gate.identify(ctx.request).catch(() => null);
        if (!known && (wantsPage || !isPublic(request))) await guards.gate.admit(ctx, 'graphql');
      }
      return wantsPage ? sendGraphiql(reply) : sendResult(request, reply);
    },
  });
}

/** Serves the router as GraphQL over HTTP, and gives the handler for WebSocket upgrades to the same path. */
export function mountGraphql(app: FastifyInstance, guards: Guards, router: AnyTRPCRouter): SocketEndpoint {
  let yoga: Promise<Yoga> | undefined;
  // Built on first use, so that it adds nothing to the start.
  const engine = (): Promise<Yoga> => {
    yoga ??= import('./yoga.js').then(({ createEngine }) => createEngine(router, guards.log, GRAPHQL_PATH));
    return yoga;
  };
  app.register(async (scope) => serveHttp(scope, guards, router, engine));
  return serveWebSockets(guards, engine);
}

/** The schema in SDL, sorted by name. */
export function printGraphqlSchema(router: AnyTRPCRouter): string {
  return `${printSchema(buildSchema(router))}\n`;
}
