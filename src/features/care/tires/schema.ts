import { z } from 'zod';
import { Id, Measure, Timestamp } from '../../../platform/procedure/index.js';
import { Notes, ofVehicle, Title } from '../schema.js';

export const tireSet = ofVehicle('tire_set', 'tire_sets');
export const mounting = ofVehicle('mounting', 'tire_mountings');

export const TireSetInput = z.object({ name: Title, notes: Notes.nullish() });

const use = {
  distance_m: Measure.describe('Drives and gaps, as the odometer counts them'),
  efficiency_wh_per_m: Measure.describe('Over the drives whose energy and distance are both known'),
};

const Mounting = z
  .object({
    id: Id,
    mounted_at: Timestamp,
    removed_at: Timestamp.nullable().describe('Null while the set is on the car'),
    ...use,
  })
  .meta({ id: 'TireMounting', description: 'One stretch of time for which a set of tyres was on the car' });

export const TireSet = z
  .object({
    id: Id,
    vehicle_id: Id,
    name: z.string(),
    notes: z.string().nullable(),
    mounted: z.boolean().describe('It is on the car now'),
    ...use,
    mountings: z.array(Mounting).describe('Newest first'),
  })
  .meta({
    id: 'TireSet',
    description: 'A set of tyres, with the distance and consumption of its time on the car',
  });
export type TireSet = z.infer<typeof TireSet>;
