import { STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { TRPCError } from '@trpc/server';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import { AppError, badRequest, codeOf, defineError, messageOf, notFound } from '../../domain/errors.js';
import { toAppError } from '../../platform/procedure/index.js';
import { bodyTooLarge } from './body.js';

const methodNotAllowed = defineError('METHOD_NOT_ALLOWED', 405, 'The path does not take this method.');
const requestTimeout = defineError('REQUEST_TIMEOUT', 408, 'The request took too long to arrive.');
const headersTooLarge = defineError(
  'HEADERS_TOO_LARGE',
  431,
  'The URL and headers together are over the limit of 16 KB.',
);

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;

export function errorBody({ message, code, details, relayed }: AppError): object {
  return { error: message, ...relayed, code, details };
}

/** What the caller may be told. Logs an unexpected failure, unless the procedure builder already has. */
export function reportError(log: Logger, thrown: unknown, route: string | undefined): AppError {
  const error = toAppError(thrown);
  const logged = thrown instanceof TRPCError && thrown.cause instanceof AppError;
  if (error.code === 'INTERNAL_ERROR' && !logged) log.error({ err: error.cause, route }, 'A request failed');
  return error;
}

/** As `reportError`, and also reads Fastify's own refusals. */
export function reportRequestError(log: Logger, thrown: unknown, request: FastifyRequest): AppError {
  const code = codeOf(thrown);
  if (code === 'FST_ERR_CTP_BODY_TOO_LARGE') return bodyTooLarge(request.routeOptions.bodyLimit);
  if (code === 'FST_ERR_BAD_URL') return badRequest('The URL has a malformed percent escape.');
  if (code?.startsWith('FST_ERR_CTP_')) return badRequest(messageOf(thrown));
  return reportError(log, thrown, request.routeOptions.url);
}

export function sendError(reply: FastifyReply, error: AppError, body: object = errorBody(error)): void {
  reply.code(error.status).headers(retryHeaders(error)).type('application/json').send(body);
}

export function retryHeaders({ retryAfterSeconds }: AppError): Record<string, string> {
  return retryAfterSeconds === undefined ? {} : { 'retry-after': String(Math.ceil(retryAfterSeconds)) };
}

/** Throws 405 when the path has other methods, and otherwise 404. */
export function refuseUnknownRoute({ server, method, url }: FastifyRequest, reply: FastifyReply): never {
  const path = pathOf(url);
  const allowed = METHODS.filter((other) => server.findRoute({ method: other, url: path })).join(', ');
  if (!allowed) throw notFound(`There is no route ${method} ${path}.`);
  reply.header('allow', allowed);
  throw methodNotAllowed(`${path} takes ${allowed}, not ${method}.`);
}

export function pathOf(url: string): string {
  return url.split('?', 1)[0] as string;
}

/** Answers and closes a connection that has no response object: a refused upgrade, or broken HTTP. */
export function refuseConnection(socket: Duplex, error: AppError): void {
  const body = JSON.stringify(errorBody(error));
  const head = [
    `HTTP/1.1 ${error.status} ${STATUS_CODES[error.status]}`,
    'Connection: close',
    ...Object.entries(retryHeaders(error)).map(([name, value]) => `${name}: ${value}`),
    'Content-Type: application/json; charset=utf-8',
    `Content-Length: ${Buffer.byteLength(body)}`,
  ];
  socket.end(`${head.join('\r\n')}\r\n\r\n${body}`, () => socket.destroy());
}

export function refuseBrokenHttp(cause: Error, socket: Duplex): void {
  const code = codeOf(cause);
  if (!socket.writable || code === 'ECONNRESET') socket.destroy();
  else if (code === 'HPE_HEADER_OVERFLOW') refuseConnection(socket, headersTooLarge());
  else if (code === 'ERR_HTTP_REQUEST_TIMEOUT') refuseConnection(socket, requestTimeout());
  else refuseConnection(socket, badRequest(`The request is not valid HTTP. ${cause.message}`));
}
