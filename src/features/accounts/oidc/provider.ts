import { createHmac } from 'node:crypto';
import type { Configuration } from 'openid-client';
import { codeOf, messageOf } from '../../../domain/errors.js';
import { MINUTE, type Micros } from '../../../domain/time.js';
import type { Needs } from '../needs.js';
import { discover, isClientRefusal, ownCause } from './discovery.js';
import { clientRefused, noProvider, providerUnusable, signInDenied } from './errors.js';
import { type ProviderSettings, providerSettings } from './settings.js';

const DISCOVERY_LIFE = 10 * MINUTE;

/** Who the provider says that somebody is. */
export interface Identity {
  issuer: string;
  sub: string;
  label: string | null;
}

/** All three follow from a secret that only the browser's cookie holds, which binds them to that browser. */
export function proofsOf(secret: string): Record<'state' | 'nonce' | 'verifier', string> {
  const derive = (use: string): string => createHmac('sha256', secret).update(use).digest('base64url');
  return { state: derive('state'), nonce: derive('nonce'), verifier: derive('verifier') };
}

/** The code flow, with whichever provider the settings name at the time. */
export class Provider {
  private known: { key: string; endsAt: Micros; found: Promise<Configuration> } | null = null;

  constructor(private readonly needs: Needs<'config' | 'clock' | 'log'>) {}

  get settings(): ProviderSettings {
    const settings = providerSettings(this.needs.config);
    if (!settings) throw noProvider();
    return settings;
  }

  /** With `chooseAccount`, a provider at which somebody is signed in already still asks who they are. */
  async authorizationUrl(secret: string, redirect_uri: string, chooseAccount: boolean): Promise<string> {
    const { buildAuthorizationUrl, calculatePKCECodeChallenge } = await import('openid-client');
    const { state, nonce, verifier } = proofsOf(secret);
    return buildAuthorizationUrl(await this.discovered(this.settings), {
      redirect_uri,
      scope: 'openid profile email',
      state,
      nonce,
      code_challenge: await calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      ...(chooseAccount && { prompt: 'login' }),
    }).href;
  }

  /** `returned` is the redirect address with the provider's answer. */
  async identify(secret: string, returned: URL): Promise<Identity> {
    const { authorizationCodeGrant } = await import('openid-client');
    const { settings } = this;
    const { state, nonce, verifier } = proofsOf(secret);
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    const tokens = await authorizationCodeGrant(await this.discovered(settings), returned, checks).catch(
      (error) => this.refuse(error),
    );
    const claims = tokens.claims();
    if (!claims?.sub) throw providerUnusable();
    const label = [claims.email, claims.preferred_username, claims.name].find(
      (one) => typeof one === 'string',
    );
    return { issuer: settings.issuer, sub: claims.sub, label: label?.slice(0, 256) ?? null };
  }

  private async refuse(error: unknown): Promise<never> {
    const { AuthorizationResponseError, ResponseBodyError } = await import('openid-client');
    const answered = error instanceof AuthorizationResponseError || error instanceof ResponseBodyError;
    if (answered && error.error === 'access_denied') throw signInDenied();
    // Never the error itself, whose cause may hold the tokens.
    const reason = answered ? error.error.slice(0, 100) : messageOf(ownCause(error) ?? error);
    this.needs.log.warn({ reason, code: codeOf(error) }, 'A sign-in through the OpenID provider failed');
    throw (await isClientRefusal(error)) ? clientRefused() : providerUnusable();
  }

  /** Remembered, since anybody may begin a sign-in. */
  private discovered(settings: ProviderSettings): Promise<Configuration> {
    const { clock, log } = this.needs;
    const key = JSON.stringify(settings);
    if (this.known?.key === key && clock.now() < this.known.endsAt) return this.known.found;
    const found: Promise<Configuration> = discover(settings).catch((error) => {
      if (this.known?.found === found) this.known = null;
      log.warn({ reason: messageOf(error) }, 'The OpenID provider cannot be used');
      // The reason may name a private address, and the caller may be a stranger.
      throw providerUnusable();
    });
    this.known = { key, endsAt: clock.now() + DISCOVERY_LIFE, found };
    return found;
  }
}
