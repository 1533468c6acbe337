import { TRPCError } from '@trpc/server';
import { GraphQLError } from 'graphql';
import type { Logger } from 'pino';
import { type AppError, badRequest } from '../../domain/errors.js';
import { toAppError } from '../../platform/procedure/index.js';

class PresentedError extends GraphQLError {}

/** What the caller is told about anything thrown, with the same code as REST would give. */
export function presentError(thrown: unknown, log: Logger): GraphQLError {
  if (thrown instanceof PresentedError) return thrown;
  const located = thrown instanceof GraphQLError ? thrown : undefined;
  const { message, code, status, details, retryAfterSeconds } = classify(thrown, log);
  return new PresentedError(message, {
    source: located?.source,
    positions: located?.positions,
    path: located?.path,
    extensions: { code, status, details, retry_after_s: retryAfterSeconds },
  });
}

function classify(thrown: unknown, log: Logger): AppError {
  const cause = thrown instanceof GraphQLError ? (thrown.originalError ?? thrown) : thrown;
  if (thrown instanceof GraphQLError && blamesRequest(thrown, cause)) return badRequest(thrown.message);
  const error = toAppError(cause);
  // A TRPCError has passed the procedure middleware, which logs it.
  if (error.code === 'INTERNAL_ERROR' && !(cause instanceof TRPCError)) {
    log.error({ err: cause }, 'A GraphQL operation failed');
  }
  return error;
}

/** GraphQL's own complaint points into the document, or comes before any field. One about a result does not. */
function blamesRequest(error: GraphQLError, cause: unknown): boolean {
  return cause instanceof GraphQLError && (!error.path || cause.nodes !== undefined);
}
