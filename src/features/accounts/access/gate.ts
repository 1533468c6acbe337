import {
  type Call,
  type Caller,
  type Context,
  can,
  type Gate,
  type RequestInfo,
  toAppError,
} from '../../../platform/procedure/index.js';
import { AuditLog } from '../audit/audit-log.js';
import type { Names } from '../audit/entry.js';
import { namesIn } from '../audit/names.js';
import type { Needs } from '../needs.js';
import { RateLimiter } from '../rate-limits/limiter.js';
import type { Settings } from '../settings/settings.js';
import { refuseOtherSites } from '../sign-in/other-sites.js';
import type { Sessions } from '../sign-in/sessions.js';
import { StepUpCheck } from '../totp/sudo.js';
import type { Directory } from './directory.js';
import { authModeOpen } from './errors.js';
import { Identifier } from './identity.js';
import { INSTALL, isOpenMode } from './mode.js';
import { Ownership } from './ownership.js';
import { checkStanding, isDestructive } from './policy.js';
import type { TrustedProxies } from './proxies.js';
import { mutationRan } from './topics.js';
import { Watches } from './watches.js';

const ANONYMOUS: Caller = { ...INSTALL, userId: 0, role: 'viewer', vehicleIds: new Set() };

const REFUSALS = new Set([401, 403, 429, 501]);

/** Rate limit, identity, rights and audit, in that order, for every call on every transport. */
export class AccessGate implements Gate {
  readonly watches: Watches;
  private readonly proxies: TrustedProxies;
  private readonly identifier: Identifier;
  private readonly ownership: Ownership;
  private readonly limiter: RateLimiter;
  private readonly stepUp: StepUpCheck;
  private readonly audit: AuditLog;

  constructor(
    private readonly needs: Needs<'db' | 'bus' | 'clock' | 'config' | 'log' | 'registry' | 'live'>,
    directory: Directory,
    sessions: Sessions,
    private readonly settings: Settings,
  ) {
    this.proxies = sessions.proxies;
    this.identifier = new Identifier(needs, directory, this.proxies, sessions);
    this.ownership = new Ownership(needs, directory);
    this.limiter = new RateLimiter(needs);
    this.stepUp = new StepUpCheck(needs);
    this.audit = new AuditLog(needs);
    this.watches = new Watches(needs);
  }

  async pass<Result>(call: Call, run: (caller: Caller) => Promise<Result>): Promise<Result> {
    const { limiter, stepUp, audit } = this;
    const address = this.proxies.clientAddress(call.ctx.request);
    let caller: Caller | null = null;
    let names: Names | null = null;
    let result: Result;
    try {
      await limiter.admit(call, address);
      caller = await this.callerOf(call);
      const authorized = await this.authorize(call, caller);
      names = await namesIn(this.needs, call, caller);
      if (!isOpenMode(this.needs.config) && isDestructive(call))
        await stepUp.require(caller, call.ctx.request);
      // A copy, because a subscription's caller changes while it lasts, and a sign-in names its own.
      caller = { ...authorized };
      result = await run(caller);
    } catch (thrown) {
      const error = toAppError(thrown);
      if (call.type === 'mutation' || REFUSALS.has(error.status))
        await audit.record({ call, caller, address, error, names });
      throw error;
    }
    if (call.type === 'mutation') {
      await audit.record({ call, caller, address, error: null, names });
      this.needs.bus.publish(mutationRan);
    }
    return result;
  }

  follow<Event>(call: Call, caller: Caller, events: AsyncIterable<Event>): AsyncIterable<Event> {
    const authorize = async (): Promise<Caller> => this.authorize(call, await this.callerOf(call));
    return this.watches.follow({ caller, authorize, outlastsLoss: call.meta.outlastsLoss }, events);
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

  timezoneOf({ userId }: Caller): Promise<string> {
    return this.settings.timezoneOf(userId);
  }

  private async callerOf({ ctx, meta }: Call): Promise<Caller> {
    return meta.access.who === 'anyone' ? ANONYMOUS : this.identify(ctx.request);
  }

  private async authorize(call: Call, caller: Caller): Promise<Caller> {
    if (isOpenMode(this.needs.config) && call.meta.needsIdentity) throw authModeOpen();
    if (caller.sessionId) refuseOtherSites(call);
    checkStanding(call, caller);
    return this.ownership.check(call, caller);
  }
}
