import { badRequest, defineError } from '../../domain/errors.js';
import { authMode, type Config } from '../../platform/config/index.js';
import type { ConfigChanges, Storable } from '../../platform/stored-config.js';
import type { HttpsSettings } from './schema.js';

const needsSignIn = defineError(
  'HTTPS_NEEDS_SIGN_IN',
  409,
  'Turn on sign-in first. Without it, built-in HTTPS would open your cars to the whole internet.',
);
const termsNotAgreed = defineError(
  'TERMS_NOT_AGREED',
  400,
  "Agree to the certificate authority's terms to get a certificate.",
);

export const PORTS = {
  http: { setting: 'HTTP_LISTEN', standard: 80 },
  https: { setting: 'HTTPS_LISTEN', standard: 443 },
} as const;
export type PortName = keyof typeof PORTS;
export const PORT_NAMES = ['http', 'https'] as const satisfies PortName[];

export interface Address {
  /** Without one, every address of the machine: IPv6 too, where it has that. */
  host?: string;
  port: number;
}

/** The setting behind each of the owner's choices. */
export const SETTING_OF = {
  domain: 'PUBLIC_DOMAIN',
  built_in: 'HTTPS_ENABLED',
  email: 'ACME_EMAIL',
  http_port: 'HTTP_LISTEN',
  https_port: 'HTTPS_LISTEN',
} as const satisfies Record<string, Storable>;

export function addressOf(config: Config, name: PortName): Address {
  return config[PORTS[name].setting] ?? { port: PORTS[name].standard };
}

/** The domain that built-in HTTPS serves now. Never one for an open install, whatever is stored. */
export function servedDomain(config: Config): string | null {
  return config.HTTPS_ENABLED && authMode(config) !== 'open' ? (config.PUBLIC_DOMAIN ?? null) : null;
}

/** Leaves out what stays the same, so that a value which the environment has fixed may be sent back. */
export function changesFor(config: Config, wanted: HttpsSettings): ConfigChanges {
  const { domain, built_in, email } = wanted;
  if (built_in && authMode(config) === 'open') throw needsSignIn();
  if (built_in && !config.HTTPS_ENABLED && !wanted.agree_to_terms) throw termsNotAgreed();

  const changes: ConfigChanges = {};
  if (domain !== config.PUBLIC_DOMAIN) changes.PUBLIC_DOMAIN = domain;
  if (built_in !== Boolean(config.HTTPS_ENABLED)) changes.HTTPS_ENABLED = String(built_in);
  if (email !== undefined && email !== (config.ACME_EMAIL ?? null)) changes.ACME_EMAIL = email;
  const [http, https] = PORT_NAMES.map((name) => {
    const { host = '0.0.0.0', port: before } = addressOf(config, name);
    const port = wanted[`${name}_port`] ?? before;
    if (port !== before) changes[PORTS[name].setting] = `${host.includes(':') ? `[${host}]` : host}:${port}`;
    return port;
  });
  if (http === https && (changes.HTTP_LISTEN || changes.HTTPS_LISTEN))
    throw badRequest('HTTP and HTTPS each need a port of their own.');
  return changes;
}
