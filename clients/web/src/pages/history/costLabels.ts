import type { CostSource } from '@voltrail/client';

export const COST_SOURCES: Record<CostSource, string> = {
  manual: 'Typed in',
  vendor: 'Billed by Tesla',
  geofence: 'From the price of the place',
  default_price: 'From your default price',
};
