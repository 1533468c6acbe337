import type { FastifyInstance, FastifyRequest, RouteHandlerMethod } from 'fastify';
import type { ProcedureInfo } from '../../platform/procedure/list.js';
import { API_ROOT, type ParsedRoute, replaceParameters, routesOf } from '../../platform/procedure/routes.js';
import { createContext } from '../context.js';
import { leaveBodiesUnread, uploadLimitOf } from '../http/body.js';
import type { Admission } from '../http/identity.js';
import { whileOpen } from '../http/streams.js';
import type { Guards, Needs } from '../needs.js';
import { sendAttachment, uploadedBytes } from './files.js';
import { readInput } from './input.js';
import { sendEvents } from './sse.js';

/** Serves each procedure at its route and aliases. Streams end when `stopping` aborts. */
export function mountRest(
  app: FastifyInstance,
  needs: Guards & Needs<'clock'>,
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
          handler:
            procedure.type === 'subscription'
              ? streamHandler(needs, procedure, route, stopping)
              : callHandler(needs, procedure, route, stopping),
        });
      }
    }
  });
}

/** A GET with no escapes has nothing to read or refuse before the gate, and is spared a second check. */
function admissionOf({ path, meta }: ProcedureInfo, { method, url }: FastifyRequest): Admission | null {
  const reachesGate = method === 'GET' && !url.includes('%');
  return reachesGate || meta.access.who === 'anyone' ? null : { transport: 'rest', label: path };
}

function callHandler(
  needs: Guards & Needs<'clock'>,
  procedure: ProcedureInfo,
  route: ParsedRoute,
  stopping: AbortSignal,
): RouteHandlerMethod {
  const { status = 200, transfer, feature } = procedure.meta;
  return async (request, reply) => {
    const context = createContext(needs, request.raw, 'rest');
    if (transfer === 'download') context.transfer = {};
    if (transfer === 'upload')
      context.transfer = { incoming: uploadedBytes(request.raw, uploadLimitOf(procedure.meta)) };
    // A call to a model is paid for, so it ends when its client leaves.
    const signal = feature && whileOpen(reply.raw, stopping);
    const output = await procedure.call(context, await readInput(request, procedure, route), signal);
    if (context.transfer?.outgoing) return sendAttachment(reply, context.transfer.outgoing);
    if (status === 302) return reply.redirect((output as { url: string }).url);
    // Serialized here, because Fastify would send a string as it is.
    reply.code(status).type('application/json');
    return JSON.stringify(output ?? null);
  };
}

function streamHandler(
  needs: Guards & Needs<'clock'>,
  procedure: ProcedureInfo,
  route: ParsedRoute,
  stopping: AbortSignal,
): RouteHandlerMethod {
  return async (request, reply) => {
    const context = createContext(needs, request.raw, 'rest');
    const signal = whileOpen(reply.raw, stopping);
    const events = await procedure.call(context, await readInput(request, procedure, route), signal);
    await sendEvents(needs, reply, events as AsyncIterable<object>, signal);
  };
}
