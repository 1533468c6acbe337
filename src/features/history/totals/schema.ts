import { z } from 'zod';
import { Measure } from '../../../platform/procedure/index.js';

export const Totals = z.object({
  drive_count: z.int32(),
  distance_m: Measure,
  unseen_distance_m: z.number().describe('Odometer distance that no drive covers'),
  driving_s: z.number(),
  energy_used_wh: Measure,
  efficiency_wh_per_km: Measure.describe('Over the drives whose energy and distance are both known'),
  charge_count: z.int32(),
  energy_added_wh: Measure,
  unpriced_charge_count: z.int32().describe('Charges that `costs` leaves out'),
  costs: z
    .array(
      z.object({ currency: z.string(), amount: z.number() }).meta({
        id: 'Cost',
        description: 'An amount of money in one currency. Currencies are never converted',
      }),
    )
    .describe('One sum for each currency'),
  cost: Measure.describe('Null unless exactly one currency is involved'),
  distance_correction_m: z
    .number()
    .describe('The odometer less the corrected distances. Drives, gaps and this add up to the odometer'),
});
export type Totals = z.infer<typeof Totals>;

export const kilometres = (metres: number | null): number | null => (metres === null ? null : metres / 1000);

type Charged = Pick<Totals, 'charge_count' | 'energy_added_wh'>;

export interface Breakdown {
  /** Of the charges whose cost and energy are both known. */
  priced: (Charged & Totals['costs'][number])[];
  chargers: (Charged & { charger_type: 'ac' | 'dc' | null; duration_s: number })[];
  top_destinations: { name: string; visit_count: number }[];
  top_charging_places: (Charged & { name: string })[];
  longest_drive: number | null;
  fastest_drive: number | null;
  most_efficient_drive: number | null;
  biggest_charge: number | null;
  fastest_charge: number | null;
}
