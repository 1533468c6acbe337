import { isIPv4 } from 'node:net';
import type { Config } from '../../../platform/config/index.js';

export const PROVIDER_SETTINGS = [
  'OIDC_ISSUER',
  'OIDC_CLIENT_ID',
  'OIDC_CLIENT_SECRET',
  'OIDC_NAME',
] as const;

export interface ProviderSettings {
  /** As a URL's `href`, so that two spellings are one issuer. */
  issuer: string;
  clientId: string;
  /** A public client has none, and relies on PKCE alone. */
  clientSecret: string | undefined;
}

export function providerSettings(config: Config): ProviderSettings | null {
  const { OIDC_ISSUER, OIDC_CLIENT_ID: clientId, OIDC_CLIENT_SECRET: clientSecret } = config;
  return OIDC_ISSUER && clientId ? { issuer: new URL(OIDC_ISSUER).href, clientId, clientSecret } : null;
}

/** For the button. Null without a provider. */
export function providerName(config: Config): string | null {
  const settings = providerSettings(config);
  return settings && (config.OIDC_NAME ?? new URL(settings.issuer).hostname);
}

/** Plain HTTP is allowed only where nobody can listen in. */
export function isProtected(address: string): boolean {
  const { protocol, hostname } = new URL(address);
  const isLoopback =
    ['localhost', '[::1]'].includes(hostname) || (isIPv4(hostname) && hostname.startsWith('127.'));
  return protocol === 'https:' || (protocol === 'http:' && isLoopback);
}
