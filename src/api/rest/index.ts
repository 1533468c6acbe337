import type { FastifyInstance, FastifyRequest, RouteHandlerMethod } from 'fastify';
import type { ProcedureInfo } from '../../platform/procedure/list.js';
import { preferenceOf } from '../../platform/procedure/preferences.js';
import { API_ROOT, type ParsedRoute, replaceParameters, routesOf } from '../../platform/procedure/routes.js';
import { createHttpContext } from '../context.js';
import { hasBody, leaveBodiesUnread, uploadLimitOf } from '../http/body.js';
import { reportRequestError } from '../http/errors.js';
import type { Admission } from '../http/identity.js';
import { nextRestLink, takesCursor } from '../http/next-link.js';
import { whileOpen } from '../http/streams.js';
import type { Needs } from '../needs.js';
import { sendAttachment, uploadedBytes } from './files.js';
import { readInput } from './input.js';
import { sendEvents } from './sse.js';

/** Serves each procedure at its route and aliases. Streams end when `stopping` aborts. */
export function mountRest(
  app: FastifyInstance,
  needs: Needs,
  procedures: ProcedureInfo[],
  stopping: AbortSignal,
): void {
  app.register(async (scope) => {
    leaveBodiesUnread(scope);
    for (const procedure of procedures) {
      for (const route of routesOf(procedure.meta)) {
        scope.route({
          method: route.method,
          url: API_ROOT + replaceParameters(route.path, (name) => `:${name}`),
          // HEAD must neither open a stream nor change anything.
          exposeHeadRoute: procedure.type === 'query',
          config: { admission: (request) => admissionOf(procedure, request) },
          handler: handlerOf(needs, procedure, route, stopping),
        });
      }
    }
  });
}

/** A GET with no escapes and no body has nothing to read or refuse before the gate, and is spared a second check. */
function admissionOf({ path, meta }: ProcedureInfo, { method, url, raw }: FastifyRequest): Admission | null {
  const reachesGate = method === 'GET' && !url.includes('%') && !hasBody(raw);
  return reachesGate || meta.access.who === 'anyone' ? null : { transport: 'rest', label: path };
}

function handlerOf(
  needs: Needs,
  procedure: ProcedureInfo,
  route: ParsedRoute,
  stopping: AbortSignal,
): RouteHandlerMethod {
  const { status = 200, transfer, feature, returnsTo } = procedure.meta;
  const streams = procedure.type === 'subscription';
  return async (request, reply) => {
    const context = createHttpContext(needs, reply.raw, 'rest');
    if (takesCursor(procedure)) context.page = {};
    if (transfer === 'download') context.transfer = {};
    if (transfer === 'upload')
      context.transfer = { incoming: uploadedBytes(request.raw, uploadLimitOf(procedure.meta)) };
    // A stream ends when its client leaves, and so does a call to a model, which is paid for.
    const signal = streams || feature ? whileOpen(reply.raw, stopping) : undefined;
    const call = async (): Promise<unknown> =>
      procedure.call(context, await readInput(context, request, procedure, route), signal);
    if (returnsTo && request.headers.accept?.includes('text/html')) {
      const outcome = await call().then(
        () => 'ok',
        (thrown) => reportRequestError(needs.log, thrown, request).outcome,
      );
      return reply.redirect(`${returnsTo}?${new URLSearchParams({ outcome })}`, 303);
    }
    const output = await call();
    if (streams && signal) return sendEvents(needs, reply, output as AsyncIterable<object>, signal);
    if (context.transfer?.outgoing) return sendAttachment(reply, context.transfer.outgoing);
    if (status === 302 && preferenceOf(request.headers, 'return') !== 'representation')
      return reply.redirect((output as { url: string }).url);
    if (context.page?.next) reply.header('link', nextRestLink(request.url, context.page.next));
    // Serialized here, because Fastify would send a string as it is.
    reply.code(status === 302 ? 200 : status).type('application/json');
    return JSON.stringify(output ?? null);
  };
}
