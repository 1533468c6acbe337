import { SCOPES, teslaLinkExpired, teslaNotConfigured, teslaNotLinked } from '../../../tesla/index.js';
import type { Needs } from '../needs.js';
import { relayLinkExpired } from '../relay/errors.js';
import { RELAYS } from '../relay/relays.js';
import { type Link, timeLeft } from './links.js';
import type { LinkStatus } from './schema.js';

function missingScopes({ scopes, refresh_token, relay }: Link): string[] {
  // A relay keeps its own session with Tesla.
  const needed = relay ? SCOPES.filter((scope) => scope.startsWith('vehicle_')) : SCOPES;
  return needed.filter((scope) =>
    scope === 'offline_access' ? !refresh_token : scopes !== null && !scopes.includes(scope),
  );
}

function advice({ relay }: Link, missing: string[]): string {
  const linked = `The Tesla account is linked${relay ? ` through ${RELAYS[relay].name}` : ''}`;
  if (missing.length === 0) return `${linked}. POST /vehicles/sync fetches its vehicles.`;
  const remedy = relay ? 'Grant every scope there, then link again.' : 'Link again and grant every scope.';
  return `${linked}, but without ${missing.join(', ')}. ${remedy}`;
}

export function statusOf(
  { config, clock }: Needs<'config' | 'clock'>,
  link: Link | null,
  baseUrl: string,
): LinkStatus {
  const relay = link?.relay ?? null;
  const unlinked = {
    authenticated: false,
    expires_at: null,
    scopes: null,
    missing_scopes: [],
    api_base_url: baseUrl,
    relay,
    relay_stream: null,
  };
  if (!relay && (!config.VENDOR_CLIENT_ID || !config.VENDOR_CLIENT_SECRET))
    return { ...unlinked, state: 'not_configured', message: teslaNotConfigured().message };
  if (!link) return { ...unlinked, state: 'not_linked', message: teslaNotLinked().message };
  if (!link.access_token || (!link.refresh_token && timeLeft(link, clock.now()) <= 0)) {
    const { message } = relay ? relayLinkExpired(relay) : teslaLinkExpired();
    return { ...unlinked, state: 'link_again', message };
  }
  const missing = missingScopes(link);
  return {
    authenticated: true,
    state: 'linked',
    expires_at: link.expires_at,
    scopes: link.scopes,
    missing_scopes: missing,
    api_base_url: baseUrl,
    relay,
    relay_stream: link.relay_stream,
    message: advice(link, missing),
  };
}
