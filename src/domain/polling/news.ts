import type { FieldName, Sample, SignalValue } from '../signals/types.js';
import type { Micros } from '../time.js';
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

/** The stream says these in another field. Once that has spoken, an unchanged reading is news again. */
const STREAMED_AS: Map<string, string> = new Map<FieldName, FieldName>([
  ['Power', 'PackCurrent'],
  ['Preconditioning', 'HvacPower'],
]);
const ROUTE: FieldName[] = [
  'DestinationLocation',
  'DestinationName',
  'MilesToArrival',
  'MinutesToArrival',
  'ExpectedEnergyPercentAtTripArrival',
  'RouteTrafficMinutesDelay',
];

type Known = ReadonlyMap<string, { value: SignalValue; ts: Micros }>;

/** The database returns an object's keys in an order of its own. */
function canonical(value: SignalValue): string {
  const isCompound = typeof value === 'object' && value !== null;
  return JSON.stringify(isCompound ? Object.entries(value).sort() : value);
}

function isOvertaken(field: string, known: Known): boolean {
  const [own, other] = [known.get(field), known.get(STREAMED_AS.get(field) ?? field)];
  return own !== undefined && other !== undefined && other.ts > own.ts;
}

/** A poll leaves out a route that has ended. This adds the nulls that the stream would have sent. */
export function withEndedRoute<S extends Sample>(polled: readonly S[], known: Known): S[] {
  // The gear stands in the same section as the route.
  const gear = polled.find(({ field }) => field === 'Gear');
  if (!gear) return [...polled];
  const ended = ROUTE.filter(
    (field) => (known.get(field)?.value ?? null) !== null && !polled.some((one) => one.field === field),
  );
  return [...polled, ...ended.map((field) => ({ ...gear, field, value: null }))];
}

/** The readings of a poll that are worth storing. */
export function newsIn<S extends Sample>(polled: readonly S[], known: Known, activity: Activity): S[] {
  return withEndedRoute(polled, known).filter(
    ({ field, value }) =>
      ALWAYS.has(field) ||
      (isInSession(activity) && IN_SESSION.has(field)) ||
      isOvertaken(field, known) ||
      canonical(value) !== canonical(known.get(field)?.value ?? null),
  );
}
