import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import type { FastifyInstance } from 'fastify';
import { type AppError, defineError } from '../../domain/errors.js';
import type { Config } from '../../platform/config/index.js';

const hostNotAllowed = defineError('HOST_NOT_ALLOWED', 403, 'The Host header is not in ALLOWED_HOSTS.');
const originNotAllowed = defineError('ORIGIN_NOT_ALLOWED', 403, 'The Origin header is not in CORS_ORIGINS.');

const ALLOWED_HEADERS = [
  'authorization',
  'cache-control',
  'content-type',
  'idempotency-key',
  'last-event-id',
  'prefer',
  'trpc-accept',
  'x-sudo-token',
];

const EXPOSED_HEADERS = 'retry-after, link, ignored-fields, preference-applied';

/** A fixed list without the identity header, so that a page cannot pose as a proxy by sending its headers. */
function preflightHeaders(config: Config): Record<string, string> {
  const identity = config.FORWARD_AUTH_HEADER?.toLowerCase();
  return {
    'access-control-allow-methods': 'GET, POST, PUT, PATCH, DELETE',
    'access-control-allow-headers': ALLOWED_HEADERS.filter((name) => name !== identity).join(', '),
    'access-control-max-age': '600',
  };
}

/** Gives the refusal for a request that another site's page may have made, and otherwise nothing. */
export type SiteCheck = (headers: IncomingHttpHeaders) => AppError | undefined;

/** The Host check stops DNS rebinding, which would make another site's page same-origin. */
export function createSiteCheck(config: Config): SiteCheck {
  const names = new Set(['localhost', config.HOST, ...config.ALLOWED_HOSTS].map(hostnameOf));
  const admits = (name: string): boolean => names.has(name) || isIP(name) !== 0 || isOwnName(config, name);
  return ({ host, origin }) => {
    // Browsers always send Host. HTTP/1.0 health checkers do not.
    if (host !== undefined && !admits(hostnameOf(host))) {
      return hostNotAllowed(`The host ${hostnameOf(host)} is not allowed. Add it to ALLOWED_HOSTS.`);
    }
    if (origin !== undefined && !config.CORS_ORIGINS.includes(origin) && !isSameOrigin(origin, host)) {
      return originNotAllowed(`The origin ${origin} is not allowed. Add it to CORS_ORIGINS.`);
    }
    return undefined;
  };
}

/** Set-up can change these two. */
function isOwnName({ PUBLIC_DOMAIN, VENDOR_REDIRECT_URI }: Config, name: string): boolean {
  const hosts = [PUBLIC_DOMAIN, VENDOR_REDIRECT_URI && new URL(VENDOR_REDIRECT_URI).host];
  return hosts.some((host) => host && hostnameOf(host) === name);
}

function hostnameOf(host: string): string {
  const [, address, name] = /^(?:\[(.+)\]|([^:]+?)\.?)(?::\d+)?$/.exec(host) ?? [];
  return (address ?? name ?? host).toLowerCase();
}

/** The scheme is the origin's own, because a proxy in front may have ended TLS. */
function isSameOrigin(origin: string, host: string | undefined): boolean {
  const scheme = /^https?:\/\//.exec(origin)?.[0];
  if (!scheme || !host || !URL.canParse(scheme + host)) return false;
  return new URL(scheme + host).origin === origin;
}

/** Applies the check to every request, and answers the pages of `CORS_ORIGINS` with CORS headers. */
export function guardAgainstOtherSites(app: FastifyInstance, config: Config, check: SiteCheck): void {
  app.addHook('onRequest', ({ headers, method }, reply, done) => {
    // On the raw response, so that streams carry them too.
    reply.raw.setHeader('vary', 'Origin');
    const refusal = check(headers);
    if (refusal || !headers.origin || !config.CORS_ORIGINS.includes(headers.origin)) return done(refusal);
    reply.raw.setHeader('access-control-allow-origin', headers.origin);
    reply.raw.setHeader('access-control-allow-credentials', 'true');
    reply.raw.setHeader('access-control-expose-headers', EXPOSED_HEADERS);
    if (method !== 'OPTIONS') return done();
    reply.code(204).headers(preflightHeaders(config)).send();
  });
}
