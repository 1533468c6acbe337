export interface ErrorDetails {
  fields?: { field: string; message: string }[];
  [key: string]: unknown;
}

interface Facts {
  code: string;
  status?: number;
  details?: ErrorDetails;
  retryAfterSeconds?: number;
  cause?: unknown;
}

export class VoltrailError extends Error {
  override readonly name = 'VoltrailError';
  /** The server's stable code, or `TIMEOUT`, `ABORTED`, `NETWORK_ERROR` or `BAD_RESPONSE`. */
  readonly code: string;
  /** The HTTP status, or 0 when there is none. */
  readonly status: number;
  readonly details?: ErrorDetails;
  readonly retryAfterSeconds?: number;

  constructor(message: string, { code, status = 0, details, retryAfterSeconds, cause }: Facts) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.status = status;
    this.details = details;
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

export function aborted(cause: unknown): VoltrailError {
  return new VoltrailError('The call was aborted.', { code: 'ABORTED', cause });
}

/** The `data` of an error over tRPC. */
export interface TrpcErrorData {
  /** The server's stable code, in place of tRPC's own. */
  code: string;
  httpStatus: number;
  path?: string;
  details?: ErrorDetails;
  retry_after_s?: number;
}

export interface TrpcFailure {
  message: string;
  data?: Partial<TrpcErrorData>;
}

export function fromTrpc({ message, data }: TrpcFailure, retryAfterSeconds?: number): VoltrailError {
  return new VoltrailError(message, {
    code: data?.code ?? 'BAD_RESPONSE',
    status: data?.httpStatus,
    details: data?.details,
    retryAfterSeconds: data?.retry_after_s ?? retryAfterSeconds,
  });
}

/** tRPC puts its answer in `result.data`, and GraphQL in `data`. */
export interface ReplyBody<Data = unknown> {
  result?: { data: Data };
  data?: Data;
  error?: string | TrpcFailure;
  errors?: {
    message: string;
    extensions?: { code?: string; status?: number; details?: ErrorDetails; retry_after_s?: number };
  }[];
  code?: string;
  details?: ErrorDetails;
}

/** Null when the body is not JSON, as a proxy's error page is not. */
export async function bodyOf<Data>(response: Response): Promise<ReplyBody<Data> | null> {
  const text = await response.text();
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** The header holds seconds or, from a proxy, perhaps a date. */
function retryAfterOf(headers: Headers): number | undefined {
  const value = headers.get('retry-after') ?? '';
  const seconds = Number.isNaN(Number(value)) ? (Date.parse(value) - Date.now()) / 1000 : Number(value);
  return seconds > 0 ? Math.ceil(seconds) : undefined;
}

/** A request refused before it reaches tRPC or GraphQL gets an error in REST's form. */
export function fromReply({ status, headers }: Response, body: ReplyBody | null): VoltrailError {
  const facts = { code: 'BAD_RESPONSE', status, retryAfterSeconds: retryAfterOf(headers) };
  if (typeof body?.error === 'object' && body.error?.data)
    return fromTrpc(body.error, facts.retryAfterSeconds);
  if (typeof body?.error === 'string' && body.code) {
    return new VoltrailError(body.error, { ...facts, code: body.code, details: body.details });
  }
  const first = body?.errors?.[0];
  if (first?.message) {
    const retryAfterSeconds = first.extensions?.retry_after_s ?? facts.retryAfterSeconds;
    return new VoltrailError(first.message, { ...facts, ...first.extensions, retryAfterSeconds });
  }
  return new VoltrailError(`The reply (HTTP ${status}) did not come from Voltrail's API.`, facts);
}
