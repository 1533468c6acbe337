import { asCoordinates, heldIn, isInGear, powerDrawn } from '../signals/readings.js';
import type { Coordinates } from '../signals/types.js';
import { MINUTE } from '../time.js';
import type { StatusInput } from './input.js';
import { isAsleep, number, round, sentAt, text } from './readers.js';

const MILE = 1609.344;

export type ActiveRoute = {
  destination: string | null;
  energy_at_arrival: number | null;
  miles_to_arrival: number | null;
  minutes_to_arrival: number | null;
  traffic_minutes_delay: number | null;
  location: Coordinates;
  error: null;
};

/** A poll states the power, and the stream the pack's volts and amps. The later word counts. */
export function power(car: StatusInput): number | null {
  const polled = number('Power', 1000)(car);
  const watts = powerDrawn({
    PackVoltage: heldIn(car.signals, 'PackVoltage') ?? null,
    PackCurrent: heldIn(car.signals, 'PackCurrent') ?? null,
  });
  const streamed = watts === null ? null : round(watts / 1000);
  return sentAt(car, 'Power') >= sentAt(car, 'PackCurrent') ? (polled ?? streamed) : (streamed ?? polled);
}

/** The stream is throttled, so the last speed of a drive need not be 0. */
export function speed(car: StatusInput): number | null {
  const kmh = number('VehicleSpeed', 1 / 3.6)(car);
  const hasParked = !isInGear(text('Gear')(car)) && sentAt(car, 'Gear') > sentAt(car, 'VehicleSpeed');
  return kmh !== null && (hasParked || isAsleep(car)) ? 0 : kmh;
}

/** Tesla sends none, so it is mostly an import's, and holds only where that left the car. */
export function elevation(car: StatusInput): number | null {
  return sentAt(car, 'Location') - sentAt(car, 'Elevation') > MINUTE ? null : number('Elevation')(car);
}

export function activeRoute(car: StatusInput): ActiveRoute | null {
  const location = asCoordinates(heldIn(car.signals, 'DestinationLocation'));
  const miles = number('MilesToArrival', MILE, 6)(car);
  // A car may keep its last destination, and withdraw only the distance to it.
  const hasEnded = miles === null && sentAt(car, 'MilesToArrival') >= sentAt(car, 'DestinationLocation');
  if (!location || hasEnded || isAsleep(car)) return null;
  return {
    destination: text('DestinationName')(car),
    energy_at_arrival: number('ExpectedEnergyPercentAtTripArrival')(car),
    miles_to_arrival: miles,
    minutes_to_arrival: number('MinutesToArrival', 60, 6)(car),
    traffic_minutes_delay: number('RouteTrafficMinutesDelay', 60, 1)(car),
    location,
    error: null,
  };
}
