import { z } from 'zod';
import { POLL_MODES } from '../../../domain/polling/index.js';
import { Id, Timestamp } from '../../../platform/procedure/index.js';

const VehiclePolling = z
  .object({
    vehicle_id: Id,
    mode: z
      .enum(POLL_MODES)
      .meta({ id: 'PollMode', description: 'The state that sets how often a vehicle is polled' }),
    reason: z.string(),
    next_poll_at: Timestamp.nullable().describe('Null when no data call is planned'),
    last_poll_at: Timestamp.nullable().describe('The latest data call since the car last woke'),
    last_streamed_at: Timestamp.nullable(),
    last_error: z.string().nullable(),
  })
  .meta({ id: 'VehiclePolling', description: 'When a vehicle was and will next be polled, and why' });

export const PollingStatus = z
  .object({
    running: z.boolean().describe('False when polling is switched off or vendor calls are suspended'),
    slowdown: z.number().describe('How many times longer the budget makes each interval'),
    outgrown_budget: z.boolean().describe('The fleet needs much more than the monthly budget allows'),
    vehicles: z.array(VehiclePolling),
  })
  .meta({ id: 'PollingStatus', description: 'Whether vehicles are polled, and how each one is' });
export type PollingStatus = z.infer<typeof PollingStatus>;
