import { z } from 'zod';
import { type Config, publicOrigin } from '../platform/config/index.js';
import { endpoints } from './endpoints.js';
import { loginRefused, teslaFailed, teslaLinkExpired, teslaNotConfigured } from './errors.js';
import { exchange, parseExactJson } from './http.js';
import { errorTextOf, memberOf, rateLimitedFor, waitSecondsOf } from './replies.js';

export const SCOPES: readonly string[] = [
  'openid',
  'offline_access',
  'vehicle_device_data',
  'vehicle_location',
  'vehicle_cmds',
  'vehicle_charging_cmds',
];

export interface Tokens {
  accessToken: string;
  refreshToken: string | null;
  lifetimeSeconds: number;
  /** Null when the token does not say. */
  scopes: string[] | null;
}

const USUAL_LIFETIME_S = 8 * 3600;
const SECRET_FIELDS = ['client_secret', 'code', 'refresh_token'];

const TokenReply = z.object({
  access_token: z.string().min(1),
  refresh_token: z.string().nullish(),
  expires_in: z.coerce.number().positive().max(1e9).catch(USUAL_LIFETIME_S),
});

function scopesOf(jwt: string): string[] | null {
  const claims = parseExactJson(Buffer.from(jwt.split('.')[1] ?? '', 'base64url').toString());
  return z.array(z.string()).safeParse(memberOf(claims, 'scp')).data ?? null;
}

/** Where Tesla sends the browser back to. The application must list exactly this address. */
export function redirectUri(config: Config): string {
  const origin = publicOrigin(config) ?? `http://localhost:${config.PORT}`;
  return config.VENDOR_REDIRECT_URI ?? `${origin}/api/v1/auth/callback`;
}

/** Tesla's authorisation server. It stores nothing. */
export class OAuthClient {
  constructor(private readonly config: Config) {}

  authorizeUrl(state: string): string {
    const query = new URLSearchParams({
      response_type: 'code',
      client_id: this.credentials().client_id,
      redirect_uri: redirectUri(this.config),
      scope: SCOPES.join(' '),
      state,
      prompt_missing_scopes: 'true',
    });
    return `${endpoints(this.config).auth}/oauth2/v3/authorize?${query}`;
  }

  /** The page on which a user withdraws consent. Tesla has no call for that. */
  revokeUrl(): string | null {
    const clientId = this.config.VENDOR_CLIENT_ID;
    if (!clientId) return null;
    const query = new URLSearchParams({
      revoke_client_id: clientId,
      back_url: new URL(redirectUri(this.config)).origin,
    });
    return `${endpoints(this.config).auth}/user/revoke/consent?${query}`;
  }

  redeem(code: string): Promise<Tokens> {
    return this.grant({
      grant_type: 'authorization_code',
      ...this.credentials(),
      code,
      redirect_uri: redirectUri(this.config),
      audience: endpoints(this.config).apiBase,
    });
  }

  refresh(refreshToken: string): Promise<Tokens> {
    return this.grant({
      grant_type: 'refresh_token',
      client_id: this.credentials().client_id,
      refresh_token: refreshToken,
    });
  }

  partnerToken(audience: string): Promise<Tokens> {
    const scope = SCOPES.filter((name) => name !== 'offline_access').join(' ');
    return this.grant({ grant_type: 'client_credentials', ...this.credentials(), audience, scope });
  }

  private credentials(): { client_id: string; client_secret: string } {
    const { VENDOR_CLIENT_ID: id, VENDOR_CLIENT_SECRET: secret } = this.config;
    if (!id || !secret) throw teslaNotConfigured();
    return { client_id: id, client_secret: secret };
  }

  private async grant(form: Record<string, string>): Promise<Tokens> {
    const reply = await exchange({
      method: 'POST',
      url: new URL('/oauth2/v3/token', endpoints(this.config).partnerAuth),
      headers: { 'content-type': 'application/x-www-form-urlencoded' },
      body: new URLSearchParams(form).toString(),
      timeoutSeconds: this.config.VENDOR_TIMEOUT_S,
    });
    const { data } = TokenReply.safeParse(reply.body);
    if (reply.status === 200 && data)
      return {
        accessToken: data.access_token,
        refreshToken: data.refresh_token || null,
        lifetimeSeconds: data.expires_in,
        scopes: scopesOf(data.access_token),
      };
    if (reply.status === 429) throw rateLimitedFor(waitSecondsOf(reply));

    const said = SECRET_FIELDS.flatMap((field) => form[field] ?? [])
      .filter((secret) => secret.length >= 8)
      .reduce((text, secret) => text.replaceAll(secret, '***'), errorTextOf(reply));
    const options = { details: { vendor_status: reply.status, vendor_error: said || null } };
    const cause = said || `status ${reply.status}`;
    const wrongClient = /unauthorized_client|invalid_client|client_not_found/.test(said);
    const hint = wrongClient
      ? ' Check VENDOR_CLIENT_ID and VENDOR_CLIENT_SECRET, and that the application is approved.'
      : '';
    const refused = reply.status === 400 || reply.status === 401;
    // A gateway's error page is no verdict on the token, and the link must outlive it.
    if (refused && said && form.grant_type === 'refresh_token' && !wrongClient)
      throw teslaLinkExpired(undefined, options);
    if (refused && form.grant_type === 'authorization_code')
      throw loginRefused(
        `Tesla refused the login (${cause}).${hint} Start again at /api/v1/auth/login.`,
        options,
      );
    const what = form.grant_type === 'client_credentials' ? 'partner token' : 'token';
    throw teslaFailed(`Failed to get a ${what} from Tesla (${cause}).${hint}`, options);
  }
}
