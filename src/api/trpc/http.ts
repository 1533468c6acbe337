import { type AnyTRPCRouter, getTRPCErrorShape } from '@trpc/server';
import { fastifyRequestHandler } from '@trpc/server/adapters/fastify';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { type Context, toAppError, toTrpcError } from '../../platform/procedure/index.js';
import type { ProcedureInfo } from '../../platform/procedure/list.js';
import { TRPC_PATH } from '../../platform/procedure/routes.js';
import { bodyLimitOf, leaveBodiesUnread, readBody } from '../http/body.js';
import { reportError, reportRequestError, retryHeaders, sendError } from '../http/errors.js';
import type { Admission } from '../http/identity.js';
import { nextTrpcLink, takesCursor } from '../http/next-link.js';
import { whileOpen } from '../http/streams.js';
import type { Guards } from '../needs.js';
import { createTrpcContext } from './context.js';

/** Single calls, batches and SSE subscriptions. Streams end when `stopping` aborts. */
export function mountTrpcHttp(
  app: FastifyInstance,
  guards: Guards,
  { router, procedures }: { router: AnyTRPCRouter; procedures: ProcedureInfo[] },
  stopping: AbortSignal,
): void {
  const byPath = new Map(procedures.map((procedure) => [procedure.path, procedure]));
  const calledBy = ({ params }: FastifyRequest): (ProcedureInfo | undefined)[] =>
    (params as { '*': string })['*'].split(',').map((name) => byPath.get(name));

  /** A batch is open to anyone only when each of its calls is. */
  function admission(request: FastifyRequest): Admission | null {
    const guarded = calledBy(request).filter((procedure) => procedure?.meta.access.who !== 'anyone');
    return guarded.length === 0
      ? null
      : { transport: 'trpc', label: guarded[0]?.path ?? 'unknown procedure' };
  }

  app.register(async (scope) => {
    leaveBodiesUnread(scope);

    // tRPC clients read only tRPC's envelope, also for what is refused before any procedure runs.
    scope.setErrorHandler((thrown, request, reply) => {
      const error = reportRequestError(guards.log, thrown, request);
      const call = { type: 'unknown', path: undefined, input: undefined, ctx: undefined } as const;
      const shape = getTRPCErrorShape({ ...call, config: router._def._config, error: toTrpcError(error) });
      sendError(reply, error, { error: shape });
    });

    scope.route<{ Params: { '*': string } }>({
      method: ['GET', 'POST'],
      url: `${TRPC_PATH}/*`,
      exposeHeadRoute: false,
      config: { admission },
      async handler(request, reply) {
        const path = request.params['*'];
        const called = calledBy(request);
        if (request.method === 'POST') {
          // The smallest limit, so that no procedure borrows another's by sharing its batch.
          const limit = Math.min(...called.map((procedure) => bodyLimitOf(procedure?.meta)));
          request.body = (await readBody(request.raw, limit)) || '{}';
        }
        if (called.some((procedure) => procedure?.type === 'subscription')) {
          // Cut, not ended: a client takes the end of the stream as final, but reconnects after a cut.
          whileOpen(reply.raw, stopping).addEventListener('abort', () => {
            if (stopping.aborted) reply.raw.destroy();
          });
        }
        // One header cannot speak for several calls.
        const page: Context['page'] = called.length === 1 && takesCursor(called[0]) ? {} : undefined;
        await fastifyRequestHandler({
          router,
          path,
          req: request,
          res: reply,
          createContext: async ({ info }) =>
            Object.assign(await createTrpcContext(guards, reply, info), { page }),
          responseMeta: ({ errors }) => ({
            headers: Object.assign(
              page?.next ? { link: nextTrpcLink(request.url, page.next) } : {},
              ...errors.map(toAppError).map(retryHeaders),
            ),
          }),
          onError: (failure) => void reportError(guards.log, failure.error, failure.path),
        });
      },
    });
  });
}
