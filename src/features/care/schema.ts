import { z } from 'zod';
import { defineResource, Id, type Relation, type Resource } from '../../platform/procedure/index.js';

export const ByVehicle = z.object({ vehicle_id: Id });

export const Title = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .regex(/^[^\p{Cc}\p{Surrogate}]*$/u, 'Expected no control characters');
export const Notes = z
  .string()
  .max(10_000)
  .regex(/^[^\0\p{Surrogate}]*$/u, 'Expected valid text');
/** Up to ten million kilometres. */
export const Metres = z.number().min(0).max(1e10);

export const ofVehicle = (name: string, table: string): Resource =>
  defineResource({ name, table, owner: 'vehicle' });

export const onVehicle = (field: string): Relation[] => [
  { on: 'Vehicle', field, args: { vehicle_id: 'id' } },
];
