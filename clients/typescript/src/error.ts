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

export interface TrpcFailure {
  message: string;
  data?: { code?: string; httpStatus?: number; details?: ErrorDetails; retry_after_s?: number };
}

export function fromTrpc({ message, data }: TrpcFailure): VoltrailError {
  return new VoltrailError(message, {
    code: data?.code ?? 'BAD_RESPONSE',
    status: data?.httpStatus,
    details: data?.details,
    retryAfterSeconds: data?.retry_after_s,
  });
}

/** tRPC puts its answer in `result.data`, and GraphQL in `data`. */
export interface ReplyBody<Data = unknown> {
  result?: { data: Data };
  data?: Data;
  error?: string | TrpcFailure;
  errors?: { message: string; extensions?: { code?: string; details?: ErrorDetails } }[];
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

/** A request refused before it reaches tRPC or GraphQL gets an error in REST's form. */
export function fromReply({ status, headers }: Response, body: ReplyBody | null): VoltrailError {
  if (typeof body?.error === 'object' && body.error?.data) return fromTrpc(body.error);
  const facts = {
    code: 'BAD_RESPONSE',
    status,
    retryAfterSeconds: Number(headers.get('retry-after')) || undefined,
  };
  if (typeof body?.error === 'string' && body.code) {
    return new VoltrailError(body.error, { ...facts, code: body.code, details: body.details });
  }
  const first = body?.errors?.[0];
  if (first?.message) return new VoltrailError(first.message, { ...facts, ...first.extensions });
  return new VoltrailError(`The reply (HTTP ${status}) did not come from Voltrail's API.`, facts);
}
