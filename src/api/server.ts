import { setMaxListeners } from 'node:events';
import { maxHeaderSize } from 'node:http';
import type { AnyTRPCRouter } from '@trpc/server';
import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import type { HealthCheck } from '../platform/platform.js';
import { listProcedures } from '../platform/procedure/list.js';
import { TRPC_PATH } from '../platform/procedure/routes.js';
import { GRAPHQL_PATH, mountGraphql } from './graphql/index.js';
import { DEFAULT_BODY_LIMIT } from './http/body.js';
import { createSiteCheck, guardAgainstOtherSites, type SiteCheck } from './http/cross-site.js';
import { refuseBrokenHttp, refuseUnknownRoute, reportRequestError, sendError } from './http/errors.js';
import { admitRequest, admitUnrouted } from './http/identity.js';
import { listenAsConfigured } from './http/listener.js';
import { observeRequests } from './http/observe.js';
import { publicPortOpener } from './http/public-ports.js';
import { addSecurityHeaders } from './http/security-headers.js';
import { routeUpgrades, type SocketEndpoint, WebSocketAwareRequest } from './http/upgrade.js';
import { mountMapFile } from './map-file.js';
import { mountMcp } from './mcp/index.js';
import type { Needs } from './needs.js';
import { mountReference } from './openapi/index.js';
import { mountProbes } from './probes.js';
import { mountRest } from './rest/index.js';
import { mountTeslamate } from './teslamate/index.js';
import { mountTrpcHttp } from './trpc/http.js';
import { createTrpcSocket } from './trpc/websocket.js';
import { mountWebApp, sendPage, wantsPage } from './web.js';

/** Long enough to upload years of history over a home connection. */
const REQUEST_TIMEOUT_MS = 3_600_000;

export interface ServerOptions {
  router: AnyTRPCRouter;
  checks: HealthCheck[];
}

export interface RunningServer {
  url: string;
  port: number;
  /** Lets requests in flight finish, and ends event streams and WebSockets. */
  close(): Promise<void>;
}

/** Serves the router on every transport, at `HOST` and `PORT`, and over built-in HTTPS while that is on. */
export async function startServer(needs: Needs, { router, checks }: ServerOptions): Promise<RunningServer> {
  const procedures = listProcedures(router);
  const checkSite = createSiteCheck(needs.config);
  const stopping = new AbortController();
  // Every open stream listens.
  setMaxListeners(0, stopping.signal);

  const app = createApp(needs, checkSite);
  mountWebApp(app, needs.config);
  mountProbes(app, needs, checks);
  mountReference(app, router);
  mountRest(app, needs, procedures, stopping.signal);
  mountMapFile(app, needs, procedures);
  mountMcp(app, needs);
  mountTeslamate(app, needs, procedures, checks);
  mountTrpcHttp(app, needs, { router, procedures }, stopping.signal);
  const endpoints = new Map<string, SocketEndpoint>([
    [TRPC_PATH, createTrpcSocket(needs, router)],
    [GRAPHQL_PATH, mountGraphql(app, needs, router)],
  ]);
  routeUpgrades(app.server, needs, checkSite, endpoints);
  await app.ready();

  const closeEndpoints = (): Promise<unknown> =>
    Promise.all([...endpoints.values()].map((one) => one.close()));
  const listener = await listenAsConfigured(app.server, needs.config).catch(async (error) => {
    await Promise.all([closeEndpoints(), app.close()]);
    throw error;
  });
  const shutDown = async (): Promise<void> => {
    stopping.abort();
    const goodbyes = closeEndpoints();
    await Promise.all([listener.close(goodbyes), needs.https.ports.stop(goodbyes)]);
    await app.close();
  };
  await needs.https.ports.start(publicPortOpener(app.server, needs)).catch(async (error) => {
    await shutDown();
    throw error;
  });
  let closed: Promise<void> | undefined;
  return { url: listener.url, port: listener.port, close: () => (closed ??= shutDown()) };
}

/** Fastify with what holds for every request: guards, headers, metrics and the shape of errors. */
function createApp(needs: Needs, checkSite: SiteCheck): FastifyInstance {
  const answerFailure = (thrown: unknown, request: FastifyRequest, reply: FastifyReply): void =>
    sendError(reply, reportRequestError(needs.log, thrown, request));
  const app = Fastify({
    http: { IncomingMessage: WebSocketAwareRequest },
    bodyLimit: DEFAULT_BODY_LIMIT,
    requestTimeout: REQUEST_TIMEOUT_MS,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: maxHeaderSize },
    frameworkErrors: (thrown, request, reply) =>
      void admitUnrouted(needs, request.raw).then(
        () => answerFailure(thrown, request, reply),
        (refusal) => answerFailure(refusal, request, reply),
      ),
    clientErrorHandler: refuseBrokenHttp,
  });
  app.setErrorHandler(answerFailure);
  observeRequests(app, needs);
  addSecurityHeaders(app);
  guardAgainstOtherSites(app, needs.config, checkSite);
  app.addHook('onRequest', (request) => admitRequest(needs, request));
  // Not a not-found handler, which would run only after the body was parsed.
  app.addHook('onRequest', (request, reply, done) => {
    if (!request.is404) return done();
    if (!wantsPage(request)) return refuseUnknownRoute(request, reply);
    sendPage(reply, needs.config).catch(done);
  });
  return app;
}
