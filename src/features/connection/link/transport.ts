import { readFile } from 'node:fs/promises';
import { codeOf, messageOf } from '../../../domain/errors.js';
import type { Platform } from '../../../platform/platform.js';
import { withoutSecretsOf } from '../../../tesla/commands/index.js';
import {
  endpoints,
  errorTextOf,
  exchange,
  type HttpReply,
  rateLimitedFor,
  teslaNotConfigured,
  waitSecondsOf,
} from '../../../tesla/index.js';
import type { TeslaCall, TeslaRequest } from './types.js';

export interface Sender {
  userId: number | null;
  vehicleId: number | null;
}

/** Sends one Fleet API request, directly or through the proxy, and tells the listeners. */
export class Transport {
  readonly listeners = new Set<(call: TeslaCall) => void>();

  constructor(private readonly platform: Pick<Platform, 'config' | 'log'>) {}

  async send(sender: Sender, request: TeslaRequest, baseUrl: string, token: string): Promise<HttpReply> {
    const { origin, ca } = request.via === 'proxy' ? await this.proxy() : { origin: baseUrl, ca: undefined };
    const body = request.body ?? (request.method === 'POST' ? {} : undefined);
    const started = performance.now();
    const report = (status: number | null, error: string | null): void =>
      this.announce({
        vehicleId: sender.vehicleId,
        userId: request.actorId ?? sender.userId,
        method: request.method,
        path: request.path,
        via: request.via ?? 'api',
        status,
        durationMs: Math.round(performance.now() - started),
        billing: status !== null && status < 500 ? (request.billing ?? null) : null,
        background: request.background ?? false,
        loggedBody: request.loggedBody ?? null,
        // Tesla's error text may quote a PIN from the request.
        error: withoutSecretsOf({ ...(body as object) }, error),
      });
    const reply = await exchange({
      method: request.method,
      url: new URL(`${origin}/api/1/${request.path.replace(/^\//, '')}`),
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: body === undefined ? undefined : JSON.stringify(body),
      timeoutSeconds: this.platform.config.VENDOR_TIMEOUT_S,
      ca,
    }).catch((error: unknown) => {
      report(null, messageOf(error));
      throw error;
    });
    report(reply.status, reply.status < 300 ? null : errorTextOf(reply) || `Status ${reply.status}`);
    if (reply.status === 429) throw rateLimitedFor(waitSecondsOf(reply));
    return reply;
  }

  private async proxy(): Promise<{ origin: string; ca: Buffer | undefined }> {
    const { config } = this.platform;
    const origin = endpoints(config).proxy;
    if (!origin)
      throw teslaNotConfigured(
        'This call must be signed. Set VEHICLE_COMMAND_PROXY_URL to the command proxy.',
      );
    const file = config.VEHICLE_COMMAND_PROXY_CA_FILE;
    try {
      // Read each time, so that a renewed certificate needs no restart.
      return { origin, ca: file ? await readFile(file) : undefined };
    } catch (error) {
      throw teslaNotConfigured(`VEHICLE_COMMAND_PROXY_CA_FILE cannot be read (${codeOf(error)}).`);
    }
  }

  private announce(call: TeslaCall): void {
    for (const listener of this.listeners) {
      try {
        listener(call);
      } catch (error) {
        this.platform.log.error({ err: error }, 'A call to Tesla was not recorded');
      }
    }
  }
}
