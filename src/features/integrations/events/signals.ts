import { formatTimestamp } from '../../../domain/time.js';
import type { Caller } from '../../../platform/procedure/index.js';
import type { VehicleSample } from '../../../signals/index.js';
import type { Needs } from '../needs.js';
import type { SignalEvent } from './schema.js';

export interface Listener {
  caller: Caller;
  vehicleId: number | undefined;
  fields: string[] | undefined;
  only: ReadonlySet<number> | undefined;
  put(key: string, event: SignalEvent): void;
}

const EVERY_VEHICLE = 0;

function eventOf({ vehicleId, field, value, ts }: VehicleSample): SignalEvent {
  return { event: 'signal', vehicle_id: vehicleId, field, value, ts: formatTimestamp(ts) };
}

function offer({ caller, fields, only, put }: Listener, key: string, event: SignalEvent): void {
  if (caller.vehicleIds?.has(event.vehicle_id) === false || only?.has(event.vehicle_id) === false) return;
  if (!fields || fields.includes(event.field)) put(key, event);
}

/** Hands live signals to this process's subscribers. */
export class LiveSignals {
  private readonly byVehicle = new Map<number, Set<Listener>>();

  constructor(private readonly needs: Needs<'live' | 'fleet'>) {
    needs.live.onChange((samples) => this.send(samples));
  }

  add(listener: Listener): void {
    const key = listener.vehicleId ?? EVERY_VEHICLE;
    this.byVehicle.set(key, (this.byVehicle.get(key) ?? new Set()).add(listener));
  }

  remove(listener: Listener): void {
    const key = listener.vehicleId ?? EVERY_VEHICLE;
    const listeners = this.byVehicle.get(key);
    if (listeners?.delete(listener) && listeners.size === 0) this.byVehicle.delete(key);
  }

  /** Gives the current values and adds the listener in one step, so that no signal falls between or comes out of order. */
  async addWithCurrent(listener: Listener, left: () => boolean): Promise<void> {
    const { live, fleet } = this.needs;
    const { vehicleId: one, caller, only } = listener;
    const named = one ? [one] : caller.vehicleIds;
    const ids = named
      ? [...named].filter((id) => only?.has(id) ?? true)
      : (await fleet.find(only ? { id: [...only] } : {})).map(({ id }) => id);
    await live.restore(ids);
    if (left()) return;
    for (const vehicleId of ids) {
      for (const [field, reading] of live.peek(vehicleId))
        offer(listener, `${vehicleId}/${field}`, eventOf({ vehicleId, field, ...reading }));
    }
    this.add(listener);
  }

  private send(samples: VehicleSample[]): void {
    if (this.byVehicle.size === 0) return;
    for (const sample of samples) {
      const { vehicleId, field } = sample;
      if (!this.byVehicle.has(vehicleId) && !this.byVehicle.has(EVERY_VEHICLE)) continue;
      const [key, event] = [`${vehicleId}/${field}`, eventOf(sample)];
      for (const group of [vehicleId, EVERY_VEHICLE])
        for (const listener of this.byVehicle.get(group) ?? []) offer(listener, key, event);
    }
  }
}
