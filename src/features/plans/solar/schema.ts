import { z } from 'zod';
import { Id, Timestamp } from '../../../platform/procedure/index.js';

const MOST_W = 10_000_000;

export const ExportPower = z
  .number()
  .min(-MOST_W)
  .max(MOST_W)
  .describe('What the house feeds into the grid. Negative while it draws from the grid.');

export const SolarMeter = z
  .object({
    geofence_id: Id,
    export_power_w: ExportPower.nullable(),
    read_at: Timestamp.nullable().describe('When the reading arrived. Null before the first.'),
    fresh: z.boolean().describe('Whether the reading is under five minutes old, so that plans follow it.'),
  })
  .meta({ id: 'SolarMeter', description: 'The newest reading of the grid meter at a place.' });
export type SolarMeter = z.infer<typeof SolarMeter>;
