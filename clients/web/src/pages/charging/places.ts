import type { Geofence } from '@voltrail/client';

/** Whether the place's price changes with the time, so that waiting can pay. */
export function hasCheapHours({ price_feed_id, tariffs }: Geofence): boolean {
  return price_feed_id !== null || Boolean(tariffs?.length);
}
