import type { Context } from '../../platform/procedure/index.js';

export type ConnectionParams = Readonly<Record<string, unknown>> | null | undefined;

/** Only credentials that prove themselves. The identity header is the proxy's word, never the client's. */
const CREDENTIALS = new Set(['authorization', 'x-sudo-token']);

/** A browser cannot set headers on a WebSocket, so these parameters replace the headers of the same name. */
export function withConnectionParams(ctx: Context, params: ConnectionParams): Context {
  const given = new Map<string, string>();
  for (const [name, value] of Object.entries(params ?? {})) {
    if (typeof value === 'string' && CREDENTIALS.has(name.toLowerCase()))
      given.set(name.toLowerCase(), value);
  }
  const { headers, rawHeaders } = ctx.request;
  const others = rawHeaders.filter(
    (_, index) => !given.has(rawHeaders[index - (index % 2)]?.toLowerCase() ?? ''),
  );
  const request = {
    ...ctx.request,
    headers: { ...headers, ...Object.fromEntries(given) },
    rawHeaders: [...others, ...[...given].flat()],
  };
  return { ...ctx, request };
}
