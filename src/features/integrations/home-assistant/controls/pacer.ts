import { MINUTE, type Micros, SECOND } from '../../../../domain/time.js';
import type { Clock } from '../../../../platform/clock.js';

/** A slider counts as let go after this long. */
const SETTLE: Micros = 2 * SECOND;
/** A slider is sent this seldom at most, and this often if it never rests. */
const SPACING: Micros = 10 * SECOND;
/** Nobody expects a car to act long after they asked. */
const LONGEST_WAIT: Micros = MINUTE;

export interface Paced {
  /** A newer order for the same knob takes the place of one that waits. */
  knob: string;
  slider: boolean;
}

/** None of these may throw. */
export interface Outlet<Order> {
  send(order: Order): Promise<void>;
  expired(order: Order): void;
  /** Nothing has been sent for a moment. */
  rested(): void;
}

/** Sends one car's orders one at a time and as they came, but of a burst only the last: Tesla bills each. */
export class Pacer<Order extends Paced> {
  private readonly waiting = new Map<string, { order: Order; since: Micros; at: Micros; dueAt: Micros }>();
  private readonly sentAt = new Map<string, Micros>();
  private pause: AbortController | null = null;
  private isRunning = false;

  constructor(
    private readonly clock: Clock,
    private readonly outlet: Outlet<Order>,
  ) {}

  add(order: Order): void {
    const { knob, slider } = order;
    const at = this.clock.now();
    const since = this.waiting.get(knob)?.since ?? at;
    const settled = Math.min(at + SETTLE, since + SPACING);
    const dueAt = slider ? Math.max(settled, (this.sentAt.get(knob) ?? -Infinity) + SPACING) : at;
    this.waiting.delete(knob);
    this.waiting.set(knob, { order, since, at, dueAt });
    this.pause?.abort();
    if (!this.isRunning) void this.run();
  }

  /** Forgets what waits. */
  clear(): void {
    this.waiting.clear();
    this.pause?.abort();
  }

  private async run(): Promise<void> {
    this.isRunning = true;
    while (this.waiting.size > 0) {
      // One that is due takes the earlier ones along, so that a limit is set before the charge starts.
      const wait = Math.min(...[...this.waiting.values()].map(({ dueAt }) => dueAt)) - this.clock.now();
      await (wait > 0 ? this.sleep(wait) : this.sendFirst());
      if (this.waiting.size === 0) await this.sleep(SETTLE);
    }
    this.isRunning = false;
    this.outlet.rested();
  }

  private async sendFirst(): Promise<void> {
    const [first] = this.waiting.values();
    if (!first) return;
    const { order, at } = first;
    this.waiting.delete(order.knob);
    if (this.clock.now() - at > LONGEST_WAIT) return this.outlet.expired(order);
    this.sentAt.set(order.knob, this.clock.now());
    await this.outlet.send(order);
  }

  private sleep(span: Micros): Promise<void> {
    this.pause = new AbortController();
    return this.clock.sleep(span, this.pause.signal);
  }
}
