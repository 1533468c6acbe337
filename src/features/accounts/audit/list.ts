import { z } from 'zod';
import { defined, type RowOf, type Sql, type Where } from '../../../platform/database/index.js';
import {
  type Caller,
  cursorPaging,
  findPage,
  Id,
  JsonValue,
  listOrder,
  type PageContext,
  period,
  Timestamp,
  within,
} from '../../../platform/procedure/index.js';
import { fleetFilter } from '../access/resources.js';
import { AuditEntryEntity } from '../entities.js';

const Outcome = z
  .enum(['succeeded', 'failed', 'refused'])
  .meta({ id: 'AuditOutcome', description: 'How an audited action ended' });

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
    summary: z.string().describe('The action in words'),
    facts: z
      .array(
        z
          .object({ label: z.string(), value: z.string() })
          .meta({ id: 'AuditFact', description: 'One detail of an audit entry, worded for people' }),
      )
      .describe('The details in words, with the names that users, vehicles, keys and groups had at the time'),
    reason: z.string().nullable().describe('The reason that the caller gave'),
    api_key_name: z.string().nullable(),
    count: z.int().describe('How many calls the entry stands for'),
    last_at: Timestamp.describe('The time of the last of them'),
  })
  .meta({
    id: 'AuditEntry',
    description: 'One action in the audit log: who did or tried what, and how it ended',
  });
export type AuditEntry = z.infer<typeof AuditEntry>;

export const AuditQuery = z.object({
  actor: z.string().min(1).optional().describe('Matches the actor or the impersonator'),
  action: z.string().min(1).optional().describe('A procedure (`groups.create`) or a family (`groups`)'),
  outcome: Outcome.optional(),
  ...fleetFilter,
  ...period,
  ...cursorPaging(),
});
export type AuditQuery = z.infer<typeof AuditQuery>;

const ORDER = listOrder('audit', { timestamp: 'time desc', id: 'int desc' });

export function listEntries(
  db: Sql,
  { userId, role, key, vehicleIds }: Caller,
  query: AuditQuery,
  ctx: PageContext = {},
): Promise<RowOf<typeof AuditEntryEntity>[]> {
  const { actor, action, outcome, vehicle_id } = query;
  const $and: Where<RowOf<typeof AuditEntryEntity>>[] = [defined({ outcome, timestamp: within(query) })];
  if (role !== 'admin' || key?.vehicleIds)
    $and.push({ $or: [{ user_id: userId }, { impersonator_id: userId }] });
  if (key?.vehicleIds) $and.push({ vehicle_ids: { $overlap: key.vehicleIds, $contained: key.vehicleIds } });
  if (actor) $and.push({ $or: [{ actor }, { impersonator: actor }] });
  if (action)
    $and.push({ $or: [{ action }, { action: { $like: `${action.replace(/[\\%_]/g, '\\$&')}.%` } }] });
  if (vehicle_id) $and.push({ vehicle_ids: { $contains: [vehicle_id] } });
  if (query.group_id) $and.push({ vehicle_ids: { $overlap: [...(vehicleIds ?? [])] } });
  return findPage(ctx, ORDER, query, { db, entity: AuditEntryEntity, where: { $and } });
}
