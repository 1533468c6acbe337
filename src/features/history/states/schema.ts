import { z } from 'zod';
import { Id, Timestamp } from '../../../platform/procedure/index.js';
import { VehicleState } from '../../vehicles/index.js';

export const StatePeriod = z
  .object({
    vehicle_id: Id,
    state: VehicleState,
    start_time: Timestamp,
    end_time: Timestamp,
    ongoing: z.boolean().describe('The vehicle is still in this state'),
    duration_minutes: z.number(),
    duration_s: z.number(),
  })
  .meta({
    id: 'StatePeriod',
    description: 'A stretch of time that a vehicle spent in one state, with its duration',
  });
export type StatePeriod = z.infer<typeof StatePeriod>;

export const StateSummary = z
  .object({
    driving_minutes: z.number(),
    charging_minutes: z.number(),
    sleeping_minutes: z.number(),
    idle_minutes: z.number(),
    offline_minutes: z.number(),
    driving_s: z.number(),
    charging_s: z.number(),
    sleeping_s: z.number(),
    idle_s: z.number(),
    offline_s: z.number(),
  })
  .meta({ id: 'StateSummary', description: 'The time spent in each state over a period' });
export type StateSummary = z.infer<typeof StateSummary>;
