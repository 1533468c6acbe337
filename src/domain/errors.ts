export interface ErrorKind {
  /** Stable: programs match on it. */
  readonly code: string;
  readonly status: number;
  readonly description: string;
}

export interface AppErrorOptions {
  details?: unknown;
  /** Another service's answer, whose members REST sends beside our own. */
  relayed?: object;
  retryAfterSeconds?: number;
  /** What a route with `returnsTo` tells its page, where the code alone would say too little. */
  outcome?: string;
  cause?: unknown;
}

/** An error whose message is meant for the caller. Every transport maps it once, at its edge. */
export class AppError extends Error {
  readonly code: string;
  readonly status: number;
  readonly details: unknown;
  readonly relayed: object | undefined;
  readonly retryAfterSeconds: number | undefined;
  readonly outcome: string;

  constructor(kind: ErrorKind, message: string, options: AppErrorOptions = {}) {
    super(message, { cause: options.cause });
    this.name = 'AppError';
    this.code = kind.code;
    this.status = kind.status;
    this.details = options.details;
    this.relayed = options.relayed;
    this.retryAfterSeconds = options.retryAfterSeconds;
    this.outcome = options.outcome ?? kind.code;
  }
}

export type ErrorFactory = (message?: string, options?: AppErrorOptions) => AppError;

const kinds = new Map<string, ErrorKind>();

/** Declares an error code. The description is the default message and the entry in the catalogue. */
export function defineError(code: string, status: number, description: string): ErrorFactory {
  if (kinds.has(code)) throw new Error(`The error code ${code} is defined twice.`);
  const kind = { code, status, description };
  kinds.set(code, kind);
  return (message = description, options = {}) => new AppError(kind, message, options);
}

export function errorCatalogue(): ErrorKind[] {
  return [...kinds.values()].sort((a, b) => a.status - b.status || a.code.localeCompare(b.code));
}

export const badRequest = defineError('BAD_REQUEST', 400, 'The request is malformed or a value is invalid.');
export const forbidden = defineError('FORBIDDEN', 403, 'You may not use this resource.');
export const notFound = defineError('NOT_FOUND', 404, 'No such route or procedure.');
export const payloadTooLarge = defineError('PAYLOAD_TOO_LARGE', 413, 'The request is over a size limit.');
export const internalError = defineError('INTERNAL_ERROR', 500, 'The server failed. Its log has the cause.');
export const databaseUnavailable = defineError(
  'DATABASE_UNAVAILABLE',
  503,
  'The database cannot be reached. Try again shortly.',
);

/** Stops a command with one line that says what to do, and no stack trace. */
export class OperatorError extends Error {
  override name = 'OperatorError';
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or driver error, such as ENOENT or an SQLSTATE. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : undefined;
}
