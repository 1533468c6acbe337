import { sum } from '../../../../../domain/battery/statistics.js';
import { OperatorError } from '../../../../../domain/errors.js';
import { distanceBetween } from '../../../../../domain/geometry.js';
import type { SourceAddress, SourceGeofence } from '../../source.js';

/** The lists give no radius. Stops of one name that lie further apart are two places, as after a move. */
const LEAST_RADIUS_M = 50;
const SAME_PLACE_M = 300;
const MOST_PLACES = 1000;

function circleAround(name: string, stops: SourceAddress[]): SourceGeofence {
  const centre = {
    latitude: sum(stops, (stop) => stop.latitude) / stops.length,
    longitude: sum(stops, (stop) => stop.longitude) / stops.length,
  };
  const furthestM = stops.reduce((most, stop) => Math.max(most, distanceBetween(centre, stop)), 0);
  const radius_m = LEAST_RADIUS_M + Math.round(Math.min(furthestM, SAME_PLACE_M));
  return { name, ...centre, radius_m, price_per_kwh: null, price_per_minute: null, session_fee: null };
}

/** A geofence around the stops at each saved location. */
export function geofencesAt(stops: SourceAddress[]): SourceGeofence[] {
  const places: { first: SourceAddress; stops: SourceAddress[] }[] = [];
  for (const stop of stops) {
    const place = places.find(
      ({ first }) => first.label === stop.label && distanceBetween(first, stop) <= SAME_PLACE_M,
    );
    if (place) place.stops.push(stop);
    else if (places.push({ first: stop, stops: [stop] }) > MOST_PLACES)
      throw new OperatorError(`The lists name over ${MOST_PLACES} saved locations.`);
  }
  return places.map((place) => circleAround(place.first.label, place.stops));
}
