import { randomUUID } from 'node:crypto';
import { codeOf, messageOf } from '../../../domain/errors.js';
import { formatTimestamp, MILLISECOND, MINUTE, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import { systemClock } from '../../../platform/clock.js';
import type { Platform } from '../../../platform/platform.js';
import {
  endpoints,
  isTeslaBase,
  type OAuthClient,
  type Tokens,
  teslaLinkExpired,
  teslaNotLinked,
  teslaTimeout,
} from '../../../tesla/index.js';
import { Waits } from './waits.js';

export interface Link {
  id: number;
  owner_id: number;
  /** Sealed. Null once Tesla has refused the link. */
  access_token: string | null;
  refresh_token: string | null;
  revision: string;
  expires_at: string;
  scopes: string[] | null;
  base_url: string | null;
}

export interface Credential {
  token: string;
  revision: string;
  baseUrl: string;
}

const LEASE: Micros = 15 * SECOND;
const LEASE_RETRY: Micros = 100 * MILLISECOND;
/** A token this close to its end could expire on the way. */
const EXPIRY_MARGIN: Micros = MINUTE;

/** Each user's tokens: stored sealed, and renewed by one caller at a time. */
export class Links {
  private readonly renewals = new Map<number, Promise<void>>();
  private readonly waits: Waits;

  constructor(
    private readonly platform: Platform,
    private readonly oauth: OAuthClient,
  ) {
    this.waits = new Waits(platform);
  }

  async find(userId: number): Promise<Link | undefined> {
    const [link] = await this.platform.db.query<Link>(
      `select id, owner_id, access_token, refresh_token, revision, expires_at, scopes, base_url
       from vendor_links where owner_id = $1`,
      [userId],
    );
    return link;
  }

  async save(userId: number, tokens: Tokens): Promise<void> {
    await this.platform.db.query(
      `insert into vendor_links (access_token, refresh_token, revision, expires_at, scopes, owner_id)
       values ($1, $2, $3, $4, $5, $6)
       on conflict (owner_id) do update set access_token = $1, refresh_token = $2, revision = $3,
         expires_at = $4, scopes = $5, base_url = null`,
      [...this.columnsOf(tokens), userId],
    );
  }

  async remove(userId: number): Promise<void> {
    await this.platform.db.query('delete from vendor_links where owner_id = $1', [userId]);
  }

  async moveTo(userId: number, baseUrl: string): Promise<void> {
    await this.platform.db.query('update vendor_links set base_url = $2 where owner_id = $1', [
      userId,
      baseUrl,
    ]);
  }

  baseUrlOf(detected: string | null | undefined): string {
    const { apiBase } = endpoints(this.platform.config);
    return detected && isTeslaBase(detected, apiBase) ? detected : apiBase;
  }

  /** A token that is good now. `refused` is the revision of one that Tesla has just turned down. */
  async credential(userId: number, refused?: string): Promise<Credential> {
    let link = await this.usable(userId);
    const left = toMicros(link.expires_at) - this.platform.clock.now();
    if (link.revision === refused || left <= (link.refresh_token ? EXPIRY_MARGIN : 0)) {
      await this.renew(link);
      link = await this.usable(userId);
    }
    return {
      token: this.platform.secrets.open(link.access_token),
      revision: link.revision,
      baseUrl: this.baseUrlOf(link.base_url),
    };
  }

  async refresh(userId: number): Promise<void> {
    const link = await this.usable(userId);
    if (!link.refresh_token)
      throw teslaLinkExpired('There is no refresh token. Link again, and grant offline_access.');
    await this.renew(link);
  }

  /** Renews the tokens that end within the refresh window. */
  async refreshDue(): Promise<void> {
    const { db, clock, config, log } = this.platform;
    const due = await db.query<Pick<Link, 'owner_id' | 'revision'>>(
      'select owner_id, revision from vendor_links where refresh_token is not null and expires_at <= $1',
      [formatTimestamp(clock.now() + Math.round(config.VENDOR_REFRESH_WINDOW_S * SECOND))],
    );
    for (const link of due)
      await this.renew(link).catch((error: unknown) =>
        log.warn({ userId: link.owner_id, cause: messageOf(error) }, 'A Tesla token was not refreshed'),
      );
  }

  private async usable(userId: number): Promise<Link & { access_token: string }> {
    const link = await this.find(userId);
    if (!link) throw teslaNotLinked();
    if (!link.access_token) throw teslaLinkExpired();
    return { ...link, access_token: link.access_token };
  }

  /** A refresh token works once, so callers in this process share a renewal, and replicas take turns. */
  private renew({ owner_id: userId, revision }: Pick<Link, 'owner_id' | 'revision'>): Promise<void> {
    const renewal =
      this.renewals.get(userId) ??
      this.renewInTurn(userId, revision).finally(() => this.renewals.delete(userId));
    this.renewals.set(userId, renewal);
    return renewal;
  }

  private async renewInTurn(userId: number, revision: string): Promise<void> {
    const { leases, config } = this.platform;
    // Leases expire in real time, whatever the app's clock says.
    const deadline = systemClock.now() + LEASE + config.VENDOR_TIMEOUT_S * SECOND;
    while (
      !(await leases.whileHolding(`vendor-refresh:${userId}`, LEASE, () => this.spend(userId, revision)))
    ) {
      if (systemClock.now() > deadline)
        throw teslaTimeout('Another replica is still refreshing the token.', {
          details: { may_have_run: false },
        });
      await systemClock.sleep(LEASE_RETRY);
    }
  }

  private async spend(userId: number, revision: string): Promise<void> {
    const { db, secrets } = this.platform;
    const link = await this.usable(userId);
    if (link.revision !== revision) return;
    try {
      if (!link.refresh_token) throw teslaLinkExpired();
      const refreshToken = secrets.open(link.refresh_token);
      const tokens = await this.waits.obeying(`token:${userId}`, () => this.oauth.refresh(refreshToken));
      await db.query(
        `update vendor_links set access_token = $1, refresh_token = coalesce($2, refresh_token), revision = $3,
           expires_at = $4, scopes = $5 where revision = $6`,
        [...this.columnsOf(tokens), revision],
      );
    } catch (error) {
      if (codeOf(error) === 'VENDOR_LINK_EXPIRED') await this.retire(revision);
      throw error;
    }
  }

  /** Forgets tokens that Tesla refuses, so that nothing tries them again. */
  private async retire(revision: string): Promise<void> {
    await this.platform.db.query(
      'update vendor_links set access_token = null, refresh_token = null where revision = $1',
      [revision],
    );
  }

  private columnsOf({ accessToken, refreshToken, lifetimeSeconds, scopes }: Tokens): unknown[] {
    const { secrets, clock } = this.platform;
    return [
      secrets.seal(accessToken),
      refreshToken && secrets.seal(refreshToken),
      randomUUID(),
      formatTimestamp(clock.now() + Math.round(lifetimeSeconds * SECOND)),
      scopes && JSON.stringify(scopes),
    ];
  }
}
