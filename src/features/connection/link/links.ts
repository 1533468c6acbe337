import { randomUUID } from 'node:crypto';
import { codeOf, messageOf } from '../../../domain/errors.js';
import { formatTimestamp, MILLISECOND, MINUTE, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import { defineTopic } from '../../../platform/bus/index.js';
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
import { notThroughRelay, relayLinkExpired } from '../relay/errors.js';
import type { RelayAccess } from '../relay/own-api.js';
import { RELAYS } from '../relay/relays.js';
import type { Relay, RelayStream } from '../relay/schema.js';
import { obeyingWaits } from './waits.js';

export type Link = RowOf<typeof LinkEntity>;
type TokenColumns = Pick<Link, 'access_token' | 'refresh_token' | 'revision' | 'expires_at' | 'scopes'>;
export type LinkNeeds = Needs<'config' | 'log' | 'clock' | 'db' | 'bus' | 'leases' | 'secrets'>;

export interface Credential {
  token: string;
  revision: string;
  baseUrl: string;
  relay: Relay | null;
}

/** A link was made, replaced or ended. */
export const linksChanged = defineTopic('links-changed');

const LEASE: Micros = 15 * SECOND;
const LEASE_RETRY: Micros = 100 * MILLISECOND;
/** A token this close to its end could expire on the way. */
const EXPIRY_MARGIN: Micros = MINUTE;

export function timeLeft({ expires_at }: Link, now: Micros): Micros {
  return expires_at === null ? Number.POSITIVE_INFINITY : toMicros(expires_at) - now;
}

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

  /** The working links that hold a relay's token. */
  throughRelays(): Promise<Link[]> {
    return this.needs.db.em().find(LinkEntity, { relay: { $ne: null }, access_token: { $ne: null } });
  }

  save(owner_id: number, tokens: Tokens): Promise<void> {
    return this.replace(owner_id, null, this.columnsOf(tokens));
  }

  saveRelay(owner_id: number, { relay, token }: RelayAccess, scopes: string[]): Promise<void> {
    return this.replace(owner_id, relay, {
      access_token: this.needs.secrets.seal(token),
      refresh_token: null,
      revision: randomUUID(),
      expires_at: null,
      scopes,
    });
  }

  async remove(owner_id: number): Promise<void> {
    await this.needs.db.em().nativeDelete(LinkEntity, { owner_id });
    this.needs.bus.publish(linksChanged);
  }

  async removeAll(): Promise<void> {
    await this.needs.db.em().nativeDelete(LinkEntity, {});
    this.needs.bus.publish(linksChanged);
  }

  /** Tokens that were refused are forgotten, so that nothing tries them again. */
  async forget(revision: string): Promise<void> {
    await this.needs.db.update(LinkEntity, { revision }, { access_token: null, refresh_token: null });
    this.needs.bus.publish(linksChanged);
  }

  async noteStream(revision: string, relay_stream: RelayStream | null): Promise<void> {
    await this.needs.db.update(LinkEntity, { revision }, { relay_stream });
  }

  async moveTo(owner_id: number, base_url: string): Promise<void> {
    await this.needs.db.update(LinkEntity, { owner_id }, { base_url });
  }

  baseUrlOf(link: Link | null): string {
    if (link?.relay) return RELAYS[link.relay].baseUrl(this.needs.config);
    const detected = link?.base_url;
    const { apiBase } = endpoints(this.needs.config);
    return detected && isTeslaBase(detected, apiBase) ? detected : apiBase;
  }

  /** A token that is good now. `refused` is the revision of one that Tesla has just turned down. */
  async credential(userId: number, refused?: string): Promise<Credential> {
    let link = await this.usable(userId);
    const left = timeLeft(link, this.needs.clock.now());
    if (link.revision === refused || left <= (link.refresh_token ? EXPIRY_MARGIN : 0)) {
      await this.renew(link);
      link = await this.usable(userId);
    }
    return {
      token: this.needs.secrets.open(link.access_token),
      revision: link.revision,
      baseUrl: this.baseUrlOf(link),
      relay: link.relay,
    };
  }

  async refresh(userId: number): Promise<void> {
    const link = await this.usable(userId);
    if (link.relay) throw notThroughRelay("A relay's token has no end, and is not refreshed.");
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

  private async replace(owner_id: number, relay: Relay | null, tokens: TokenColumns): Promise<void> {
    const link = { ...tokens, owner_id, relay, relay_stream: null, base_url: null };
    await this.needs.db.em().upsert(LinkEntity, link, { onConflictFields: ['owner_id'] });
    this.needs.bus.publish(linksChanged);
  }

  private async usable(userId: number): Promise<Link & { access_token: string }> {
    const link = await this.find(userId);
    if (!link) throw teslaNotLinked();
    if (!link.access_token) throw link.relay ? relayLinkExpired(link.relay) : teslaLinkExpired();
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
      if (codeOf(error) === 'VENDOR_LINK_EXPIRED') await this.forget(revision);
      throw error;
    }
  }

  private columnsOf(tokens: Tokens): TokenColumns {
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
