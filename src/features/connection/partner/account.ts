import { AppError, badRequest, defineError } from '../../../domain/errors.js';
import { isObject } from '../../../domain/signals/index.js';
import type { Platform } from '../../../platform/platform.js';
import type { Services } from '../../../platform/services.js';
import {
  endpoints,
  errorTextOf,
  exchange,
  explain,
  memberOf,
  responseOf,
  teslaSuspended,
} from '../../../tesla/index.js';
import { localKey, PUBLIC_KEY_PATH, parseKey, pemOf } from './keys.js';
import type { Connectivity, KeyComparison } from './schema.js';

const registrationRefused = defineError(
  'PARTNER_REGISTRATION_REFUSED',
  502,
  "Tesla refused the registration. The status is Tesla's own, and the details are its answer.",
);

/** The registered domain, or else that of the redirect URI. */
export async function knownDomain({ db, config }: Platform): Promise<string | null> {
  const [install] = await db.query<{ domain: string | null }>('select partner_domain as domain from install');
  const redirect = config.VENDOR_REDIRECT_URI ? new URL(config.VENDOR_REDIRECT_URI).hostname : '';
  return install?.domain ?? (/\.[a-z][a-z0-9-]*$/.test(redirect) ? redirect : null);
}

export async function requireDomain(platform: Platform, given: string | undefined): Promise<string> {
  const domain = given ?? (await knownDomain(platform));
  if (!domain)
    throw badRequest('domain is required until one is registered with POST /devtools/register-partner.');
  return domain;
}

export function publicKeyUrl(domain: string | null): string {
  return `https://${domain ?? '{your-domain}'}${PUBLIC_KEY_PATH}`;
}

export function pairingUrl(domain: string, vin?: string): string {
  return `https://tesla.com/_ak/${domain}${vin ? `?vin=${encodeURIComponent(vin)}` : ''}`;
}

/** Gives Tesla's answer as it came. */
export async function registerPartner(
  { tesla, db }: Services,
  domain: string,
  baseUrl: string,
  actorId: number,
): Promise<unknown> {
  const body = { domain };
  const reply = await tesla.asPartner({
    method: 'POST',
    path: '/partner_accounts',
    body,
    loggedBody: body,
    baseUrl,
    actorId,
  });
  if (reply.status >= 400) {
    const { code, message: description } = registrationRefused();
    const message = errorTextOf(reply) || explain(reply).message;
    const relayed = isObject(reply.body) ? reply.body : undefined;
    throw new AppError({ code, description, status: reply.status }, message, {
      details: reply.body,
      relayed,
    });
  }
  responseOf(reply);
  await db.query('update install set partner_domain = $1', [domain]);
  return reply.body;
}

export async function compareKeys(
  services: Services,
  domain: string,
  baseUrl?: string,
): Promise<KeyComparison> {
  const reply = await services.tesla.asPartner({
    method: 'GET',
    path: `/partner_accounts/public_key?${new URLSearchParams({ domain })}`,
    baseUrl,
  });
  const given = [404, 412].includes(reply.status) ? null : memberOf(responseOf(reply), 'public_key');
  const remote = typeof given === 'string' ? parseKey(given) : null;
  const local = await localKey(services);
  return {
    response: { public_key: remote && pemOf(remote) },
    verification: {
      remote_key_found: remote !== null,
      matches_local: remote !== null && local !== null && pemOf(remote) === pemOf(local),
      local_key_configured: local !== null,
    },
  };
}

/** Any answer counts, since the request carries no token. An install without Tesla settings contacts nobody. */
export async function testConnectivity({ config, settings }: Services): Promise<Connectivity> {
  const url = endpoints(config).apiBase;
  const silent = { url, status_code: null, latency_ms: null };
  if (!config.VENDOR_CLIENT_ID && !config.VENDOR_API_BASE_URL)
    return {
      ...silent,
      reachable: null,
      error: 'Not tried. Set VENDOR_CLIENT_ID or VENDOR_API_BASE_URL first.',
    };
  if ((await settings.install()).suspended) throw teslaSuspended();
  const started = performance.now();
  try {
    const { status } = await exchange({
      method: 'HEAD',
      url: new URL(url),
      headers: {},
      timeoutSeconds: config.VENDOR_TIMEOUT_S,
    });
    return {
      url,
      reachable: true,
      status_code: status,
      latency_ms: Math.round(performance.now() - started),
      error: null,
    };
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    return { ...silent, reachable: false, error: error.message };
  }
}
