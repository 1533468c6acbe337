import { z } from 'zod';
import { Id, JsonValue, paging, period, Timestamp } from '../../../platform/procedure/index.js';

const Outcome = z.enum(['succeeded', 'failed', 'refused']).meta({ id: 'AuditOutcome' });

export const AuditEntry = z
  .object({
    id: z.int(),
    timestamp: Timestamp,
    action: z.string().describe('The procedure, or `*` for the rest of a flood'),
    actor: z.string().nullable().describe('In whose name the call was made. Null when nobody was identified'),
    impersonator: z.string().nullable().describe('The admin who made the call in the name of the actor'),
    api_key_id: Id.nullable(),
    address: z.string().nullable(),
    outcome: Outcome,
    error_code: z.string().nullable(),
    vehicle_ids: z.array(Id).describe('The vehicles that the call named'),
    details: z.record(z.string(), JsonValue),
    count: z.int().describe('How many calls the entry stands for'),
    last_at: Timestamp.describe('The time of the last of them'),
  })
  .meta({ id: 'AuditEntry' });
export type AuditEntry = z.infer<typeof AuditEntry>;

export const AuditQuery = z.object({
  actor: z.string().min(1).optional().describe('Matches the actor or the impersonator'),
  action: z.string().min(1).optional().describe('A procedure (`groups.create`) or a family (`groups`)'),
  outcome: Outcome.optional(),
  vehicle_id: Id.optional(),
  ...period,
  ...paging(),
});
export type AuditQuery = z.infer<typeof AuditQuery>;
