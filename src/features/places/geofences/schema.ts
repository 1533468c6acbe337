import { z } from 'zod';
import { Pricing, PricingInput } from '../../../domain/tariffs/schema.js';
import { defineResource, Id, type Resource } from '../../../platform/procedure/index.js';

export const geofence: Resource = defineResource({
  name: 'geofence',
  param: 'geofence_id',
  table: 'geofences',
  owner: 'user',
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
});

export const Geofence = z
  .object({
    id: Id,
    name: z.string(),
    latitude: z.number(),
    longitude: z.number(),
    radius: z.number().describe('Metres'),
    ...Pricing.shape,
  })
  .meta({ id: 'Geofence' });
export type Geofence = z.infer<typeof Geofence>;

/** A row of the table. `pricing` holds only what the user has set. */
export interface GeofenceRow extends Pick<Geofence, 'id' | 'name' | 'latitude' | 'longitude' | 'radius'> {
  owner_id: number;
  pricing: Partial<z.infer<typeof Pricing>>;
}

export type OwnedGeofence = Geofence & { owner_id: number; pricing: z.infer<typeof Pricing> };

export function toGeofence(row: GeofenceRow): OwnedGeofence {
  const pricing = {
    cost_per_kwh: null,
    cost_per_minute: null,
    session_fee: null,
    currency: null,
    tariffs: null,
    ...row.pricing,
  };
  return { ...row, ...pricing, pricing };
}
