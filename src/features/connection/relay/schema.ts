import { z } from 'zod';
import { Timestamp } from '../../../platform/procedure/index.js';

export const Relay = z.enum(['teslemetry', 'tessie']).meta({
  id: 'Relay',
  description: "A service through which cars can be reached in place of Tesla's own API",
});
export type Relay = z.infer<typeof Relay>;

export const RelayStream = z
  .object({
    state: z
      .enum(['connected', 'retrying'])
      .meta({ id: 'RelayStreamState', description: 'Whether the stream from a relay is connected' }),
    problem: z.string().nullable().describe('Why it is retrying, or which cars may not be streaming'),
    changed_at: Timestamp,
  })
  .meta({ id: 'RelayStream', description: 'The state of the stream from a relay' });
export type RelayStream = z.infer<typeof RelayStream>;
