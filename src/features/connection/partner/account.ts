import { existsSync } from 'node:fs';
import { z } from 'zod';
import { AppError, badRequest, defineError } from '../../../domain/errors.js';
import { isObject } from '../../../domain/signals/index.js';
import type { Config } from '../../../platform/config/index.js';
import { changeInstall, readInstall } from '../../../platform/install.js';
import { Keyring } from '../../../platform/secrets/index.js';
import {
  endpoints,
  errorTextOf,
  exchange,
  explain,
  memberOf,
  REGIONS,
  reasonOf,
  redirectUri,
  responseOf,
  teslaSuspended,
} from '../../../tesla/index.js';
import type { TeslaLink } from '../link/tesla-link.js';
import type { Needs } from '../needs.js';
import { privateKeyFile } from './key-file.js';
import { fingerprintOf, localKey, PUBLIC_KEY_PATH, parseKey, pemOf, signingKey } from './keys.js';
import type { Connectivity, KeyComparison, KeyStatus, Pairing } from './schema.js';

export type PartnerNeeds = Needs<'config' | 'db' | 'settings' | 'registry'> & { tesla: TeslaLink };

const registrationRefused = defineError(
  'PARTNER_REGISTRATION_REFUSED',
  502,
  "Tesla refused the registration. The status is Tesla's own, and the details are its answer.",
);

/** The registered domain, or else that of the redirect URI. */
export async function knownDomain({ db, config }: PartnerNeeds): Promise<string | null> {
  const { partner_domain } = await readInstall(db);
  const redirect = new URL(redirectUri(config)).hostname;
  return partner_domain ?? (/\.[a-z][a-z0-9-]*$/.test(redirect) ? redirect : null);
}

export async function requireDomain(needs: PartnerNeeds, given: string | undefined): Promise<string> {
  const domain = given ?? (await knownDomain(needs));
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

export function baseOf(config: Config, name: keyof typeof REGIONS | undefined): string {
  const { apiBase, regions } = endpoints(config);
  if (name && !regions.includes(REGIONS[name]))
    throw badRequest(`An application at ${apiBase} cannot be registered in the region ${name}.`);
  return name ? REGIONS[name] : apiBase;
}

export async function regionOf(
  { tesla }: PartnerNeeds,
  userId: number,
): Promise<Record<'region' | 'fleet_api_base_url', string | null>> {
  const response = responseOf(await tesla.forUser(userId, { method: 'GET', path: '/users/region' }));
  const read = (name: string): string | null => z.string().safeParse(memberOf(response, name)).data ?? null;
  return { region: read('region'), fleet_api_base_url: read('fleet_api_base_url') };
}

export async function keyStatus(needs: PartnerNeeds): Promise<KeyStatus> {
  const key = await localKey(needs);
  const file = privateKeyFile(needs.config);
  return {
    configured: key !== null,
    public_key: key && pemOf(key),
    fingerprint: key && fingerprintOf(key),
    public_key_url: publicKeyUrl(await knownDomain(needs)),
    private_key_file: existsSync(file) ? file : null,
    can_sign: (await signingKey(needs)) !== null,
    sealing_key_file: await new Keyring(needs.config, needs.db).fileToSave(),
  };
}

export async function pairing(
  needs: PartnerNeeds,
  vehicleId: number | undefined,
  given?: string,
): Promise<Pairing> {
  const domain = await requireDomain(needs, given);
  const status = vehicleId ? await needs.tesla.fleetStatus(vehicleId, { fresh: true }) : null;
  return {
    pairing_url: pairingUrl(domain, vehicleId ? await needs.registry.vinOf(vehicleId) : undefined),
    key_paired: status?.keyPaired ?? null,
    signing_required: status?.signingRequired ?? null,
    firmware: status?.firmware ?? null,
  };
}

/** Gives Tesla's answer as it came. */
export async function registerPartner(
  needs: PartnerNeeds,
  domain: string,
  baseUrl: string,
  actorId: number,
): Promise<unknown> {
  const { tesla, db } = needs;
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
  const key = await localKey(needs);
  await changeInstall(db, { partner_domain: domain, registered_public_key: key && pemOf(key) });
  return reply.body;
}

export async function compareKeys(
  needs: PartnerNeeds,
  domain: string,
  baseUrl?: string,
): Promise<KeyComparison> {
  const reply = await needs.tesla.asPartner({
    method: 'GET',
    path: `/partner_accounts/public_key?${new URLSearchParams({ domain })}`,
    baseUrl,
  });
  const given = [404, 412].includes(reply.status) ? null : memberOf(responseOf(reply), 'public_key');
  const remote = typeof given === 'string' ? parseKey(given) : null;
  const local = await localKey(needs);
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
export async function testConnectivity({ config, settings }: PartnerNeeds): Promise<Connectivity> {
  const url = endpoints(config).apiBase;
  const silent = { url, status_code: null, latency_ms: null };
  if (!config.VENDOR_CLIENT_ID && !config.VENDOR_API_BASE_URL)
    return {
      ...silent,
      reachable: null,
      error: 'Not tried. Set VENDOR_CLIENT_ID or VENDOR_API_BASE_URL first, or use the Set-up page.',
    };
  if ((await settings.install()).suspended) throw teslaSuspended();
  const started = performance.now();
  try {
    const { status } = await exchange({
      method: 'HEAD',
      url: new URL(url),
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
    return { ...silent, reachable: false, error: reasonOf(error) };
  }
}
