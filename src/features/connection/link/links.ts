import { randomUUID } from 'node:crypto';
import { codeOf, messageOf } from '../../../domain/errors.js';
import { formatTimestamp, MILLISECOND, MINUTE, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import { systemClock } from '../../../platform/clock.js';
import type { RowOf } from '../../../platform/database/index.js';
import {
  endpoints,
  isTeslaBase,
  type OAuthClient,
  type Tokens,
  teslaLinkExpired,
  teslaNotLinked,
  teslaTimeout,
} from '../../../tesla/index.js';
import { LinkEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { obeyingWaits } from './waits.js';

export type Link = RowOf<typeof LinkEntity>;
export type LinkNeeds = Needs<'config' | 'log' | 'clock' | 'db' | 'leases' | 'secrets'>;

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

  constructor(
    private readonly needs: LinkNeeds,
    private readonly oauth: OAuthClient,
  ) {}

  find(owner_id: number): Promise<Link | null> {
    return this.needs.db.em().findOne(LinkEntity, { owner_id });
  }

  async save(owner_id: number, tokens: Tokens): Promise<void> {
    const link = { ...this.columnsOf(tokens), owner_id, base_url: null };
    await this.needs.db.em().upsert(LinkEntity, link, { onConflictFields: ['owner_id'] });
  }

  async remove(owner_id: number): Promise<void> {
    await this.needs.db.em().nativeDelete(LinkEntity, { owner_id });
  }

  async removeAll(): Promise<void> {
    await this.needs.db.em().nativeDelete(LinkEntity, {});
  }

  async moveTo(owner_id: number, base_url: string): Promise<void> {
    await this.needs.db.update(LinkEntity, { owner_id }, { base_url });
  }

  baseUrlOf(detected: string | null | undefined): string {
    const { apiBase } = endpoints(this.needs.config);
    return detected && isTeslaBase(detected, apiBase) ? detected : apiBase;
  }

  /** A token that is good now. `refused` is the revision of one that Tesla has just turned down. */
  async credential(userId: number, refused?: string): Promise<Credential> {
    let link = await this.usable(userId);
    const left = toMicros(link.expires_at) - this.needs.clock.now();
    if (link.revision === refused || left <= (link.refresh_token ? EXPIRY_MARGIN : 0)) {
      await this.renew(link);
      link = await this.usable(userId);
    }
    return {
      token: this.needs.secrets.open(link.access_token),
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
    const { db, clock, config, log } = this.needs;
    const until = formatTimestamp(clock.now() + Math.round(config.VENDOR_REFRESH_WINDOW_S * SECOND));
    const due = await db.em().find(LinkEntity, { refresh_token: { $ne: null }, expires_at: { $lte: until } });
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
  private renew({ owner_id: userId, revision }: Link): Promise<void> {
    const renewal =
      this.renewals.get(userId) ??
      this.renewInTurn(userId, revision).finally(() => this.renewals.delete(userId));
    this.renewals.set(userId, renewal);
    return renewal;
  }

  private async renewInTurn(userId: number, revision: string): Promise<void> {
    const { leases, config } = this.needs;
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

  /** Writes only while the revision stands, so that a slow refresh cannot overwrite a newer pair. */
  private async spend(userId: number, revision: string): Promise<void> {
    const { db, secrets } = this.needs;
    const link = await this.usable(userId);
    if (link.revision !== revision) return;
    try {
      if (!link.refresh_token) throw teslaLinkExpired();
      const refreshToken = secrets.open(link.refresh_token);
      const tokens = await obeyingWaits(this.needs, `token:${userId}`, () =>
        this.oauth.refresh(refreshToken),
      );
      const next = this.columnsOf(tokens);
      await db.update(LinkEntity, { revision }, { ...next, refresh_token: next.refresh_token ?? undefined });
    } catch (error) {
      // Tokens that Tesla refuses are forgotten, so that nothing tries them again.
      if (codeOf(error) === 'VENDOR_LINK_EXPIRED')
        await db.update(LinkEntity, { revision }, { access_token: null, refresh_token: null });
      throw error;
    }
  }

  private columnsOf(tokens: Tokens): Omit<Link, 'id' | 'owner_id' | 'base_url'> {
    const { secrets, clock } = this.needs;
    return {
      access_token: secrets.seal(tokens.accessToken),
      refresh_token: tokens.refreshToken && secrets.seal(tokens.refreshToken),
      revision: randomUUID(),
      expires_at: formatTimestamp(clock.now() + Math.round(tokens.lifetimeSeconds * SECOND)),
      scopes: tokens.scopes,
    };
  }
}
