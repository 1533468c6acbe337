import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Caller } from '../../../platform/procedure/index.js';
import type { RecurringJob } from '../../../platform/scheduler.js';
import type { Needs } from '../needs.js';
import { ACCESS_TOPICS, FRESH_FOR } from './cache.js';
import { accessWithdrawn } from './errors.js';

interface Watch {
  /** The subscription's own object, which is given the vehicles that its user gains. */
  caller: Caller;
  authorize(): Promise<Caller>;
  outlastsLoss?: boolean;
  end(error: unknown): void;
}

const CHECKS_PER_TURN = 25;

/** Checks open subscriptions again when access changes, and every few seconds for what merely expires. */
export class Watches {
  private readonly open = new Set<Watch>();
  private round: Promise<void> = Promise.resolve();
  private queued = false;

  constructor(private readonly needs: Needs<'bus' | 'registry'>) {
    for (const topic of ACCESS_TOPICS) needs.bus.subscribe(topic, () => void this.recheckAll());
  }

  readonly job: RecurringJob = {
    name: 'subscription-access',
    every: FRESH_FOR,
    run: () => this.recheckInTurns(),
  };

  follow<Event>(subscription: Omit<Watch, 'end'>, events: AsyncIterable<Event>): AsyncIterable<Event> {
    const source = events[Symbol.asyncIterator]();
    let failure: { error: unknown } | undefined;
    const watch: Watch = {
      ...subscription,
      end: (error) => {
        failure = { error };
        void close();
      },
    };
    const close = async (): Promise<IteratorResult<Event>> => {
      this.open.delete(watch);
      // The subscriber has gone, so nobody is left to hear of a failure.
      source.return?.().catch(() => {});
      return { done: true, value: undefined };
    };
    const next = async (): Promise<IteratorResult<Event>> => {
      const result = await source.next().catch((error) => {
        failure ??= { error };
        return close();
      });
      // An event that came after a change waits for the verdict on that change.
      await this.round;
      if (failure) throw failure.error;
      return result.done ? close() : result;
    };
    this.open.add(watch);
    return { [Symbol.asyncIterator]: () => ({ next, return: close }) };
  }

  private recheckAll(): Promise<void> {
    if (this.queued || this.open.size === 0) return this.round;
    this.queued = true;
    this.round = this.round.then(async () => {
      this.queued = false;
      await this.recheckEach([...this.open]);
      for (const { caller } of this.open) caller.onAccessChange?.();
    });
    return this.round;
  }

  /** Nothing is known to have changed, so events go on between a few checks and the next. */
  private async recheckInTurns(): Promise<void> {
    const due = [...this.open];
    while (due.length > 0) {
      const some = due.splice(0, CHECKS_PER_TURN);
      this.round = this.round.then(() => this.recheckEach(some));
      await this.round;
      await nextTurn();
    }
  }

  private async recheckEach(watches: Watch[]): Promise<void> {
    await Promise.all(watches.map((watch) => this.recheck(watch).catch(watch.end)));
  }

  private async recheck({ caller, authorize, outlastsLoss }: Watch): Promise<void> {
    const now = await authorize();
    if (now.userId !== caller.userId) throw accessWithdrawn();
    const before = caller.vehicleIds;
    const lost =
      now.vehicleIds === before ? [] : [...(before ?? [])].filter((id) => !now.vehicleIds?.has(id));
    for (const id of outlastsLoss ? [] : lost) {
      // A deleted vehicle sends nothing more, so the stream of the others goes on.
      if (await this.needs.registry.vinOf(id)) throw accessWithdrawn();
    }
    caller.vehicleIds = now.vehicleIds;
    caller.role = now.role;
    if (lost.length > 0 || now.vehicleIds?.size !== before?.size) caller.onAccessChange?.();
  }
}
