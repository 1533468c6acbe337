import { z } from 'zod';
import { Timestamp } from '../../../platform/procedure/index.js';

export const Relay = z.enum(['teslemetry', 'tessie']).meta({ id: 'Relay' });
export type Relay = z.infer<typeof Relay>;

export const RelayStream = z
  .object({
    state: z.enum(['connected', 'retrying']).meta({ id: 'RelayStreamState' }),
    problem: z.string().nullable().describe('Why it is retrying, or which cars may not be streaming'),
    changed_at: Timestamp,
  })
  .meta({ id: 'RelayStream' });
export type RelayStream = z.infer<typeof RelayStream>;
