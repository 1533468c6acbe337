import { Gauge } from 'prom-client';
import { formatTimestamp } from '../../../domain/time.js';
import { Mailbox } from '../../../platform/mailbox.js';
import type { VehicleSample } from '../../../signals/index.js';
import { type Change, timelineChanged } from '../../history/index.js';
import { alertRaised } from '../../rules/index.js';
import type { Needs } from '../needs.js';
import { FleetEvent } from './schema.js';

interface Subscriber {
  userId: number | undefined;
  wants(event: FleetEvent): boolean;
  mailbox: Mailbox<FleetEvent>;
}

const EVERY_VEHICLE = 0;

/** Hands live events to this process's subscribers. */
export class Feed {
  private readonly byVehicle = new Map<number, Set<Subscriber>>();
  private readonly count: Gauge;

  constructor({ live, bus, metrics }: Needs<'live' | 'bus' | 'metrics'>) {
    this.count = new Gauge({
      name: 'voltrail_subscribers',
      help: 'Open subscriptions.',
      registers: [metrics],
    });
    live.onChange((samples) => this.sendSamples(samples));
    bus.subscribe(timelineChanged, (changes) => this.sendChanges(changes));
    bus.subscribe(alertRaised, ({ ownerId, alert }) =>
      this.send(`alert ${alert.id}`, { ...alert, event: 'alert' }, ownerId),
    );
  }

  /** Listens from this call on, not from the first read, so that nothing after the reply's start is missed. */
  subscribe<Event extends FleetEvent>(
    vehicleId: number | undefined,
    wants: (event: FleetEvent) => event is Event,
    signal: AbortSignal | undefined,
    userId?: number,
  ): AsyncIterable<Event> {
    const key = vehicleId ?? EVERY_VEHICLE;
    const subscriber: Subscriber = { userId, wants, mailbox: new Mailbox() };
    const subscribers = this.byVehicle.get(key) ?? new Set();
    this.byVehicle.set(key, subscribers.add(subscriber));
    this.count.inc();

    const leave = (): void => {
      if (!subscribers.delete(subscriber)) return;
      if (subscribers.size === 0) this.byVehicle.delete(key);
      signal?.removeEventListener('abort', leave);
      subscriber.mailbox.close();
      this.count.dec();
    };
    signal?.addEventListener('abort', leave);
    if (signal?.aborted) leave();
    const events = subscriber.mailbox.read(leave) as AsyncGenerator<Event, void>;
    // A generator's own `return` would queue behind a pending `next`.
    const iterator: AsyncIterator<Event> = {
      next: () => events.next(),
      return: () => {
        leave();
        return events.return();
      },
    };
    return { [Symbol.asyncIterator]: () => iterator };
  }

  private sendSamples(samples: VehicleSample[]): void {
    if (this.byVehicle.size === 0) return;
    for (const { vehicleId, field, value, ts } of samples) {
      if (!this.byVehicle.has(vehicleId) && !this.byVehicle.has(EVERY_VEHICLE)) continue;
      const event = {
        event: 'signal',
        vehicle_id: vehicleId,
        field,
        value,
        ts: formatTimestamp(ts),
      } as const;
      this.send(`${vehicleId}/${field}`, event);
    }
  }

  private sendChanges(changes: Change[]): void {
    if (this.byVehicle.size === 0) return;
    for (const { kind, row } of changes) {
      if (kind !== 'gap') this.send(`${row.vehicle_id} ${kind}`, FleetEvent.parse({ ...row, event: kind }));
    }
  }

  private send(key: string, event: FleetEvent, onlyTo?: number): void {
    for (const group of [event.vehicle_id, EVERY_VEHICLE]) {
      for (const { userId, wants, mailbox } of this.byVehicle.get(group) ?? [])
        if ((onlyTo === undefined || onlyTo === userId) && wants(event)) mailbox.put(key, event);
    }
  }
}
