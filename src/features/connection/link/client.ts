import { AppError } from '../../../domain/errors.js';
import { MINUTE, type Micros, SECOND } from '../../../domain/time.js';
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
import { findBestLink, findLinkedVehicles, type LinkedVehicle } from '../fleet.sql.js';
import type { Needs } from '../needs.js';
import { accountFault, isUnknownToken, notThroughRelay, relayLinkExpired } from '../relay/errors.js';
import type { Relay } from '../relay/schema.js';
import type { Usage } from '../usage/usage.js';
import { type Credential, type LinkNeeds, Links } from './links.js';
import { type Sender, sendRequest, type TeslaRequest } from './transport.js';
import { obeyingWaits } from './waits.js';

export type ClientNeeds = LinkNeeds & Needs<'settings'> & { usage: Usage };

/** Through a relay, these would use its key or overwrite its stream. */
const OWN_APPLICATION_ONLY = /\/(signed_command|fleet_telemetry_config)/;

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
  private readonly partnerTokens = new Map<string, { token: string; goodUntil: Micros }>();

  constructor(protected readonly needs: ClientNeeds) {
    this.oauth = new OAuthClient(needs.config);
    this.links = new Links(needs, this.oauth);
  }

  /** The synced vehicles that have a working link. */
  linkedVehicles(): Promise<LinkedVehicle[]> {
    return findLinkedVehicles(this.needs.db);
  }

  /** The relay that the vehicle's calls go through, if any. */
  async relayOf(vehicleId: number): Promise<Relay | null> {
    return (await this.linkOf(vehicleId)).relay;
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
    const baseUrl = request.baseUrl ?? endpoints(this.needs.config).apiBase;
    const send = async (): Promise<TeslaReply> =>
      sendRequest(this.needs, sender, request, { baseUrl, token: await this.partnerToken(baseUrl) });
    return this.whenAllowed(sender, request, async () => {
      const reply = await send();
      if (!refusesToken(reply)) return reply;
      this.partnerTokens.delete(this.partnerKey(baseUrl));
      return send();
    });
  }

  protected async linkOf(vehicleId: number): Promise<LinkedVehicle> {
    const link = await findBestLink(this.needs.db, vehicleId);
    if (!link) throw teslaNotLinked('No linked Tesla account has this vehicle. Link one on the Set-up page.');
    return link;
  }

  protected asUser(userId: number, vehicleId: number | null, request: TeslaRequest): Promise<TeslaReply> {
    const sender = { userId, vehicleId };
    return this.whenAllowed(sender, request, async () => {
      let credential = await this.links.credential(userId).catch(notSent);
      if (credential.relay) return this.throughRelay(credential.relay, credential, sender, request);
      let baseUrl = request.baseUrl ?? credential.baseUrl;
      let [refreshed, moved] = [false, false];
      for (;;) {
        const reply = await sendRequest(this.needs, sender, request, { baseUrl, token: credential.token });
        const region = reply.status === 421 && !request.via ? baseNamedIn(errorTextOf(reply)) : null;
        if (!refreshed && refusesToken(reply)) {
          refreshed = true;
          credential = await this.links.credential(userId, credential.revision).catch(notSent);
          // Linked anew meanwhile: that token must not go to Tesla.
          if (credential.relay) return reply;
        } else if (!moved && region && isTeslaBase(region, baseUrl)) {
          moved = true;
          baseUrl = region;
          await this.links.moveTo(userId, region);
        } else return reply;
      }
    });
  }

  /** A relay renews tokens, finds the region and pays Tesla by itself. */
  private async throughRelay(
    relay: Relay,
    credential: Credential,
    sender: Sender,
    request: TeslaRequest,
  ): Promise<TeslaReply> {
    if (request.via || OWN_APPLICATION_ONLY.test(request.path)) throw notThroughRelay();
    const reply = await sendRequest(this.needs, sender, { ...request, billing: undefined }, credential);
    if (isUnknownToken(reply)) {
      await this.links.forget(credential.revision);
      throw relayLinkExpired(relay);
    }
    const fault = accountFault(relay, reply);
    if (fault) throw fault;
    return reply;
  }

  /** Tesla limits each kind of call per car, so a pause in polling holds up no command. */
  private async whenAllowed(
    { userId, vehicleId }: Sender,
    { billing }: TeslaRequest,
    work: () => Promise<TeslaReply>,
  ): Promise<TeslaReply> {
    if ((await this.needs.settings.install()).suspended) throw teslaSuspended();
    const scope = `${userId ?? 'partner'}:${vehicleId ?? 'account'}:${billing ?? 'free'}`;
    return obeyingWaits(this.needs, scope, work);
  }

  /** Set-up can change the application while the server runs. */
  private partnerKey(audience: string): string {
    return `${this.needs.config.VENDOR_CLIENT_ID} ${audience}`;
  }

  private async partnerToken(audience: string): Promise<string> {
    const key = this.partnerKey(audience);
    const now = this.needs.clock.now();
    const known = this.partnerTokens.get(key);
    if (known && now < known.goodUntil) return known.token;
    const { accessToken: token, lifetimeSeconds } = await this.oauth.partnerToken(audience).catch(notSent);
    this.partnerTokens.set(key, { token, goodUntil: now + lifetimeSeconds * SECOND - MINUTE });
    return token;
  }
}
