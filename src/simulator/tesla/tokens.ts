import { randomBytes } from 'node:crypto';
import { DAY, HOUR, type Micros, SECOND } from '../../domain/time.js';
import type { Clock } from '../../platform/clock.js';
import { failure } from './http.js';

const ACCESS_LIFETIME = 8 * HOUR;
const REFRESH_LIFETIME = 90 * DAY;
const REUSE_WINDOW = DAY;

/** What one consent, or one partner login, allows. */
export interface Grant {
  kind: 'user' | 'partner';
  subject: string;
  scopes: readonly string[];
  audience: string;
  region: string;
}

interface TokenReply {
  access_token: string;
  refresh_token?: string;
  id_token?: string;
  expires_in: number;
  token_type: 'Bearer';
}

interface Token {
  text: string;
  expiresAt: Micros;
}

interface Session {
  grant: Grant;
  access?: Token;
  refresh?: Token;
  lastUsed?: Token;
}

export const randomToken = (prefix: string): string => prefix + randomBytes(24).toString('hex');

export class Tokens {
  private sessions: Session[] = [];

  constructor(private readonly clock: Clock) {}

  issue(grant: Grant): TokenReply {
    const session = { grant };
    this.sessions.push(session);
    return this.renew(session);
  }

  /** Null for a spent token. Only the one used last still works, for a day. */
  refresh(text: string): TokenReply | null {
    const now = this.clock.now();
    const isLive = (token?: Token): boolean => token?.text === text && now < token.expiresAt;
    const session = this.sessions.find(({ refresh, lastUsed }) => isLive(refresh) || isLive(lastUsed));
    if (!session) return null;
    if (isLive(session.refresh)) session.lastUsed = { text, expiresAt: now + REUSE_WINDOW };
    return this.renew(session);
  }

  verify(authorization: string | undefined): Grant {
    const session = this.sessions.find(({ access }) => access && `Bearer ${access.text}` === authorization);
    if (!session?.access) throw failure(401, 'invalid bearer token');
    if (this.clock.now() >= session.access.expiresAt) throw failure(401, 'token expired (401)');
    return session.grant;
  }

  expireAccess(): void {
    for (const { access } of this.sessions) if (access) access.expiresAt = 0;
  }

  revokeUsers(): void {
    this.sessions = this.sessions.filter(({ grant }) => grant.kind === 'partner');
  }

  private renew(session: Session): TokenReply {
    const { subject, scopes, audience, region, kind } = session.grant;
    const now = this.clock.now();
    const iat = Math.floor(now / SECOND);
    const lifetime = ACCESS_LIFETIME / SECOND;
    const identity = { sub: subject, iat, exp: iat + lifetime };
    session.access = {
      text: jwt({ ...identity, aud: [audience], scp: scopes, ou_code: region.toUpperCase() }),
      expiresAt: now + ACCESS_LIFETIME,
    };
    if (kind === 'user' && scopes.includes('offline_access'))
      session.refresh = { text: randomToken(`${region.toUpperCase()}_`), expiresAt: now + REFRESH_LIFETIME };
    return {
      access_token: session.access.text,
      refresh_token: session.refresh?.text,
      id_token: kind === 'user' ? jwt(identity) : undefined,
      expires_in: lifetime,
      token_type: 'Bearer',
    };
  }
}

/** Tokens are checked by lookup, so the signature only has to be unguessable. */
function jwt(claims: object): string {
  const encode = (part: object): string => Buffer.from(JSON.stringify(part)).toString('base64url');
  return `${encode({ alg: 'RS256', typ: 'JWT' })}.${encode(claims)}.${randomBytes(32).toString('base64url')}`;
}
