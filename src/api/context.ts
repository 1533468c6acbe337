import type { IncomingMessage, ServerResponse } from 'node:http';
import { TLSSocket } from 'node:tls';
import type { Context, RequestInfo } from '../platform/procedure/index.js';
import type { Guards } from './needs.js';

export type ConnectionParams = Readonly<Record<string, unknown>> | null | undefined;

/** Only credentials that prove themselves. The identity header is the proxy's word, never the client's. */
const CREDENTIALS = new Set(['authorization', 'x-sudo-token']);

/** A browser cannot set headers on a WebSocket, so these parameters replace the headers of the same name. */
function withConnectionParams(request: RequestInfo, params: NonNullable<ConnectionParams>): RequestInfo {
  const given = new Map<string, string>();
  for (const [name, value] of Object.entries(params)) {
    if (typeof value === 'string' && CREDENTIALS.has(name.toLowerCase()))
      given.set(name.toLowerCase(), value);
  }
  const { headers, rawHeaders } = request;
  const others = rawHeaders.filter(
    (_, index) => !given.has(rawHeaders[index - (index % 2)]?.toLowerCase() ?? ''),
  );
  return {
    ...request,
    headers: { ...headers, ...Object.fromEntries(given) },
    rawHeaders: [...others, ...[...given].flat()],
  };
}

/** The context of one HTTP request, or of a WebSocket, whose request is its upgrade. */
export function createContext(
  { gate, config, log }: Guards,
  { headers, rawHeaders, socket }: IncomingMessage,
  transport: RequestInfo['transport'],
  params?: ConnectionParams,
): Context {
  const encrypted = socket instanceof TLSSocket;
  const request = { transport, remoteAddress: socket.remoteAddress ?? '', encrypted, headers, rawHeaders };
  return { gate, config, log, request: params ? withConnectionParams(request, params) : request };
}

/** As `createContext`, for a call that may set a cookie on its reply. */
export function createHttpContext(
  guards: Guards,
  response: ServerResponse,
  transport: RequestInfo['transport'],
): Context {
  return { ...createContext(guards, response.req, transport), response };
}
