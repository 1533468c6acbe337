import { asText, heldIn } from '../domain/signals/readings.js';
import { toMicros } from '../domain/time.js';
import type { LiveValues } from './live/live-state.js';
import type { VehicleRow } from './vehicle-rows.js';

/** The newer of the name that the car streamed and the one that its account gave. */
export function displayName(row: VehicleRow, live: LiveValues): string | null {
  const streamed = asText(heldIn(live, 'VehicleName'));
  const namedSinceSync = !row.synced_at || (live.get('VehicleName')?.ts ?? 0) > toMicros(row.synced_at);
  return (namedSinceSync ? streamed || row.synced_name : row.synced_name || streamed) || null;
}
