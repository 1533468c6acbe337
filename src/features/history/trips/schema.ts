import { z } from 'zod';
import { Id, Measure, type PageInput, Timestamp } from '../../../platform/procedure/index.js';
import { Totals } from '../totals/schema.js';

export const TripKind = z.enum(['automatic', 'saved']).meta({
  id: 'TripKind',
  description: 'Whether a trip was found from drives that follow closely, or saved by a user',
});

export const Trip = Totals.pick({
  drive_count: true,
  charge_count: true,
  energy_added_wh: true,
  efficiency_wh_per_km: true,
  unpriced_charge_count: true,
  costs: true,
})
  .extend({
    id: Id.nullable().describe('Null for an automatic trip'),
    vehicle_id: Id,
    kind: TripKind,
    name: z.string().nullable(),
    started_at: Timestamp,
    ended_at: Timestamp.nullable().describe('Null while its last drive goes on'),
    total_distance_m: Measure,
    total_duration_s: z.number().describe('Time spent driving'),
    total_energy_wh: Measure.describe('Used by its drives'),
    total_cost: Totals.shape.cost,
  })
  .meta({
    id: 'Trip',
    description: "A vehicle's drives and charges over a period, totalled. An automatic trip has no id",
  });
export type Trip = z.infer<typeof Trip>;

/** A trip without its totals. */
export type TripSpan = Pick<Trip, 'id' | 'vehicle_id' | 'name' | 'started_at' | 'ended_at'>;

/** `rank` is a saved trip's id. An automatic trip has none, and ranks above all. */
export type TripKey = Pick<Trip, 'started_at' | 'vehicle_id'> & { rank: number };

export interface TripPage extends PageInput {
  kind?: Trip['kind'] | undefined;
  overlapping?: boolean | undefined;
}
