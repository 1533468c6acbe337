import { toMicros } from '../../../domain/time.js';
import { SCOPES, teslaLinkExpired, teslaNotConfigured, teslaNotLinked } from '../../../tesla/index.js';
import type { Needs } from '../needs.js';
import type { Link } from './links.js';
import type { LinkStatus } from './schema.js';

function missingScopes({ scopes, refresh_token }: Link): string[] {
  return SCOPES.filter((scope) =>
    scope === 'offline_access' ? !refresh_token : scopes !== null && !scopes.includes(scope),
  );
}

export function describeLink(
  { config, clock }: Needs<'config' | 'clock'>,
  link: Link | null,
  baseUrl: string,
): LinkStatus {
  const unlinked = {
    authenticated: false,
    expires_at: null,
    scopes: null,
    missing_scopes: [],
    api_base_url: baseUrl,
  };
  if (!config.VENDOR_CLIENT_ID || !config.VENDOR_CLIENT_SECRET)
    return { ...unlinked, state: 'not_configured', message: teslaNotConfigured().message };
  if (!link) return { ...unlinked, state: 'not_linked', message: teslaNotLinked().message };
  if (!link.access_token || (!link.refresh_token && toMicros(link.expires_at) <= clock.now()))
    return { ...unlinked, state: 'link_again', message: teslaLinkExpired().message };
  const missing = missingScopes(link);
  return {
    authenticated: true,
    state: 'linked',
    expires_at: link.expires_at,
    scopes: link.scopes,
    missing_scopes: missing,
    api_base_url: baseUrl,
    message:
      missing.length > 0
        ? `The Tesla account is linked, but without ${missing.join(', ')}. Link again and grant every scope.`
        : 'The Tesla account is linked. POST /vehicles/sync fetches its vehicles.',
  };
}
