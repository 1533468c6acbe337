import type { Configuration, CustomFetch } from 'openid-client';
import { AppError } from '../../../domain/errors.js';
import { outbound } from '../../../platform/outbound.js';
import { clientRefused, providerUnusable } from './errors.js';
import { isProtected, type ProviderSettings } from './settings.js';

const NEEDS_HTTPS = 'The provider must use HTTPS, unless it runs on the same machine as Voltrail.';

/** Only an admin names the provider, so it may be on a private network. */
const guardedFetch: CustomFetch = async (url, { method, headers, body }) => {
  if (!isProtected(url)) throw providerUnusable(NEEDS_HTTPS);
  const options = { method, headers, allowPrivate: true, staysPut: true };
  const reply = await outbound(url, body ? { ...options, body: String(body) } : options);
  return new Response(reply.text || null, {
    status: reply.status,
    headers: Object.entries(reply.headers).map(([name, value]): [string, string] => [name, String(value)]),
  });
};

/** The library wraps what `guardedFetch` throws. */
export function ownCause(error: unknown): AppError | null {
  if (error instanceof AppError) return error;
  return error instanceof Error ? ownCause(error.cause) : null;
}

/** Reads what the provider publishes about itself. */
export async function discover({ issuer, clientId, clientSecret }: ProviderSettings): Promise<Configuration> {
  const client = await import('openid-client');
  // Given the document's own address, the library leaves the issuer to us, and we can say what is wrong with it.
  const document = new URL(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
  const options = { [client.customFetch]: guardedFetch, execute: [client.allowInsecureRequests] };
  const found = await client.discovery(document, clientId, undefined, undefined, options).catch((error) => {
    throw providerUnusable(ownCause(error)?.message ?? 'No OpenID provider answers at this address.');
  });
  const server = found.serverMetadata();
  if (!URL.canParse(server.issuer) || new URL(server.issuer).href !== issuer)
    throw providerUnusable(
      `The provider gives its address as ${server.issuer.slice(0, 200)}. Use exactly that.`,
    );
  for (const endpoint of [server.authorization_endpoint, server.token_endpoint, server.jwks_uri]) {
    if (!endpoint || !URL.canParse(endpoint))
      throw providerUnusable('The provider does not offer OpenID sign-in.');
    if (!isProtected(endpoint)) throw providerUnusable(NEEDS_HTTPS);
  }
  const takesBasic = server.token_endpoint_auth_methods_supported?.includes('client_secret_basic') ?? true;
  const withSecret = takesBasic ? client.ClientSecretBasic : client.ClientSecretPost;
  const auth = clientSecret ? withSecret(clientSecret) : client.None();
  const provider = new client.Configuration(server, clientId, undefined, auth);
  provider[client.customFetch] = guardedFetch;
  client.allowInsecureRequests(provider);
  client.enableNonRepudiationChecks(provider);
  return provider;
}

export async function isClientRefusal(error: unknown): Promise<boolean> {
  const { ResponseBodyError, WWWAuthenticateChallengeError } = await import('openid-client');
  if (error instanceof WWWAuthenticateChallengeError) return true;
  return error instanceof ResponseBodyError && error.error === 'invalid_client';
}

/** Offers a made-up code. A provider checks the client first, so its refusal tells whether it knows the client. */
export async function checkClient(provider: Configuration, redirect_uri: string): Promise<void> {
  const { genericGrantRequest, randomPKCECodeVerifier, randomState } = await import('openid-client');
  const grant = { code: randomState(), code_verifier: randomPKCECodeVerifier(), redirect_uri };
  const refusal = await genericGrantRequest(provider, 'authorization_code', grant).catch((error) => error);
  if (await isClientRefusal(refusal)) throw clientRefused();
}
