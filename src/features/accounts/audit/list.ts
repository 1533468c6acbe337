import { defined, type RowOf, type Sql, type Where } from '../../../platform/database/index.js';
import { type Caller, within } from '../../../platform/procedure/index.js';
import { AuditEntryEntity } from '../entities.js';
import type { AuditEntry, AuditQuery } from './schema.js';

export async function listEntries(
  db: Sql,
  { userId, role, key }: Caller,
  query: AuditQuery,
): Promise<AuditEntry[]> {
  const { actor, action, outcome, vehicle_id, limit, offset } = query;
  const $and: Where<RowOf<typeof AuditEntryEntity>>[] = [defined({ outcome, timestamp: within(query) })];
  if (role !== 'admin' || key?.vehicleIds)
    $and.push({ $or: [{ user_id: userId }, { impersonator_id: userId }] });
  if (key?.vehicleIds) $and.push({ vehicle_ids: { $overlap: key.vehicleIds, $contained: key.vehicleIds } });
  if (actor) $and.push({ $or: [{ actor }, { impersonator: actor }] });
  if (action)
    $and.push({ $or: [{ action }, { action: { $like: `${action.replace(/[\\%_]/g, '\\$&')}.%` } }] });
  if (vehicle_id) $and.push({ vehicle_ids: { $contains: [vehicle_id] } });
  const orderBy = { timestamp: 'desc', id: 'desc' } as const;
  const entries = await db.em().find(AuditEntryEntity, { $and }, { orderBy, limit, offset });
  return entries.map((entry) => ({ ...entry, last_at: entry.repeated_at ?? entry.timestamp }));
}
