import compress from '@fastify/compress';
import type { FastifyInstance } from 'fastify';
import { notFound } from '../../domain/errors.js';
import { checkHealth } from '../../platform/health.js';
import type { HealthCheck } from '../../platform/platform.js';
import type { ProcedureInfo } from '../../platform/procedure/list.js';
import { TESLAMATE_ROOT } from '../../platform/procedure/routes.js';
import { leaveBodiesUnread } from '../http/body.js';
import { reportRequestError, retryHeaders } from '../http/errors.js';
import { requireIdentity } from '../http/identity.js';
import type { Needs } from '../needs.js';
import { Calls } from './calls.js';
import { contextOf } from './credentials.js';
import { addCommands, addReads, type CallsOf } from './routes.js';

/** The release of TeslaMateApi whose replies these are. */
const API_VERSION = '1.25.0';

/** TeslaMateApi's routes, for the apps that were made for it. Each maps procedures, and so passes the gate. */
export function mountTeslamate(
  app: FastifyInstance,
  needs: Needs,
  procedures: ProcedureInfo[],
  checks: HealthCheck[],
): void {
  const byPath = new Map(procedures.map((procedure) => [procedure.path, procedure]));
  const callsOf: CallsOf = (request) => new Calls(byPath, contextOf(needs, request));

  async function withIdentity(scope: FastifyInstance): Promise<void> {
    scope.addHook('onRequest', (request) => requireIdentity(contextOf(needs, request), 'teslamateApi'));
    addReads(scope, needs, callsOf);
    addCommands(scope, callsOf);
    // A route, so that no path here falls to the web app.
    scope.all('/*', (_request, reply) =>
      reply.code(404).send({ code: 'PAGE_NOT_FOUND', message: 'Page not found' }),
    );
  }

  async function whileOn(scope: FastifyInstance): Promise<void> {
    scope.addHook('onRequest', async (_request, reply) => {
      if (!needs.config.TESLAMATE_API_ENABLED)
        throw notFound("TeslaMate's phone apps are turned off. An admin can turn them on in Settings.");
      reply.header('api-version', API_VERSION);
    });
    leaveBodiesUnread(scope);
    answerErrors(scope, needs);
    await scope.register(compress, { encodings: ['gzip'], threshold: 0, globalDecompression: false });
    addProbes(scope, needs, checks);
    await scope.register(withIdentity);
  }

  app.register(whileOn, { prefix: TESLAMATE_ROOT });
}

/** A read that finds nothing, or is badly put, is a 200 there. Refusals and failures keep their status. */
function answerErrors(scope: FastifyInstance, { log }: Needs): void {
  scope.setErrorHandler((thrown, request, reply) => {
    const error = reportRequestError(log, thrown, request);
    const isMiss = request.method === 'GET' && error.status === 400;
    if (error.status === 401) reply.header('www-authenticate', 'Basic realm="Voltrail"');
    return reply
      .code(isMiss ? 200 : error.status)
      .headers(retryHeaders(error))
      .send({ error: error.message });
  });
}

/** Like the server's own, they need no identity. */
function addProbes(scope: FastifyInstance, { clock }: Needs, checks: HealthCheck[]): void {
  scope.get('/api/healthz', async () => ({ status: 'OK' }));
  scope.get('/api/readyz', async (_request, reply) => {
    const isReady = (await checkHealth(checks, clock)).every(({ fault }) => fault === null);
    reply.code(isReady ? 200 : 503);
    return isReady ? { status: 'OK' } : { error: 'Service Unavailable' };
  });
}
