import { AppError } from '../../../domain/errors.js';
import { MINUTE, type Micros, SECOND } from '../../../domain/time.js';
import type { Platform } from '../../../platform/platform.js';
import {
  baseNamedIn,
  endpoints,
  errorTextOf,
  isTeslaBase,
  OAuthClient,
  type TeslaReply,
  teslaNotLinked,
  teslaSuspended,
} from '../../../tesla/index.js';
import { Links } from './links.js';
import { type Sender, Transport } from './transport.js';
import type { LinkedVehicle, TeslaCall, TeslaRequest } from './types.js';
import { Waits } from './waits.js';

/**
 * Per vehicle the best link: one that works, then one whose account lists the car, then the owner's.
 * Open mode's install owns what nobody does.
 */
const BEST_LINKS = `
  select distinct on (v.id) v.id as "vehicleId", v.vin, l.owner_id as "userId", l.base_url as "baseUrl"
  from vehicles v join vendor_links l
    on l.owner_id = coalesce(v.owner_id, (select id from users where subject is null limit 1))
    or l.id in (select link_id from synced_vehicles where vehicle_id = v.id)`;
const BEST_FIRST = `order by v.id, l.access_token is null,
  l.id not in (select link_id from synced_vehicles where vehicle_id = v.id),
  l.owner_id is distinct from v.owner_id, l.id`;

function refusesToken(reply: TeslaReply): boolean {
  return reply.status === 401 && !reply.text.includes('mobile_access_disabled');
}

/** A failure to get a token is no failure of the call itself, which has not been sent. */
function notSent(error: unknown): never {
  if (error instanceof AppError && error.details instanceof Object && 'may_have_run' in error.details)
    error.details.may_have_run = false;
  throw error;
}

/** Calls to the Fleet API with the right token, in the right region, within Tesla's limits. */
export class TeslaClient {
  readonly oauth: OAuthClient;
  readonly links: Links;
  private readonly transport: Transport;
  private readonly waits: Waits;
  private readonly partnerTokens = new Map<string, { token: string; goodUntil: Micros }>();

  constructor(
    protected readonly platform: Platform,
    private readonly isSuspended: () => boolean | Promise<boolean>,
  ) {
    this.oauth = new OAuthClient(platform.config);
    this.links = new Links(platform, this.oauth);
    this.transport = new Transport(platform);
    this.waits = new Waits(platform);
  }

  /** Gives the function that ends the listening. */
  onCall(listener: (call: TeslaCall) => void): () => void {
    this.transport.listeners.add(listener);
    return () => void this.transport.listeners.delete(listener);
  }

  async accessToken(userId: number): Promise<string> {
    return (await this.links.credential(userId)).token;
  }

  /** The synced vehicles that have a working link. */
  async linkedVehicles(): Promise<LinkedVehicle[]> {
    const rows = await this.platform.db.query<LinkedVehicle>(
      `${BEST_LINKS} where l.access_token is not null and v.id in (select vehicle_id from synced_vehicles) ${BEST_FIRST}`,
    );
    return rows.map((row) => ({ ...row, baseUrl: this.links.baseUrlOf(row.baseUrl) }));
  }

  async forVehicle(vehicleId: number, request: TeslaRequest): Promise<TeslaReply> {
    const { userId } = await this.linkOf(vehicleId);
    return this.asUser(userId, vehicleId, request);
  }

  forUser(userId: number, request: TeslaRequest): Promise<TeslaReply> {
    return this.asUser(userId, null, request);
  }

  asPartner(request: TeslaRequest): Promise<TeslaReply> {
    const sender = { userId: null, vehicleId: null };
    const baseUrl = request.baseUrl ?? endpoints(this.platform.config).apiBase;
    const send = async (): Promise<TeslaReply> =>
      this.transport.send(sender, request, baseUrl, await this.partnerToken(baseUrl));
    return this.whenAllowed(sender, request, async () => {
      const reply = await send();
      if (!refusesToken(reply)) return reply;
      this.partnerTokens.delete(baseUrl);
      return send();
    });
  }

  protected async linkOf(vehicleId: number): Promise<Pick<LinkedVehicle, 'vin' | 'userId'>> {
    const [link] = await this.platform.db.query<LinkedVehicle>(
      `${BEST_LINKS} where v.id = $1 ${BEST_FIRST}`,
      [vehicleId],
    );
    if (!link)
      throw teslaNotLinked(
        'No linked Tesla account has this vehicle. Link one at /api/v1/auth/login, then POST /vehicles/sync.',
      );
    return link;
  }

  private asUser(userId: number, vehicleId: number | null, request: TeslaRequest): Promise<TeslaReply> {
    const sender = { userId, vehicleId };
    return this.whenAllowed(sender, request, async () => {
      let credential = await this.links.credential(userId).catch(notSent);
      let baseUrl = request.baseUrl ?? credential.baseUrl;
      let [refreshed, moved] = [false, false];
      for (;;) {
        const reply = await this.transport.send(sender, request, baseUrl, credential.token);
        const region = reply.status === 421 && !request.via ? baseNamedIn(errorTextOf(reply)) : null;
        if (!refreshed && refusesToken(reply)) {
          refreshed = true;
          credential = await this.links.credential(userId, credential.revision).catch(notSent);
        } else if (!moved && region && isTeslaBase(region, baseUrl)) {
          moved = true;
          baseUrl = region;
          await this.links.moveTo(userId, region);
        } else return reply;
      }
    });
  }

  /** Tesla limits each kind of call per car, so a pause in polling holds up no command. */
  private async whenAllowed(
    { userId, vehicleId }: Sender,
    { billing }: TeslaRequest,
    work: () => Promise<TeslaReply>,
  ): Promise<TeslaReply> {
    if (await this.isSuspended()) throw teslaSuspended();
    const scope = `${userId ?? 'partner'}:${vehicleId ?? 'account'}:${billing ?? 'free'}`;
    const { status, body, text } = await this.waits.obeying(scope, work);
    return { status, body, text };
  }

  private async partnerToken(audience: string): Promise<string> {
    const now = this.platform.clock.now();
    const known = this.partnerTokens.get(audience);
    if (known && now < known.goodUntil) return known.token;
    const { accessToken: token, lifetimeSeconds } = await this.oauth.partnerToken(audience).catch(notSent);
    this.partnerTokens.set(audience, { token, goodUntil: now + lifetimeSeconds * SECOND - MINUTE });
    return token;
  }
}
