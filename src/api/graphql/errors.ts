import { TRPCError } from '@trpc/server';
import { GraphQLError } from 'graphql';
import type { Logger } from 'pino';
import { AppError, badRequest } from '../../domain/errors.js';
import { toAppError } from '../../platform/procedure/index.js';
import { spell } from './arguments.js';
import type { Field } from './shapes.js';

class PresentedError extends GraphQLError {}

interface BadField {
  field: string;
  message: string;
}

class BadArguments extends AppError {
  constructor(
    { code, status, message, details }: AppError,
    readonly fields: BadField[],
  ) {
    super({ code, status, description: message }, message, { details });
  }
}

/** Adds GraphQL's own names to an error whose details name fields of the procedure's input. */
export function withArgumentNames(thrown: unknown, args: Field[]): unknown {
  const error = toAppError(thrown);
  const fields = (error.details as { fields?: BadField[] } | null | undefined)?.fields;
  if (!Array.isArray(fields) || !fields.every((one) => typeof one?.field === 'string')) return thrown;
  const keys = new Set(args.map(({ key }) => key));
  const nameOf = (field: string): string => {
    const path = field.split('.');
    // A variant may lift a nested input to the top.
    const start = path.findIndex((key) => keys.has(key));
    if (start >= 0) return spell(args, path.slice(start)).join('.');
    return field && keys.has('input') ? `input.${field}` : field;
  };
  return new BadArguments(
    error,
    fields.map(({ field, message }) => ({ field: nameOf(field), message })),
  );
}

/** What the caller is told about anything thrown, with the same code as REST would give. */
export function presentError(thrown: unknown, log: Logger): GraphQLError {
  if (thrown instanceof PresentedError) return thrown;
  const located = thrown instanceof GraphQLError ? thrown : undefined;
  const error = classify(thrown, log);
  const { message, code, status, details, retryAfterSeconds } = error;
  const fields = error instanceof BadArguments ? error.fields : undefined;
  return new PresentedError(message, {
    source: located?.source,
    positions: located?.positions,
    path: located?.path,
    extensions: { code, status, details, fields, retry_after_s: retryAfterSeconds },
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
