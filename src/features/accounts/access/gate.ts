import type { AppError } from '../../../domain/errors.js';
import {
  type Call,
  type Caller,
  type Context,
  can,
  type Gate,
  type RequestInfo,
  toAppError,
} from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import { INSTALL } from './directory.js';
import { authModeOpen } from './errors.js';
import { Identifier } from './identity.js';
import { checkOwnership } from './ownership.js';
import type { GateParts } from './parts.js';
import { checkStanding, isDestructive } from './policy.js';
import { TrustedProxies } from './proxies.js';
import { isOpenMode } from './users.js';
import { Watches } from './watches.js';

const ANONYMOUS: Caller = { ...INSTALL, userId: 0, role: 'viewer', vehicleIds: new Set() };

function isRefusal({ status }: AppError): boolean {
  return status === 401 || status === 403 || status === 429 || status === 501;
}

/** Rate limit, identity, rights and audit, in that order, for every call on every transport. */
export class AccessGate implements Gate {
  readonly watches: Watches;
  private readonly proxies: TrustedProxies;
  private readonly identifier: Identifier;
  private readonly open: boolean;

  constructor(
    services: Services,
    private readonly parts: GateParts,
  ) {
    this.open = isOpenMode(services.config);
    this.proxies = new TrustedProxies(services.config.TRUSTED_PROXIES);
    this.identifier = new Identifier(services, services.directory, this.proxies, parts.keys);
    this.watches = new Watches(services);
  }

  async pass<Result>(call: Call, run: (caller: Caller) => Promise<Result>): Promise<Result> {
    const { limiter, stepUp, audit } = this.parts;
    const address = this.proxies.clientAddress(call.ctx.request);
    let caller: Caller | null = null;
    let result: Result;
    try {
      await limiter.admit(call, address);
      caller = await this.callerOf(call);
      const authorized = await this.authorize(call, caller);
      if (!this.open && isDestructive(call)) await stepUp.require(caller, call.ctx.request);
      // A copy, because a subscription's caller changes while it lasts.
      result = await run({ ...authorized });
    } catch (thrown) {
      const error = toAppError(thrown);
      if (call.type === 'mutation' || isRefusal(error)) await audit.record({ call, caller, address, error });
      throw error;
    }
    if (call.type === 'mutation') await audit.record({ call, caller, address, error: null });
    return result;
  }

  follow<Event>(call: Call, caller: Caller, events: AsyncIterable<Event>): AsyncIterable<Event> {
    return this.watches.follow(caller, async () => this.authorize(call, await this.callerOf(call)), events);
  }

  async check(call: Call): Promise<void> {
    await this.authorize(call, await this.callerOf(call));
  }

  identify(request: RequestInfo): Promise<Caller> {
    return this.identifier.identify(request);
  }

  async admit(ctx: Context, label: string): Promise<Caller> {
    try {
      return await this.identify(ctx.request);
    } catch {
      const meta = { tag: 'System', summary: label, route: 'GET /', access: can.read() } as const;
      return this.pass({ ctx, path: label, type: 'query', meta, input: {} }, async (caller) => caller);
    }
  }

  private async callerOf({ ctx, meta }: Call): Promise<Caller> {
    return meta.access.who === 'anyone' ? ANONYMOUS : this.identify(ctx.request);
  }

  private async authorize(call: Call, caller: Caller): Promise<Caller> {
    if (this.open && call.meta.needsIdentity) throw authModeOpen();
    checkStanding(call, caller);
    return checkOwnership(call, caller);
  }
}
