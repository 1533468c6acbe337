import type { Pricing } from '../../domain/tariffs/schema.js';
import type { Terms } from '../../domain/tariffs/terms.js';
import { column, entity } from '../../platform/database/index.js';
import { VehicleEntity } from '../../signals/index.js';
import { UserEntity } from '../accounts/index.js';
import { PriceFeedEntity } from '../prices/index.js';

export const GeofenceEntity = entity('geofences', {
  id: column.id(),
  owner_id: column.reference(UserEntity),
  name: column.text(),
  latitude: column.double(),
  longitude: column.double(),
  radius: column.double(),
  /** Only what the user has set. */
  pricing: column.json<Partial<Pricing>>().defaultRaw("'{}'"),
  price_feed_id: column.reference(PriceFeedEntity).nullable(),
  /** For charges before the feed's first price. Newest first. */
  former_prices: column.json<Terms[]>().defaultRaw("'[]'"),
  solar_cost_per_kwh: column.double().nullable(),
});

export const GeofenceMarkEntity = entity('geofence_marks', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  digest: column.text(),
});

export const AddressEntity = entity('addresses', {
  cell: column.text().primary(),
  label: column.text().nullable(),
});

export const AddressRequestEntity = entity('address_requests', {
  cell: column.text().primary(),
  vehicle_id: column.reference(VehicleEntity).primary(),
  due_at: column.timestamp(),
});
