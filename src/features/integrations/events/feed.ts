import { tracked } from '@trpc/server';
import { Gauge } from 'prom-client';
import { Mailbox } from '../../../platform/mailbox.js';
import { type CallContext, POSITION, toAppError, untilLeft } from '../../../platform/procedure/index.js';
import type { Follower } from '../../changes/index.js';
import type { Needs } from '../needs.js';
import type { EventFilter, SignalEvent } from './schema.js';
import { type Listener, LiveSignals } from './signals.js';

const TYPES = ['drive', 'charge', 'state', 'alert'] as const;
/** The id on a stream of signals alone, which has no history: coming back with it asks for the current values. */
const LIVE = 'live';
const RECORDS = 'records';

/** One subscriber's events: the records that it missed, the current values if it comes back, then both as they come. */
class Subscription {
  private readonly mailbox = new Mailbox<SignalEvent | typeof RECORDS>();
  private readonly listener: Listener;
  private readonly resumes: boolean;
  private follower: Follower | undefined;
  private closed = false;

  constructor(
    private readonly needs: Needs<'changes'>,
    private readonly signals: LiveSignals,
    private readonly ctx: CallContext,
    private readonly filter: EventFilter,
  ) {
    const { vehicle_id: vehicleId, fields, after, signals_of } = filter;
    this.listener = {
      caller: ctx.caller,
      vehicleId,
      fields,
      only: signals_of && new Set(signals_of),
      put: (key, event) => this.mailbox.put(key, event),
    };
    this.resumes = Boolean(after) && after !== 'now';
    // From this call on, not from the first read, so that nothing after the reply's start is missed.
    if (!this.resumes) signals.add(this.listener);
  }

  async followRecords(after: string): Promise<void> {
    const { vehicle_id } = this.filter;
    const query = { after, types: TYPES, vehicleIds: vehicle_id ? [vehicle_id] : undefined, catchUp: false };
    this.follower?.close();
    this.follower = await this.needs.changes.follow(this.ctx.caller, query, () =>
      this.mailbox.put(RECORDS, RECORDS),
    );
    if (this.closed) this.follower.close();
  }

  close(): void {
    this.closed = true;
    this.signals.remove(this.listener);
    this.follower?.close();
    this.mailbox.close();
  }

  async *events(): AsyncGenerator<unknown, void> {
    if (this.follower) yield* this.records(this.follower);
    else if (this.tracks && !this.resumes) yield tracked(LIVE, POSITION);
    if (this.resumes) await this.signals.addWithCurrent(this.listener, () => this.closed);
    // Over SSE an event with no id leaves the last one standing.
    const tracksSignals = this.tracks && this.ctx.request.transport !== 'rest';
    for await (const item of this.mailbox.read(() => this.close())) {
      if (item !== RECORDS) yield tracksSignals ? tracked(this.follower?.cursor ?? LIVE, item) : item;
      else if (this.follower) yield* this.records(this.follower);
    }
  }

  /** tRPC's client wraps a tracked event in `{id, data}`, so there a caller has to ask for it. */
  private get tracks(): boolean {
    return this.ctx.request.transport !== 'trpc' || Boolean(this.filter.after);
  }

  private wantsRecordsOf(vehicleId: number | null): boolean {
    return this.filter.records_of?.some((id) => id === vehicleId) ?? true;
  }

  private async *records(follower: Follower): AsyncGenerator<unknown, void> {
    try {
      for await (const { cursor, change, repeated } of follower.drain()) {
        if (!change && this.tracks) yield tracked(cursor, POSITION);
        // An alert event means that one was raised, and not that it was read.
        if (!change?.record || (change.type === 'alert' && repeated)) continue;
        if (change.type !== 'alert' && !this.wantsRecordsOf(change.vehicle_id)) continue;
        const event = { ...change.record, event: change.type };
        yield this.tracks ? tracked(cursor, event) : event;
      }
    } catch (error) {
      // A subscriber that named no cursor outlasts a restore.
      if (this.filter.after || toAppError(error).code !== 'CURSOR_EXPIRED') throw error;
      await this.followRecords('now');
      this.follower?.wake();
    }
  }
}

/** Opens this process's event streams. */
export class Feed {
  private readonly signals: LiveSignals;
  private readonly count: Gauge;

  constructor(private readonly needs: Needs<'live' | 'fleet' | 'changes' | 'metrics'>) {
    this.signals = new LiveSignals(needs);
    this.count = new Gauge({
      name: 'voltrail_subscribers',
      help: 'Open subscriptions.',
      registers: [needs.metrics],
    });
  }

  async subscribe(
    ctx: CallContext,
    filter: EventFilter,
    signal: AbortSignal | undefined,
    { records }: { records: boolean },
  ): Promise<AsyncIterable<unknown>> {
    const subscription = new Subscription(this.needs, this.signals, ctx, filter);
    try {
      if (records) await subscription.followRecords(filter.after || 'now');
    } catch (error) {
      subscription.close();
      throw error;
    }
    this.count.inc();
    return untilLeft(subscription.events(), signal, () => {
      subscription.close();
      this.count.dec();
    });
  }
}
