import { type TRPC_ERROR_CODE_KEY, TRPCError } from '@trpc/server';
import { ZodError } from 'zod';
import {
  AppError,
  badRequest,
  databaseUnavailable,
  internalError,
  notFound,
  payloadTooLarge,
} from '../../domain/errors.js';
import { isConnectionFailure } from '../database/failures.js';

const TRPC_CODES: Record<number, TRPC_ERROR_CODE_KEY> = {
  400: 'BAD_REQUEST',
  401: 'UNAUTHORIZED',
  402: 'PAYMENT_REQUIRED',
  403: 'FORBIDDEN',
  404: 'NOT_FOUND',
  409: 'CONFLICT',
  410: 'PRECONDITION_FAILED',
  412: 'PRECONDITION_FAILED',
  413: 'PAYLOAD_TOO_LARGE',
  422: 'UNPROCESSABLE_CONTENT',
  429: 'TOO_MANY_REQUESTS',
  501: 'NOT_IMPLEMENTED',
  502: 'BAD_GATEWAY',
  503: 'SERVICE_UNAVAILABLE',
  504: 'GATEWAY_TIMEOUT',
};

const ISSUES_SHOWN = 5;

/** A 400 that names each bad field, in its message and in `details.fields`. */
export function badFields(fields: { field: string; message: string }[]): AppError {
  const text = fields.map(({ field, message }) => (field ? `${field}: ${message}` : message)).join('; ');
  return badRequest(text, { details: { fields } });
}

export const badField = (field: string, message: string): AppError => badFields([{ field, message }]);

export function invalidInput({ issues }: ZodError, prefix: PropertyKey[] = []): AppError {
  const shown = issues.slice(0, ISSUES_SHOWN);
  return badFields(shown.map(({ path, message }) => ({ field: [...prefix, ...path].join('.'), message })));
}

/** What the caller may be told about anything thrown. An unexpected error keeps its cause for the log only. */
export function toAppError(error: unknown): AppError {
  if (error instanceof AppError) return error;
  if (!(error instanceof TRPCError)) {
    return (isConnectionFailure(error) ? databaseUnavailable : internalError)(undefined, { cause: error });
  }
  if (error.cause instanceof AppError || error.code === 'INTERNAL_SERVER_ERROR') {
    return toAppError(error.cause ?? new Error(error.message));
  }
  if (error.cause instanceof ZodError) return invalidInput(error.cause);
  if (error.code === 'NOT_FOUND') return notFound(error.message);
  if (error.code === 'PAYLOAD_TOO_LARGE') return payloadTooLarge(error.message);
  return badRequest(error.message);
}

export function toTrpcError(error: AppError): TRPCError {
  const code = TRPC_CODES[error.status] ?? 'INTERNAL_SERVER_ERROR';
  return new TRPCError({ code, message: error.message, cause: error });
}
