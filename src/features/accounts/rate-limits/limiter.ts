import { type Micros, SECOND } from '../../../domain/time.js';
import type { Clock } from '../../../platform/clock.js';
import type { Call, RequestInfo } from '../../../platform/procedure/index.js';
import type { Needs } from '../needs.js';
import { Budget } from './budget.js';
import { networkOf } from './network.js';

/** A subscription is one request for as long as it is open, so a verdict must not last for all of it. */
const VERDICT_LIFE: Micros = 5 * SECOND;

interface Verdict {
  admitted: Promise<void>;
  endsAt: Micros;
}

/** Counts procedure calls, not requests, so that a batch or an alias gains nothing. */
export class RateLimiter {
  private readonly clock: Clock;
  private readonly calls: Budget;
  private readonly commands: Budget;
  private readonly guesses: Budget;
  private readonly relationVerdicts = new WeakMap<RequestInfo, Map<string, Verdict>>();

  constructor({ config, bus, clock }: Needs<'config' | 'bus' | 'clock'>) {
    this.clock = clock;
    this.calls = new Budget('calls', config.RATE_LIMIT_PER_MIN, bus.redis);
    this.guesses = new Budget('sign-ins', config.RATE_LIMIT_PER_MIN, bus.redis);
    this.commands = new Budget('commands', config.RATE_LIMIT_COMMANDS_PER_MIN, bus.redis);
  }

  async admit({ ctx, meta }: Call, address: string): Promise<void> {
    if (meta.guessable) return this.guesses.spend(networkOf(address));
    await (ctx.relation
      ? this.spendOnRelation(ctx.request, ctx.relation, address)
      : this.calls.spend(networkOf(address)));
    if (meta.scarce || meta.access.action === 'command') await this.commands.spend(networkOf(address));
  }

  /** One place in a query counts once, however many parents it is resolved for. */
  private spendOnRelation(request: RequestInfo, place: string, address: string): Promise<void> {
    const verdicts = this.relationVerdicts.get(request) ?? new Map<string, Verdict>();
    const now = this.clock.now();
    const known = verdicts.get(place);
    if (known && now < known.endsAt) return known.admitted;
    const admitted = this.calls.spend(networkOf(address));
    this.relationVerdicts.set(request, verdicts.set(place, { admitted, endsAt: now + VERDICT_LIFE }));
    return admitted;
  }
}
