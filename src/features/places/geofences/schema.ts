import { z } from 'zod';
import { Price, Pricing, PricingInput, UNPRICED } from '../../../domain/tariffs/schema.js';
import type { RowOf } from '../../../platform/database/index.js';
import { Id } from '../../../platform/procedure/index.js';
import type { GeofenceEntity } from '../entities.js';

export { geofence } from '../../history/index.js';

const Supply = z.object({
  price_feed_id: Id.nullable().describe(
    "One of its owner's feeds, which sets the price per kWh and the currency from its first price on",
  ),
  solar_cost_per_kwh: Price.nullable().describe(
    "For energy from the house's surplus. Null means the grid's price",
  ),
});

export const GeofenceInput = z.object({
  name: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .regex(/^\P{Cc}*$/u, 'Expected no control characters'),
  latitude: z.number().min(-90).max(90),
  longitude: z.number().min(-180).max(180),
  radius: z.number().positive().max(1_000_000).describe('Metres'),
  ...PricingInput.shape,
  ...Supply.partial().shape,
});
export type GeofenceInput = z.infer<typeof GeofenceInput>;

export const Geofence = z
  .object({
    id: Id,
    name: z.string(),
    latitude: z.number(),
    longitude: z.number(),
    radius: z.number().describe('Metres'),
    ...Pricing.shape,
    ...Supply.shape,
  })
  .meta({
    id: 'Geofence',
    description: 'A named circle on the map, which names the places in it and prices charging there',
  });

export type GeofenceRow = RowOf<typeof GeofenceEntity>;
export type OwnedGeofence = z.infer<typeof Geofence> &
  Pick<GeofenceRow, 'owner_id' | 'former_prices'> & { pricing: Pricing };

export function toGeofence(row: GeofenceRow): OwnedGeofence {
  const pricing = { ...UNPRICED, ...row.pricing };
  return { ...row, ...pricing, pricing };
}
