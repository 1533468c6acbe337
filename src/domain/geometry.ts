import type { Coordinates } from './signals/types.js';

export const EARTH_RADIUS_M = 6_371_008.8;
export const RADIANS_PER_DEGREE = Math.PI / 180;

/** Great-circle distance in metres. */
export function distanceBetween(a: Coordinates, b: Coordinates): number {
  const north = Math.sin(((b.latitude - a.latitude) * RADIANS_PER_DEGREE) / 2);
  const east = Math.sin(((b.longitude - a.longitude) * RADIANS_PER_DEGREE) / 2);
  const shrink = Math.cos(a.latitude * RADIANS_PER_DEGREE) * Math.cos(b.latitude * RADIANS_PER_DEGREE);
  return 2 * EARTH_RADIUS_M * Math.asin(Math.min(1, Math.sqrt(north * north + shrink * east * east)));
}
