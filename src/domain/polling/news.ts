import type { FieldName, Sample, SignalValue } from '../signals/types.js';
import { type Activity, isInSession } from './activity.js';

/** Repeating these tells the timeline that the car still stood there at this time. */
const ALWAYS: Set<string> = new Set<FieldName>(['Odometer', 'Gear', 'BatteryLevel']);
/** Repeating these keeps a drive or charge from looking silent. */
const IN_SESSION: Set<string> = new Set<FieldName>([
  'VehicleSpeed',
  'Power',
  'Location',
  'DetailedChargeState',
  'ACChargingPower',
  'DCChargingPower',
]);

/** The database returns an object's keys in an order of its own. */
function canonical(value: SignalValue): string {
  const isCompound = typeof value === 'object' && value !== null;
  return JSON.stringify(isCompound ? Object.entries(value).sort() : value);
}

/** The readings of a poll that are worth storing. */
export function newsIn<S extends Sample>(
  polled: readonly S[],
  known: ReadonlyMap<string, { value: SignalValue }>,
  activity: Activity,
): S[] {
  return polled.filter(
    ({ field, value }) =>
      ALWAYS.has(field) ||
      (isInSession(activity) && IN_SESSION.has(field)) ||
      canonical(value) !== canonical(known.get(field)?.value ?? null),
  );
}
