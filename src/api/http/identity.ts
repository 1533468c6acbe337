import type { IncomingMessage } from 'node:http';
import type { FastifyRequest } from 'fastify';
import { isOpenMode } from '../../features/accounts/index.js';
import type { Context, RequestInfo } from '../../platform/procedure/index.js';
import { API_ROOT } from '../../platform/procedure/routes.js';
import { createContext } from '../context.js';
import type { Guards } from '../needs.js';
import { pathOf } from './errors.js';

/** How a route's request is checked for an identity, before its body is read. */
export interface Admission {
  transport: RequestInfo['transport'];
  /** What the audit log calls a refusal. Never the URL, which may hold a token. */
  label: string;
}

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Null leaves the request to its procedure's own rule. Without this, a route of the API needs an identity. */
    admission?: (request: FastifyRequest) => Admission | null;
  }
}

/** Outside open mode, throws unless the request has an identity. */
export async function requireIdentity(ctx: Context, label: string): Promise<void> {
  if (!isOpenMode(ctx.config)) await ctx.gate.admit(ctx, label);
}

export async function admitRequest(guards: Guards, request: FastifyRequest): Promise<void> {
  if (isOpenMode(guards.config)) return;
  // The matched route, because the router decodes percent escapes that the URL still has.
  const { url, config } = request.routeOptions;
  if (url === undefined) return admitUnrouted(guards, request.raw);
  if (!isInApi(url)) return;
  const admission = config.admission
    ? config.admission(request)
    : { transport: 'rest' as const, label: `${request.method} ${url}` };
  if (admission)
    await requireIdentity(createContext(guards, request.raw, admission.transport), admission.label);
}

/** So that a stranger cannot tell which routes exist. */
export async function admitUnrouted(guards: Guards, request: IncomingMessage): Promise<void> {
  if (isInApi(pathOf(request.url ?? '')))
    await requireIdentity(createContext(guards, request, 'rest'), 'unknown route');
}

function isInApi(path: string): boolean {
  return path === API_ROOT || path.startsWith(`${API_ROOT}/`);
}
