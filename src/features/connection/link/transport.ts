import { readFile } from 'node:fs/promises';
import { codeOf, messageOf } from '../../../domain/errors.js';
import type { Config } from '../../../platform/config/index.js';
import { withoutSecretsOf } from '../../../tesla/commands/index.js';
import {
  errorTextOf,
  exchange,
  rateLimitedFor,
  type TeslaReply,
  teslaNotConfigured,
  waitSecondsOf,
} from '../../../tesla/index.js';
import type { Needs } from '../needs.js';
import type { Billing } from '../usage/bill.js';
import type { Usage } from '../usage/usage.js';

export interface CallOptions {
  /** The user who asked for it. */
  actorId?: number | undefined;
}

export interface TeslaRequest extends CallOptions {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** Under `/api/1`, with its query. */
  path: string;
  body?: unknown;
  via?: 'proxy' | undefined;
  billing?: Billing | undefined;
  /** What is logged in place of the body, which may hold a PIN. */
  loggedBody?: unknown;
  /** The parameters inside an encoded body, whose PIN is kept out of the log too. */
  secrets?: object;
  baseUrl?: string | undefined;
}

export interface Sender {
  userId: number | null;
  vehicleId: number | null;
}

/** The certificate is read each time, so that a renewed one needs no restart. */
export async function commandProxy(config: Config): Promise<{ origin: string; ca: Buffer | undefined }> {
  const { VEHICLE_COMMAND_PROXY_URL: origin, VEHICLE_COMMAND_PROXY_CA_FILE: file } = config;
  if (!origin)
    throw teslaNotConfigured('This call must be signed. Set VEHICLE_COMMAND_PROXY_URL to the command proxy.');
  try {
    return { origin, ca: file ? await readFile(file) : undefined };
  } catch (error) {
    throw teslaNotConfigured(`VEHICLE_COMMAND_PROXY_CA_FILE cannot be read (${codeOf(error)}).`);
  }
}

/** Sends one Fleet API request, directly or through the proxy, and records it. */
export async function sendRequest(
  { config, usage }: Needs<'config'> & { usage: Usage },
  sender: Sender,
  request: TeslaRequest,
  { baseUrl, token }: { baseUrl: string; token: string },
): Promise<TeslaReply> {
  const { origin, ca } = request.via ? await commandProxy(config) : { origin: baseUrl, ca: undefined };
  const body = request.body ?? (request.method === 'POST' ? {} : undefined);
  const started = performance.now();
  const record = (status: number | null, error: string | null): void =>
    usage.record({
      vehicle_id: sender.vehicleId,
      user_id: request.actorId ?? sender.userId,
      method: request.method,
      path: request.path,
      via: request.via ?? 'api',
      status_code: status,
      duration_ms: Math.round(performance.now() - started),
      billing: status !== null && status < 500 ? (request.billing ?? null) : null,
      request_body: request.loggedBody == null ? null : JSON.stringify(request.loggedBody),
      // Tesla's error text may quote a PIN from the request.
      error: withoutSecretsOf({ ...request.secrets, ...(body as object) }, error),
    });
  const reply = await exchange({
    method: request.method,
    url: new URL(`${origin}/api/1/${request.path.replace(/^\//, '')}`),
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: body === undefined ? undefined : JSON.stringify(body),
    timeoutSeconds: config.VENDOR_TIMEOUT_S,
    ca,
  }).catch((error: unknown) => {
    record(null, messageOf(error));
    throw error;
  });
  record(reply.status, reply.status < 300 ? null : errorTextOf(reply) || `Status ${reply.status}`);
  if (reply.status === 429) throw rateLimitedFor(waitSecondsOf(reply));
  return reply;
}
