import { stateOutOfReach } from '../../../domain/sleep.js';
import { type Micros, toMicros } from '../../../domain/time.js';
import type { VehicleRow } from '../../../signals/index.js';
import type { Vehicle } from './schema.js';

/** A sync speaks only where it is newer than the signals, and adds to what they say. */
export function currentState(
  { state, synced_state, synced_at }: VehicleRow,
  lastSeen: Micros,
): Vehicle['state'] {
  if (!state) return synced_state === 'offline' ? 'asleep' : (synced_state ?? null);
  const unheardFor = synced_at ? toMicros(synced_at) - lastSeen : 0;
  if (!synced_state || unheardFor <= 0) return state;
  const isAway = state === 'asleep' || state === 'offline';
  switch (synced_state) {
    case 'online':
      return isAway ? 'online' : state;
    case 'asleep':
      return 'asleep';
    case 'offline':
      return isAway ? state : stateOutOfReach(state !== 'parked', unheardFor);
  }
}
