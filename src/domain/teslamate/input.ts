import type { SignalValue } from '../signals/types.js';
import { type Micros, toMicros } from '../time.js';

/** What a car's status is read from. */
export interface StatusInput {
  vehicle: {
    display_name: string | null;
    model: string | null;
    trim_badging: string | null;
    exterior_color: string | null;
    wheel_type: string | null;
    software_version: string | null;
    state: string | null;
    healthy: boolean | null;
    battery_level: number | null;
    latitude: number | null;
    longitude: number | null;
  };
  /** Its live state. */
  signals: ReadonlyMap<string, { value: SignalValue; ts: Micros }>;
  /** The name of the geofence that it is in. */
  geofence: string | null;
  /** When its present state began. */
  since: string | null;
  /** Its owner's, which stands in for the car's own. */
  timezone: string;
}

/** Live state as the API gives it. */
export function signalsFrom(
  live: Record<string, { value: unknown; ts: string } | undefined>,
): StatusInput['signals'] {
  return new Map(
    Object.entries(live).flatMap(([field, reading]) =>
      reading ? [[field, { value: reading.value as SignalValue, ts: toMicros(reading.ts) }]] : [],
    ),
  );
}
