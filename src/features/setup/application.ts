import { codeOf } from '../../domain/errors.js';
import { changeInstall, readInstall } from '../../platform/install.js';
import type { ConfigChanges } from '../../platform/stored-config.js';
import { endpoints, OAuthClient, REGIONS, redirectUri, teslaSuspended } from '../../tesla/index.js';
import {
  generateKey,
  keysChanged,
  knownDomain,
  localKey,
  pemOf,
  registerPartner,
} from '../connection/index.js';
import { fixedByEnvironment, noDomain } from './errors.js';
import type { Needs } from './needs.js';
import type { Application, Credentials } from './schema.js';

// The owner's application at Tesla: its credentials, its key and its registration.

/** An install that was set up by hand may keep its key under another name than its own. */
export async function domainOf(needs: Needs): Promise<string | null> {
  const { config, db } = needs;
  const byHand = config.VENDOR_REDIRECT_URI ? (await readInstall(db)).partner_domain : null;
  return byHand ?? config.PUBLIC_DOMAIN ?? (await knownDomain(needs));
}

export async function describeApplication(needs: Needs): Promise<Application> {
  const { config, db, storedConfig } = needs;
  const [domain, key] = [await domainOf(needs), await localKey(needs).catch(() => null)];
  const { partner_domain, registered_public_key: held } = await readInstall(db);
  const redirect_uri = redirectUri(config);
  const fixed = [
    ['client_id', storedConfig.isFromEnvironment('VENDOR_CLIENT_ID')],
    ['client_secret', storedConfig.isFromEnvironment('VENDOR_CLIENT_SECRET')],
    ['redirect_uri', storedConfig.isFromEnvironment('VENDOR_REDIRECT_URI')],
    ['region', storedConfig.isFromEnvironment('VENDOR_API_BASE_URL')],
    ['key', Boolean(config.VENDOR_PUBLIC_KEY_FILE)],
  ] as const;
  return {
    domain,
    origins: [...new Set([...(domain ? [`https://${domain}`] : []), new URL(redirect_uri).origin])],
    redirect_uri,
    client_id: config.VENDOR_CLIENT_ID ?? null,
    has_secret: Boolean(config.VENDOR_CLIENT_SECRET),
    china: config.VENDOR_API_BASE_URL === REGIONS.cn,
    registered:
      domain !== null && domain === partner_domain && key !== null && (!held || held === pemOf(key)),
    from_environment: fixed.filter(([, isFixed]) => isFixed).map(([name]) => name),
  };
}

/** Stores nothing that Tesla has not accepted. */
export async function saveCredentials(needs: Needs, given: Credentials): Promise<void> {
  const { config, storedConfig, settings } = needs;
  if ((await settings.install()).suspended) throw teslaSuspended();
  const wasChina = config.VENDOR_API_BASE_URL === REGIONS.cn;
  const otherBase = wasChina ? undefined : REGIONS.cn;
  const wanted = {
    VENDOR_CLIENT_ID: given.client_id ?? config.VENDOR_CLIENT_ID,
    VENDOR_CLIENT_SECRET: given.client_secret ?? config.VENDOR_CLIENT_SECRET,
    VENDOR_API_BASE_URL: (given.china ?? wasChina) === wasChina ? config.VENDOR_API_BASE_URL : otherBase,
  };
  const changes: ConfigChanges = {};
  for (const name of ['VENDOR_CLIENT_ID', 'VENDOR_CLIENT_SECRET', 'VENDOR_API_BASE_URL'] as const) {
    const isFixed = storedConfig.isFromEnvironment(name);
    // Even a right guess at the environment's secret is refused, so that the reply gives nothing away.
    const guessed = name === 'VENDOR_CLIENT_SECRET' && given.client_secret !== undefined;
    if (wanted[name] === config[name] && !(isFixed && guessed)) continue;
    if (isFixed) throw fixedByEnvironment();
    changes[name] = wanted[name] ?? null;
  }
  const trial = { ...config, ...wanted };
  await new OAuthClient(trial).partnerToken(endpoints(trial).apiBase);
  const isAnother = config.VENDOR_CLIENT_ID && 'VENDOR_CLIENT_ID' in changes;
  const forgotten = (isAnother || 'VENDOR_API_BASE_URL' in changes) && { partner_domain: null };
  await storedConfig.save(changes, (tx) => changeInstall(tx, { setup_way: 'own', ...forgotten }));
}

async function ensureKey(needs: Needs): Promise<void> {
  if (await localKey(needs)) return;
  await generateKey(needs, false).catch((error: unknown) => {
    // Another tab was faster.
    if (codeOf(error) !== 'PARTNER_KEY_EXISTS') throw error;
  });
  needs.bus.publish(keysChanged);
}

/** Has Tesla fetch the key, in the region of the user's account as far as that is known. */
export async function register(needs: Needs, userId: number): Promise<void> {
  const { config, storedConfig, tesla } = needs;
  const domain = await domainOf(needs);
  if (!domain) throw noDomain();
  await ensureKey(needs);
  await changeInstall(needs.db, { setup_way: 'own' });
  const link = await tesla.links.find(userId);
  await registerPartner(needs, domain, tesla.links.baseUrlOf(link?.relay ? null : link), userId);
  // The cars follow the install to a new domain.
  const host = storedConfig.isFromEnvironment('FLEET_TELEMETRY_HOST') ? null : config.FLEET_TELEMETRY_HOST;
  if (host && config.PUBLIC_DOMAIN && host !== config.PUBLIC_DOMAIN)
    await storedConfig.save({ FLEET_TELEMETRY_HOST: config.PUBLIC_DOMAIN });
}
