import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { pipeline, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { parseJson } from '../../domain/json.js';
import { isObject } from '../../domain/signals/index.js';
import type { Certificate } from './certificate.js';

export interface Call {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  /** Null when the body is empty, or is not what its Content-Type says. */
  body: Record<string, unknown> | null;
  text: string;
  format: 'json' | 'form' | 'other';
}

export interface Answer {
  status: number;
  /** A string or a stream goes out as it is, anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

export interface Host {
  url: string;
  close(): Promise<void>;
}

/** Thrown to end a call early with this answer. */
export class Rejection extends Error {
  constructor(readonly answer: Answer) {
    super(`HTTP ${answer.status}`);
  }
}

export function success(response: unknown, beside: object = {}): Answer {
  return { status: 200, body: { response, ...beside } };
}

export function failure(status: number, error: string, headers?: Record<string, string>): Rejection {
  return new Rejection({ status, headers, body: { response: null, error, error_description: '' } });
}

/** Serves on a free loopback port. A null from `handle` leaves the caller waiting. */
export async function serve(
  handle: (call: Call) => Promise<Answer | null>,
  tls?: Certificate,
): Promise<Host> {
  const listener = (request: IncomingMessage, response: ServerResponse): void => {
    readCall(request)
      .then(handle)
      .then((answer) => answer && send(response, answer))
      .catch((error: unknown) => send(response, { status: 500, body: { error: `simulator: ${error}` } }));
  };
  const server = tls ? createTlsServer(tls, listener) : createServer(listener);
  // Closing an idle connection would race with the client's next request.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `${tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function readCall(request: IncomingMessage): Promise<Call> {
  const { method = 'GET', url = '/', headers } = request;
  const text = (await buffer(request)).toString();
  const type = headers['content-type']?.split(';')[0];
  const format =
    type === 'application/json' ? 'json' : type === 'application/x-www-form-urlencoded' ? 'form' : 'other';
  const parsed = format === 'form' ? Object.fromEntries(new URLSearchParams(text)) : parseJson(text);
  const body = format !== 'other' && isObject(parsed) ? parsed : null;
  return { method, url: new URL(url, 'http://simulator.invalid'), headers, body, text, format };
}

function send(response: ServerResponse, { status, body = '', headers }: Answer): void {
  if (body instanceof Readable) {
    response.writeHead(status, headers).flushHeaders();
    // A caller that hangs up is no fault.
    pipeline(body, response, () => {});
    return;
  }
  const isText = typeof body === 'string';
  const text = isText ? body : toJson(body);
  response.setHeader('content-type', isText ? 'text/html' : 'application/json');
  response.writeHead(status, headers).end(text);
}

/** Writes a bigint as a bare number, as Tesla writes its ids. */
function toJson(body: unknown): string {
  return JSON.stringify(body, (_key, value: unknown) =>
    typeof value === 'bigint' ? `\0${value}` : value,
  ).replace(/"\\u0000(\d+)"/g, '$1');
}

export function positiveInteger(query: URLSearchParams, name: string, fallback: number): number {
  const value = Number(query.get(name) ?? fallback);
  if (!Number.isInteger(value) || value < 1) throw failure(400, `invalid ${name}`);
  return value;
}
