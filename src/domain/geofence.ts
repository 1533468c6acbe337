import { distanceBetween } from './geometry.js';
import type { Coordinates } from './signals/types.js';

export interface Circle extends Coordinates {
  /** Metres. */
  radius: number;
}

/** The geofence that holds the point. Of several, the nearest centre wins, and then the first. */
export function geofenceAt<Fence extends Circle>(
  geofences: readonly Fence[],
  { latitude, longitude }: { latitude: number | null; longitude: number | null },
): Fence | undefined {
  if (latitude === null || longitude === null) return undefined;
  let nearest: Fence | undefined;
  let least = Infinity;
  for (const fence of geofences) {
    const distance = distanceBetween(fence, { latitude, longitude });
    if (distance <= fence.radius && distance < least) [nearest, least] = [fence, distance];
  }
  return nearest;
}
