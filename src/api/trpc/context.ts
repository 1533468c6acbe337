import type { TRPCRequestInfo } from '@trpc/server/http';
import type { FastifyReply } from 'fastify';
import { nameIgnored } from '../../platform/procedure/ignored-input.js';
import type { Context, ProcedureMeta } from '../../platform/procedure/index.js';
import { createHttpContext } from '../context.js';
import { hasBody } from '../http/body.js';
import type { Guards } from '../needs.js';
import { unreadBody } from '../rest/input.js';

const READ_ON_POST = new Set(['batch', 'connectionParams']);
const READ_ON_GET = new Set([...READ_ON_POST, 'input', 'lastEventId', 'Last-Event-Id']);

/** The context of a tRPC request, with what the request holds beside its calls' inputs. */
export async function createTrpcContext(
  guards: Guards,
  { request, raw }: FastifyReply,
  info: TRPCRequestInfo,
): Promise<Context> {
  const ctx = createHttpContext(guards, raw, 'trpc');
  const isGet = request.method === 'GET';
  const read = isGet ? READ_ON_GET : READ_ON_POST;
  ctx.unread = Object.entries(request.query as object).filter(([name]) => !read.has(name));
  if (isGet && hasBody(request.raw)) ctx.unread = ctx.unread.concat(await unreadBody(request.raw));
  // A streamed batch sends its headers before its calls run.
  if (info.accept === 'application/jsonl') {
    for (const { procedure, getRawInput } of info.calls) {
      if (!procedure) continue;
      const { meta, type } = procedure._def;
      nameIgnored({ ctx, type, meta: meta as ProcedureMeta, input: await getRawInput().catch(() => null) });
    }
  }
  return ctx;
}
